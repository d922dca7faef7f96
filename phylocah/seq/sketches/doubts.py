"""What the distances between sketches cannot be trusted for."""

import numpy as np

from phylocah.errors import counted, quoted, warn
from phylocah.runtime.arrays import Ints
from phylocah.seq.sketches.samples import Sketches

_FEW_HASHES = 10  # a count below this is uncertain by a third or more
_SHORT = 0.7  # of the median length


def note_doubts(genomes: Sketches) -> None:
    """Name the genomes that are too close to tell apart, and those that seem incomplete."""
    # A SNP changes k k-mers in each genome, of which the sketch holds a share.
    usual = float(np.median(genomes.lengths))
    snps = _FEW_HASHES * usual / (2 * genomes.kmer_size * genomes.sites)
    if snps >= 2 and (close := sorted(genomes.names[row] for row in _too_close(genomes))):
        warn(
            f"at least {len(close):,} genomes are too close to another for a sketch to tell them "
            f"apart (under {_FEW_HASHES} hashes differ, or about {snps:,.0f} SNPs): "
            f"{quoted(close)}; raise --sketch-size, or compare their SNPs or alleles"
        )
    short = np.flatnonzero(genomes.lengths < _SHORT * usual)
    if names := sorted(genomes.names[row] for row in short):
        warn(
            f"{counted(len(names), 'genome')} with under {_SHORT:.0%} of the usual {usual:,.0f} "
            f"bases, and the Mash distance counts what is absent as different: {quoted(names)}"
        )


def unrelated(genomes: Sketches, row: int, other: int) -> bool:
    return not np.isfinite(genomes.mash(np.array([row]), np.array([other]))).all()


def _too_close(genomes: Sketches) -> Ints:
    """Find such genomes in linear time: with under n hashes apart, two agree on one of n bands."""
    close = np.zeros(len(genomes), dtype=bool)
    order = sorted(range(len(genomes)), key=genomes.names.__getitem__)
    for band in np.array_split(genomes.codes, _FEW_HASHES, axis=1):
        latest = dict[int, int]()
        for row in order:
            key = hash(band[row].tobytes())
            other, latest[key] = latest.get(key), row
            if other is not None:
                apart = np.count_nonzero(genomes.codes[row] != genomes.codes[other])
                close[[row, other]] |= apart < _FEW_HASHES
    return np.flatnonzero(close)
