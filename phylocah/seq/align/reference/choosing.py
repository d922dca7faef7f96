"""Choose a reference among the genomes: a typical, complete one, whatever their order."""

from collections.abc import Sequence

import numpy as np

from phylocah.runtime.arrays import Bytes, Ints
from phylocah.runtime.progress import stage
from phylocah.seq.align.reference.alignment import Alignment, Placed, codes_of
from phylocah.seq.align.reference.placing import Reference
from phylocah.seq.alphabets import DNA
from phylocah.seq.kmers import kmers
from phylocah.seq.store import Store

_MOST_SAMPLED = 25
_LONGEST_ADDED = 3  # in case nearly all are fragments
_LETTERS_SAMPLED = 3_000_000
_K = 16
_MOST_KMERS = 100_000  # of one genome, roughly
# A k-mer is worth the share of the others that hold it, to this power. A low one favours having
# the ends that few reach over having the commonest SNPs.
_POWER = 0.25
# Runs of N, contaminants and second copies are worth nothing, and so count against.
_COST_OF_A_LETTER = 0.05


def reference_among(genomes: Store, names: Sequence[str]) -> tuple[str, Reference]:
    with stage("Choosing a reference"):
        sample = _sample(genomes, names)
        row = _typical(genomes, sample)
        return names[row], _completed(genomes, sample, row)


def _sample(genomes: Store, names: Sequence[str]) -> list[int]:
    """Return some rows, spread evenly over the order of names, and the longest."""
    by_name = sorted(range(len(names)), key=names.__getitem__)
    count = min(_MOST_SAMPLED, max(3, _LETTERS_SAMPLED * len(genomes) // max(1, genomes.letters)))
    spread = by_name[:: -(-len(by_name) // count)]
    longest = sorted(by_name, key=genomes.lengths.__getitem__, reverse=True)[:_LONGEST_ADDED]
    return sorted({*spread, *longest}, key=names.__getitem__)


def _typical(genomes: Store, sample: list[int]) -> int:
    """Return the row that holds most of what the others of the sample hold."""
    step = (max(genomes.lengths) // _MOST_KMERS) | 1
    own = [_distinct_kmers(codes_of(genomes[row]), step) for row in sample]
    numbers, holders = np.unique(np.concatenate(own), return_counts=True)
    worth = ((holders - 1) / max(1, len(sample) - 1)) ** _POWER
    scores = [
        step * worth[np.searchsorted(numbers, held)].sum()
        - _COST_OF_A_LETTER * genomes.lengths[row]
        if len(held)
        else -np.inf
        for row, held in zip(sample, own, strict=True)
    ]
    return sample[int(np.argmax(scores))]


def _completed(genomes: Store, sample: list[int], row: int) -> Reference:
    """Return that genome with what it lacks and half of the sample has, and their usual letters.

    Its own runs of N, deletions and ragged ends would otherwise be every other genome's insertions.
    """
    few = Store()
    for member in sample:
        few.append(genomes[member].decode())
    placed = Placed(few, Reference(codes_of(genomes[row]), genomes.letters))
    alignment = Alignment(placed, fixed=False)
    close = [member for member, placement in enumerate(placed.placements) if placement.is_close]
    votes = np.zeros((2 * len(DNA.plain), alignment.width), dtype=np.uint8)
    for member in close:
        votes[codes_of(alignment.text(member).encode()), np.arange(alignment.width)] += 1
    votes[0] = 0  # a missing letter wins only where there is no other
    kept = 2 * votes.sum(axis=0) >= max(1, len(close))
    kept[alignment.reference_columns] = True
    return Reference(votes.argmax(axis=0)[kept].astype(np.uint8), genomes.letters)


def _distinct_kmers(codes: Bytes, step: int) -> Ints:
    """Keep one k-mer in `step`, by its number, so that all genomes keep the same ones."""
    numbers = kmers(codes, len(DNA.plain), _K)
    numbers = np.sort(numbers[(numbers % step == 0) & (numbers < len(DNA.plain) ** _K)])
    return numbers[np.diff(numbers, prepend=-1) > 0]
