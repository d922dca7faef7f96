"""One-permutation MinHash: each k-mer's hash falls in one bin, and a bin keeps its least hash.

Two genomes agree in a bin as often as a k-mer of either is in both. That is the estimate of Mash's
list of least hashes, but bins line up as sites do: they are compared as bits, and can be redrawn.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from phylocah.runtime.arrays import Bytes, Ints
from phylocah.runtime.jit.kernels import Kernel, helper
from phylocah.seq.alphabets import DNA, MISSING
from phylocah.seq.kmers import MAX_K, roll

KMER_SIZES = range(7, MAX_K + 1)
SKETCH_SIZES = range(100, 1_000_001)
# The probability that a k-mer is in a genome by chance: what is aimed at, and what is refused.
RARE, TOO_COMMON = 0.001, 0.1

_USUAL_SIZES = 1024, 2048, 4096, 8192, 16384
_LETTERS_PER_CALL = 1 << 23
_STEPS_PER_LETTER = 15
_EMPTY = (1 << 63) - 1  # above any hash
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_FIRST_FACTOR, _SECOND_FACTOR = np.uint64(0xBF58476D1CE4E5B9), np.uint64(0x94D049BB133111EB)
_G, _C = DNA.codes[ord("G")], DNA.codes[ord("C")]


class Sketch(NamedTuple):
    bins: NDArray[np.uint16]  # 16 bits of each bin's least hash; 0 if it has none
    length: int  # in plain letters
    gc: float
    kmers: int  # that have no unknown letter


def sketch_of(contigs: Iterable[Bytes], k: int, size: int, earlier: int = 0) -> Sketch:
    """Sketch the codes of one genome. Many `earlier` ones make even a short one worth compiling."""
    least, length, strong, kmers = np.full(size, _EMPTY), 0, 0, 0
    for codes in contigs:
        add = _add.sized(_STEPS_PER_LETTER * (1 + earlier) * (length + len(codes)))
        for start in range(0, len(codes), _LETTERS_PER_CALL):
            lead = min(start, k - 1)
            plain, g_or_c, whole = add(
                codes[start - lead : start + _LETTERS_PER_CALL], lead, k, least
            )
            length, strong, kmers = length + plain, strong + g_or_c, kmers + whole
    # Two different hashes then look alike once in 65,535, far less than k-mers do by chance.
    bins = np.where(least == _EMPTY, 0, 1 + least % 65535).astype(np.uint16)
    return Sketch(bins, length, strong / max(1, length), kmers)


def chance_match(gc: Any, other_gc: Any, k: int) -> Any:
    """Return how often two random k-mers of these compositions match, on either strand."""
    return 2 * ((gc * other_gc + (1 - gc) * (1 - other_gc)) / 2) ** k


def usual_kmer_size(sketch: Sketch) -> int:
    """Return the shortest odd k that chance rarely matches: Ondov et al.'s rule, with GC content.

    Shorter k-mers reach further. Going by twos gives one k to genomes of about one size.
    """
    odd = KMER_SIZES[::2]
    fits = (k for k in odd if sketch.length * chance_match(sketch.gc, sketch.gc, k) <= RARE)
    return next(fits, odd[-1])


def usual_sketch_size(sketch: Sketch) -> int:
    """Return enough bins for most k-mers to have their own, up to what gives J within 0.01."""
    return next((size for size in _USUAL_SIZES if size >= 4 * sketch.length), _USUAL_SIZES[-1])


@helper
def _hash_kmer(kmer: int) -> np.int64:
    """Mix as SplitMix64 does. The ufunc wraps round in both forms, where `*` warns or must not."""
    mixed = np.uint64(kmer) ^ _GOLDEN
    mixed = np.multiply(mixed ^ mixed >> np.uint64(30), _FIRST_FACTOR)
    mixed = np.multiply(mixed ^ mixed >> np.uint64(27), _SECOND_FACTOR)
    return np.int64((mixed ^ mixed >> np.uint64(31)) >> np.uint64(1))


@Kernel
def _add(codes: Bytes, lead: int, k: int, least: Ints) -> tuple[int, int, int]:
    """Take in the k-mers. Past the `lead` codes, count plain letters, G and C, and k-mers."""
    forward = reverse = run = plain = strong = kmers = 0
    for site in range(len(codes)):
        code = int(codes[site])
        forward, reverse, run = roll(forward, reverse, run, code, k)
        if site >= lead:
            plain += code != MISSING
            strong += (code == _G) | (code == _C)
        if run >= k:
            kmers += 1
            value = _hash_kmer(min(forward, reverse))
            place = np.uint64((value >> 32) * len(least) >> 31)
            if value < least[place]:
                least[place] = value
    return plain, strong, kmers
