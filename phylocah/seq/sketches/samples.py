"""Sketched genomes, as samples whose sites are hashes, and the Mash distance between them."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from phylocah.cah.items.history import History, Step
from phylocah.cah.items.names import Names
from phylocah.errors import PhylocahError
from phylocah.messages import phrase
from phylocah.runtime.arrays import Floats, Ints
from phylocah.seq.coded import CodedSamples
from phylocah.seq.sketches.minhash import Sketch, chance_match

# A distance needs this many shared hashes, beyond three times what chance gives: real genomes that
# are unrelated share more words than random ones do.
_FEWEST_SHARED, _TIMES_CHANCE = 10, 3
_ONE_PERMUTATION = "Li, Owen and Zhang (2012). Adv. Neural Inf. Process. Syst. 25"


class Sketches(CodedSamples):
    """MinHash sketches of genomes; `read` makes them, from a folder or with `per_file`."""

    kind, noun = "genomes", "genome"
    site_noun = "hash", "hashes"

    def __init__(self, names: Names, sketches: Sequence[Sketch], kmer_size: int) -> None:
        self._hold(names, np.array([sketch.bins for sketch in sketches]))
        self.kmer_size = kmer_size
        self.lengths = np.array([sketch.length for sketch in sketches])
        self.gc = np.array([sketch.gc for sketch in sketches])
        self.kmers = np.array([sketch.kmers for sketch in sketches])
        made = (
            f"Each genome was reduced to a one-permutation MinHash sketch of {self.sites:,} "
            f"hashes of its canonical {kmer_size}-mers"
        )
        sizes = {"kmer-size": str(kmer_size), "sketch-size": str(self.sites)}
        self.history = History((Step(made, _ONE_PERMUTATION),), options=sizes)

    @property
    def description(self) -> str:
        hashes = phrase("{n} hashes of {k}-mers", n=self.sites, k=self.kmer_size)
        return f"{self.in_words()[0]}, {hashes}"

    def in_words(self) -> tuple[str, str]:
        return phrase("{n} {n:genome|genomes}", n=len(self)), f"{self.sites:,} hashes"

    def usual_model(self) -> tuple[str, str]:
        return "mash", ""

    @property
    def present(self) -> Ints:
        """An empty bin is not missing: it says that the genome has no k-mer there."""
        return np.full(len(self), self.sites)

    def counts(self, rows: Ints, columns: Ints) -> Floats:
        """Return the bins that either of a pair fills, and those of them where the two differ."""
        both, mismatches = super().counts(rows, columns)
        either = np.add.outer(self.known[rows], self.known[columns]) - both
        return np.array([either, either - both + mismatches])

    def mash(self, rows: Ints, columns: Ints) -> Floats:
        """Return the Mash distances, with infinity where chance could explain what is shared."""
        hashes, differences = self.counts(rows, columns)
        shared = hashes - differences
        ours, theirs = self.lengths[rows, None], self.lengths[columns]
        chance = chance_match(self.gc[rows, None], self.gc[columns], self.kmer_size)
        by_chance = hashes * chance * ours * theirs / (ours + theirs)
        enough = shared >= np.minimum(hashes, _FEWEST_SHARED + _TIMES_CHANCE * by_chance)
        with np.errstate(divide="ignore", invalid="ignore"):
            return np.where(enough, np.log1p(differences / (2 * shared)) / self.kmer_size, np.inf)

    def take(self, rows: Ints) -> Self:
        taken = super().take(rows)
        taken.lengths, taken.gc = self.lengths[rows], self.gc[rows]
        taken.kmers = self.kmers[rows]
        return taken

    def join(self, others: Self, names: Names) -> Self:
        if (self.kmer_size, self.sites) != (others.kmer_size, others.sites):
            raise PhylocahError(
                "distance.unlike-sketches",
                k=self.kmer_size,
                size=self.sites,
                other_k=others.kmer_size,
                other_size=others.sites,
            )
        each = [
            Sketch(*parts)
            for side in (self, others)
            for parts in zip(side.codes, side.lengths, side.gc, side.kmers, strict=True)
        ]
        return type(self)(names, each, self.kmer_size)
