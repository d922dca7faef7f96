"""What sketches cannot be trusted for, and input that was not meant for them."""

from collections.abc import Mapping, Sequence

import numpy as np

from phylocah.errors import PhylocahError, warn
from phylocah.runtime.arrays import Floats, Ints
from phylocah.seq.sketches.samples import Sketches

_FEW_HASHES = 10  # a count below this is uncertain by a third or more
_SHORT = 0.7  # of the median length
_PAIRS_TRIED = 20
_COPIES = 0.15  # the distance under which two records cannot be parts of one genome
_LONGEST_GENE, _LONGEST_TO_ALIGN = 5000, 300_000


def note_doubts(genomes: Sketches) -> None:
    """Name the genomes that are too close to tell apart, and those that seem incomplete."""
    # A SNP changes k k-mers in each genome, of which the sketch holds a share.
    usual = float(np.median(genomes.lengths))
    snps = _FEW_HASHES * usual / (2 * genomes.kmer_size * genomes.sites)
    if snps >= 2 and (close := sorted(genomes.names[row] for row in _find_too_close(genomes))):
        warn(
            "distance.too-close",
            count=len(close),
            hashes=_FEW_HASHES,
            snps=round(snps),
            names=close,
        )
    short = {genomes.names[row] for row in np.flatnonzero(genomes.lengths < _SHORT * usual)}
    if names := sorted(short.union(_find_apart_by_size(genomes))):
        warn("distance.absent-bases", count=len(names), usual=round(usual), names=names)


def refuse_contigs(genomes: Sketches, files: Sequence[str]) -> None:
    """Records that are unrelated to their neighbours in a file are parts of one genome."""
    together = [row for row in range(len(files) - 1) if files[row] and files[row] == files[row + 1]]
    tried = together[:: 1 + len(together) // _PAIRS_TRIED]
    if 2 * sum(_are_unrelated(genomes, row, row + 1) for row in tried) > len(tried):
        raise PhylocahError("distance.contigs")


def refuse_other_folders(genomes: Sketches, records: Sequence[int]) -> None:
    """Ask about a folder that came with no option, and seems to hold genes or to need aligning."""
    tried = range(min(len(genomes) - 1, _PAIRS_TRIED))
    if 2 * sum(records[r] > 1 and _are_unrelated(genomes, r, r + 1) for r in tried) > len(tried):
        raise PhylocahError("distance.unrelated-files", "distance.genes-or-samples")
    longest = int(genomes.lengths.max())
    if max(records) > 1 or longest > _LONGEST_TO_ALIGN:
        return
    if longest <= _LONGEST_GENE:
        raise PhylocahError("distance.short-genomes", "distance.align-or-sketch", longest=longest)
    # Aligning is no way on if some are unrelated, as plasmids often are.
    if (names := _find_apart_by_size(genomes)) and np.isfinite(
        _measure_from_median(genomes)[1]
    ).all():
        raise PhylocahError("distance.apart-by-size", "distance.align-or-sketch", names=names)


def refuse_batches(pairs: Mapping[str, Sketches]) -> None:
    """Ask about a folder whose files hold several samples each, given two records of some files."""
    first, second = np.array([0]), np.array([1])
    alike = [file for file, two in pairs.items() if two.mash(first, second)[0, 0] < _COPIES]
    if 2 * len(alike) > len(pairs):
        raise PhylocahError("distance.batches", "distance.genes-or-samples", names=alike)


def _measure_from_median(genomes: Sketches) -> tuple[Ints, Floats]:
    """Return the row of a genome of median size, and its distance to each."""
    ranked = sorted(range(len(genomes)), key=lambda row: (genomes.kmers[row], genomes.names[row]))
    middle = np.array([ranked[len(ranked) // 2]])
    return middle, genomes.mash(middle, np.arange(len(genomes)))[0]


def _find_apart_by_size(genomes: Sketches) -> list[str]:
    """Name those whose distance to a genome of median size is mostly what one of the two lacks."""
    (middle, distances), every = _measure_from_median(genomes), np.arange(len(genomes))
    sizes, usual = genomes.kmers, genomes.kmers[middle]
    # The distance if the smaller were wholly in the larger.
    least = np.log((sizes + usual) / (2 * np.minimum(sizes, usual))) / genomes.kmer_size
    measurable = genomes.counts(middle, every)[1, 0] >= _FEW_HASHES
    rows = np.flatnonzero(measurable & (2 * least > distances))
    return sorted(genomes.names[row] for row in rows)


def _are_unrelated(genomes: Sketches, row: int, other: int) -> bool:
    return not np.isfinite(genomes.mash(np.array([row]), np.array([other]))).all()


def _find_too_close(genomes: Sketches) -> Ints:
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
