"""Choose a reference among the genomes: a typical, complete one, whatever their order or copies."""

from collections.abc import Sequence
from zlib import crc32

import numpy as np

from phylocah.runtime.arrays import Bytes, Ints
from phylocah.runtime.progress import stage
from phylocah.seq.align.reference.alignment import Alignment
from phylocah.seq.align.reference.placed import Placed, place_close
from phylocah.seq.align.reference.placing import Reference
from phylocah.seq.align.reference.rearranging import has_terminal_repeat
from phylocah.seq.alphabets import DNA
from phylocah.seq.encoding import Record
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


def list_distinct(genomes: Store, names: Sequence[str]) -> list[int]:
    """Return one row for each distinct genome, in an order that only their letters decide."""
    firsts: dict[tuple[int, int], int] = {}
    for row in sorted(range(len(names)), key=names.__getitem__):
        firsts.setdefault((crc32(genomes[row]), genomes.lengths[row]), row)
    return [firsts[key] for key in sorted(firsts)]


def choose_reference(
    genomes: Store, names: Sequence[str], distinct: list[int], given: Record | None
) -> tuple[str, Reference]:
    with stage("Choosing a reference"):
        rows = _draw_sample(genomes, distinct)
        own = [DNA.encode(genomes[row]) for row in rows]
        if given:
            codes = DNA.encode(given[1])
            has_repeat = any(map(has_terminal_repeat, [codes, *own]))
            return given[0], Reference(codes, genomes.letters, has_repeat)
        has_repeat, typical = any(map(has_terminal_repeat, own)), _find_typical(own)
        first = Reference(own[typical], genomes.letters, has_repeat)
        codes = _complete(place_close(genomes.take(np.array(rows)), first))
        return names[rows[typical]], Reference(codes, genomes.letters, has_repeat)


def _draw_sample(genomes: Store, distinct: list[int]) -> list[int]:
    """Return some rows as if at random, and the longest."""
    longest = sorted(distinct, key=genomes.lengths.__getitem__, reverse=True)[:_LONGEST_ADDED]
    count = min(_MOST_SAMPLED, max(3, _LETTERS_SAMPLED // genomes.lengths[longest[0]]))
    return list(dict.fromkeys(distinct[:count] + longest))


def _find_typical(sample: list[Bytes]) -> int:
    """Return the one that holds most of what the others hold."""
    step = (max(map(len, sample)) // _MOST_KMERS) | 1
    own = [_list_kmers(codes, step) for codes in sample]
    numbers, holders = np.unique(np.concatenate(own), return_counts=True)
    worth = ((holders - 1) / max(1, len(sample) - 1)) ** _POWER
    scores = [
        step * worth[np.searchsorted(numbers, held)].sum() - _COST_OF_A_LETTER * len(codes)
        if len(held)
        else -np.inf
        for codes, held in zip(sample, own, strict=True)
    ]
    return int(np.argmax(scores))


def _complete(sample: Placed) -> Bytes:
    """Return the reference with what it lacks and half of the sample has, and their usual letters.

    Its own runs of N, deletions and ragged ends would otherwise be every other genome's insertions.
    """
    close = [row for row, one in enumerate(sample.rows) if one.placement.is_close]
    alignment = Alignment(sample, close, fixed=False)
    votes = np.zeros((2 * len(DNA.plain), alignment.width), dtype=np.uint8)
    for row in close:
        votes[DNA.encode(alignment.write_row(row)), np.arange(alignment.width)] += 1
    votes[0] = 0  # a missing letter wins only where there is no other
    kept = 2 * votes.sum(axis=0) >= max(1, len(close))
    kept[alignment.reference_columns] = True
    codes: Bytes = votes.argmax(axis=0)[kept].astype(np.uint8)
    return codes


def _list_kmers(codes: Bytes, step: int) -> Ints:
    """Keep one k-mer in `step`, by its number, so that all genomes keep the same ones."""
    numbers = kmers(codes, len(DNA.plain), _K)
    numbers = np.sort(numbers[(numbers % step == 0) & (numbers < len(DNA.plain) ** _K)])
    return numbers[np.diff(numbers, prepend=-1) > 0]
