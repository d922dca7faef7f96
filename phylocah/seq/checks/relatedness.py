"""Sort aligned sequences into groups that are no more alike than chance.

An aligner aligns anything, and lifts the identity of unrelated sequences to just under saturation.
So identity proves nothing: two sequences are linked by a long stretch of their alignment whose
score, after paying for its gaps, chance would not reach anywhere in them. Groups are chains of
links. The fast alignment of distant sequences is rough, so groups get a second hearing, against
shuffled copies.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from statistics import median
from typing import Any

import numpy as np
from numpy.typing import NDArray

from phylocah.runtime.arrays import Bytes, Floats
from phylocah.seq.alphabets import DNA, PROTEIN, Alphabet
from phylocah.seq.checks.shifts import best_stretch
from phylocah.seq.checks.suspects import (
    SHORTEST_TO_JUDGE,
    find_most_unlike,
    find_typical_row,
    mark_shared,
    unpack_row,
)
from phylocah.seq.sequences import Sequences

_SHORTEST_STRETCH = {DNA: 80, PROTEIN: 20}  # more than a mere motif
_PRIMER = 50  # bases at each end that do not count, since anything may share a primer or a tail
_LOG_ODDS = 8  # beyond what the number of places to start from explains
_GAP = 3.5  # in log odds, plus the log of its length
_PAIRS_A_GROUP = 20_000  # once so many were tried, a group stops looking for members
_MOST_GROUPS = 12
_CLOSE = 0.6  # identity of proteins
_ALIKE_IN_LENGTH = 0.75
_FEW = 0.1

_STRANGERS_TRIED = 3
_DISTANT = 0.6  # differences a site
_BEYOND_CHANCE = 60  # half bits; unrelated proteins reach about 45
_BETTER_WITH_GAPS = 4 / 3

_RIVALS = 3  # the largest groups, which get a second hearing with each new one
_SHUFFLES = 100
_FIRST_SHUFFLES = 20  # enough for a clear case
_PAIRS_SHUFFLED = 8
_CELLS_SHUFFLED = 3_000_000  # longer sequences have had room enough to show a link
# Standard deviations. Scores have a long tail: one unrelated sequence in 50 would reach four.
_BEYOND_SHUFFLES = 8


@dataclass(frozen=True)
class Groups:
    """Rows by group, the largest first. The sorting gives up, with rows `unsorted`, in a medley."""

    rows: list[list[int]]
    unsorted: list[int] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class _Member:
    """A distinct sequence: its plain letters as states, and their columns."""

    rows: list[int]
    states: Bytes
    columns: NDArray[np.int32]


def find_groups(texts: list[str], alphabet: Alphabet) -> Groups:
    """Group the rows of an alignment. Those too short to judge are in no group."""
    left = _members(texts, alphabet)
    total = _size(left)
    groups: list[list[_Member]] = []
    while left and (len(groups) < _MOST_GROUPS or 2 * _size(groups[0]) > total):
        group, left = _grow_group(left, alphabet)
        akin = [old for old in groups[:_RIVALS] if _are_akin(old, group, alphabet)]
        groups = [old for old in groups if old not in akin]
        groups.append([member for part in (*akin, group) for member in part])
        groups.sort(key=_size, reverse=True)
    rows = [[row for member in group for row in member.rows] for group in groups]
    return Groups(rows, [row for member in left for row in member.rows])


def are_different_genes(groups: Groups, texts: list[str], alphabet: Alphabet) -> bool:
    """Tell a mixed file from one family of proteins, in which likeness may fade to nothing.

    Such a family is diverse within its groups too, and its members keep their length.
    """
    if len(groups.rows) <= 1 or alphabet is DNA:
        return len(groups.rows) > 1
    codes = [alphabet.encode(text) for text in texts]
    parts = [*groups.rows, *([row] for row in groups.unsorted)]
    sizes, letters = np.array([len(rows) for rows in parts]), np.count_nonzero(codes, axis=1)
    lengths = np.array([np.median(letters[rows]) for rows in parts])
    is_odd = np.minimum(lengths / lengths[0], lengths[0] / lengths) < _ALIKE_IN_LENGTH

    def is_close(first: Bytes, second: Bytes) -> bool:
        both = mark_shared(first, second)
        return bool((first == second)[both].sum() > _CLOSE * both.sum())

    is_tight = [
        len(others) > 0 and median(is_close(codes[first], codes[row]) for row in others) == 1
        for first, *others in parts
    ]
    return bool(sizes @ is_odd > _FEW * sizes.sum() or 2 * (sizes @ is_tight) > sizes.sum())


def find_distant_pair(sequences: Sequences) -> tuple[str, str] | None:
    """Return two proteins of one length that align far better with gaps, if any.

    This finds the shifts between relatives that are too distant to share k-mers.
    """
    if sequences.alphabet is not PROTEIN or sequences.sites**2 > _CELLS_SHUFFLED:
        return None
    anchor = find_typical_row(sequences)
    typical = unpack_row(sequences, anchor)
    for row in find_most_unlike(sequences, anchor, _STRANGERS_TRIED):
        codes = unpack_row(sequences, row)
        both = mark_shared(typical, codes)
        first, second = typical[both], codes[both]
        if np.count_nonzero(first != second) > _DISTANT * len(first):
            standing, _ = best_stretch(2 * np.log2(letter_odds(PROTEIN)[first >> 1, second >> 1]))
            with_gaps = score_pair(first, second, PROTEIN)
            if with_gaps > max(_BEYOND_CHANCE, standing * _BETTER_WITH_GAPS):
                return sequences.names[anchor], sequences.names[row]
    return None


def _size(members: list[_Member]) -> int:
    return sum(len(member.rows) for member in members)


def _members(texts: list[str], alphabet: Alphabet) -> list[_Member]:
    """Return them in an order of their own, those of the usual length first."""
    distinct: dict[bytes, list[int]] = {}
    for row, text in enumerate(texts):
        distinct.setdefault(text.encode().translate(alphabet.codes), []).append(row)
    members = []
    for key in sorted(distinct):
        codes = np.frombuffer(key, np.uint8)
        columns = np.flatnonzero(codes).astype(np.int32)
        if len(columns) >= SHORTEST_TO_JUDGE[alphabet]:
            end = min(_PRIMER, len(columns) // 6) if alphabet is DNA else 0
            columns = columns[end : len(columns) - end]
            members.append(_Member(distinct[key], codes[columns] >> np.uint8(1), columns))
    lengths = sorted(len(member.states) for member in members)
    return sorted(members, key=lambda member: abs(len(member.states) - lengths[len(lengths) // 2]))


def _grow_group(members: list[_Member], alphabet: Alphabet) -> tuple[list[_Member], list[_Member]]:
    """Return the first member with all that links lead to, and the rest."""
    group, left = members[:1], members[1:]
    tried = 0
    for leader in group:
        if not left or tried > _PAIRS_A_GROUP:
            break
        tried += len(left)
        odds = np.fromiter(_log_odds(leader, left, alphabet), float)
        # The least like this leader lead next, since they reach what it cannot.
        group += [left[k] for k in np.argsort(odds, kind="stable") if odds[k] > _LOG_ODDS]
        left = [left[k] for k in np.flatnonzero(odds <= _LOG_ODDS)]
    return group, left


def _log_odds(leader: _Member, others: list[_Member], alphabet: Alphabet) -> Iterator[float]:
    """Yield the evidence that each of `others` is related to the leader as they are aligned."""
    odds = letter_odds(alphabet)
    # Against the leader's own composition, or any two sequences rich in A and T would be related.
    shares = np.bincount(leader.states, minlength=len(odds)) / len(leader.states)
    table = np.log(odds / (odds @ shares)[:, None])
    places = np.full(leader.columns[-1] + 2, -1)
    places[leader.columns] = np.arange(len(leader.columns))
    for other in others:
        facing = places.take(other.columns, mode="clip")
        theirs = np.flatnonzero(facing >= 0)
        own = facing[theirs]
        scores = table[other.states[theirs], leader.states[own]]
        skipped = np.diff(own + theirs) - 2
        gaps = np.flatnonzero(skipped)
        scores[gaps + 1] -= _GAP + np.log(skipped[gaps])
        score, stretch = best_stretch(scores)
        if stretch.stop - stretch.start >= _SHORTEST_STRETCH[alphabet]:
            yield score - np.log(len(leader.states) * len(other.states))
        else:
            yield -np.inf


@cache
def letter_odds(alphabet: Alphabet) -> Floats:
    """Return how much likelier each pair of letters is between relatives than by chance."""
    if alphabet is DNA:  # two thirds identical, and transitions before transversions
        return np.array([[8.0, 2, 1, 1], [2, 8, 1, 1], [1, 1, 8, 2], [1, 1, 2, 8]]) / 3
    half_bits = _load_aligner(PROTEIN).substitution_matrix
    return 2 ** (np.array([[half_bits[a, b] for b in PROTEIN.plain] for a in PROTEIN.plain]) / 2)


def score_pair(one: Bytes, other: Bytes, alphabet: Alphabet) -> float:
    """Align the codes of two whole sequences, whose ends may hang over at no cost."""
    texts = (codes.tobytes().translate(alphabet.letters).decode() for codes in (one, other))
    return float(_load_aligner(alphabet).score(*texts))


@cache
def _load_aligner(alphabet: Alphabet) -> Any:
    from Bio.Align import PairwiseAligner, substitution_matrices

    return PairwiseAligner(
        substitution_matrix=substitution_matrices.load(
            "NUC.4.4" if alphabet is DNA else "BLOSUM62"
        ),
        open_gap_score=-16 if alphabet is DNA else -11,
        extend_gap_score=-2 if alphabet is DNA else -1,
        end_gap_score=0,
    )


def _are_akin(old: list[_Member], new: list[_Member], alphabet: Alphabet) -> bool:
    # The older group may have stopped looking before each of its members had led.
    if any(odds > _LOG_ODDS for odds in _log_odds(new[0], old, alphabet)):
        return True
    return _beat_shuffles(old, new, alphabet)


def _beat_shuffles(first: list[_Member], second: list[_Member], alphabet: Alphabet) -> bool:
    """Tell whether some pairs, aligned two by two, score far more than with one side shuffled."""
    cells = len(first[0].states) * len(second[0].states)
    count = min(_PAIRS_SHUFFLED, _CELLS_SHUFFLED // cells, max(len(first), len(second)))
    if count == 0:
        return False
    pairs = [
        (first[k * len(first) // count], second[k * len(second) // count]) for k in range(count)
    ]
    # A sequence in several pairs is shuffled once for all, since its scores go together.
    shuffled = dict.fromkeys(member for pair in pairs for member in pair)
    draw = np.random.default_rng(0)
    totals = []
    for turn in range(1 + _SHUFFLES):
        codes = {
            one: 2 * (draw.permutation(one.states) if turn else one.states) + 1 for one in shuffled
        }
        totals.append(sum(score_pair(codes[a], codes[b], alphabet) for a, b in pairs))
        if turn > 2 and max(totals[1:]) > totals[0]:
            return False
        if turn == _FIRST_SHUFFLES and _stands_out(totals, 2 * _BEYOND_SHUFFLES):
            return True
    return _stands_out(totals, _BEYOND_SHUFFLES)


def _stands_out(totals: list[float], deviations: float) -> bool:
    return bool(totals[0] > np.mean(totals[1:]) + deviations * np.std(totals[1:]))
