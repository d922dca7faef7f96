"""Notice that sequences of one length are not aligned: one matches another better elsewhere.

For a few suspects, shared k-mers propose shifts, and a likelihood ratio decides. Saturated and
SNP-only alignments differ much in place but match nowhere else, so they pass.
"""

from collections.abc import Iterator
from functools import cached_property
from itertools import combinations

import numpy as np

from phylocah.runtime.arrays import Bools, Bytes, Floats, Ints
from phylocah.seq.alphabets import DNA, MISSING
from phylocah.seq.checks.suspects import (
    count_against,
    find_most_unlike,
    find_scrambled,
    find_typical_row,
    mark_differences,
    mark_shared,
    sample_rows,
    unpack_row,
)
from phylocah.seq.kmers import kmers, other_strand
from phylocah.seq.sequences import Sequences

_MOST_SUSPECTS = 9
_MOST_SITES = 500_000  # in all the pairs that prove innocent, but three are always examined
_SHIFTS_TRIED = 3  # in vain, on each strand
_MOST_PIECES = 40  # of one sequence, each with a shift of its own
_SHORT = 200  # sites; up to here, small shifts of the whole sequence are all tried
_SMALL_SHIFTS = [*range(-10, 0), *range(1, 11)]
_END_TRIES = 2e6  # an end has enough letters to match by chance once in so many: 10 bases
_CLOSE = 0.2  # differences a site
# The share of their sites that relatives are taken to have kept: most do, or distant ones.
_KEPT, _KEPT_IF_DISTANT = 2 / 3, 1 / 3
_FALSE_ALARMS = 1e-3  # the chance of one, in a file of unrelated sequences
# Any real alignment has stretches that could be aligned better. A row of one is out of step when
# this many of its differences, and this share of them, are false.
_FEWEST_FALSE = 30
_FALSE_SHARE = 0.4
# Between close sequences no stretch is hard to align, so less will do.
_SURELY_ALIGNABLE = 0.1  # true differences a site
_FEWEST_IF_CLOSE = 12
_SHARE_IF_CLOSE = 0.1
_PATIENCE_IF_CLOSE = 3
_MOST_ALIKE = 200
_EXCESS = 7  # of differences over matches, in a stretch that is worth a search
_LIKE_CHANCE = 0.85  # of the distance between random sequences


def find_shifted_pair(sequences: Sequences) -> tuple[str, str] | None:
    """Return two raw sequences that are shifted in any stretch, or on opposite strands, if any."""
    anchor = find_typical_row(sequences)
    most_pairs = max(3, _MOST_SITES // sequences.sites)
    rows = [anchor, *find_most_unlike(sequences, anchor, min(_MOST_SUSPECTS, most_pairs))]
    codes = [unpack_row(sequences, row) for row in rows]
    # Suspects meet each other too, in case the anchor is like none of them.
    pairs = list(combinations(range(len(rows)), 2))[:most_pairs]
    states = len(sequences.alphabet.plain)
    for first, second in pairs:
        one, other, risk = codes[first], codes[second], _FALSE_ALARMS / len(pairs)
        if (
            _has_shifted_end(one, other, states)
            or _find_false(one, other, states, risk).any()
            or _is_shifted_though_distant(one, other, states, risk)
        ):
            return sequences.names[rows[first]], sequences.names[rows[second]]
    return None


def find_misplaced_rows(sequences: Sequences, queries: int = 0) -> Iterator[int]:
    """Yield the rows of an alignment that owe much of their distance to being out of step.

    The first `queries` rows take the blame for any shift between them and the others.
    """
    anchor = find_typical_row(sequences, queries)
    typical, states = unpack_row(sequences, anchor), len(sequences.alphabet.plain)
    fewest = np.clip(sequences.present // 3, 1, _FEWEST_FALSE)
    patience = min(_MOST_SUSPECTS, max(3, _MOST_SITES // sequences.sites))
    risk = _FALSE_ALARMS / patience
    relatives = _Relatives(sequences, typical)
    widely, locally = find_scrambled(sequences, anchor, fewest, _FALSE_SHARE)

    def find_fault(row: int) -> Bools | None:
        """Return the sites at which a row that is out of step has false differences."""
        codes = unpack_row(sequences, row)
        differs = mark_differences(codes, typical)[mark_shared(codes, typical)]
        differences, shared = np.count_nonzero(differs), len(differs)
        # Most suspects only have a variable region, where no stretch differs as chance would.
        if best_stretch(np.where(differs, 1.0, -1.0))[0] < min(_EXCESS, fewest[row] // 4):
            return None
        false = (sites := _find_false(typical, codes, states, risk)).sum()
        if false >= max(fewest[row], _FALSE_SHARE * differences):
            return sites
        is_close = differences - false <= _SURELY_ALIGNABLE * shared
        if is_close and false >= max(_FEWEST_IF_CLOSE, _SHARE_IF_CLOSE * differences):
            return sites
        if (relative := relatives.nearest(codes)) is None:
            return None
        # Against a close relative any flaw looks large, so only the whole row counts.
        sites = _find_false(relative, codes, states, risk)
        enough = max(fewest[row], _FALSE_SHARE * mark_shared(codes, relative).sum())
        return sites if sites.sum() >= enough else None

    def find_alike(row: int, sites: Bools) -> Iterator[int]:
        """Yield the rows with the same fault, however little of their distance it makes."""
        shared, differences = count_against(sequences, row, sites)
        alike = np.flatnonzero(2 * (shared - differences) > sites.sum()).tolist()
        for other in sorted(set(alike) - found, key=sequences.names.__getitem__)[:_MOST_ALIKE]:
            false = _find_false(typical, unpack_row(sequences, other), states, risk)
            if (false & sites).sum() >= _FEWEST_IF_CLOSE:
                yield other

    found: set[int] = set()
    for suspects, most_innocent in ((widely, patience), (locally, _PATIENCE_IF_CLOSE)):
        innocent = 0
        for row in (row for row in suspects if row not in found):
            if (sites := find_fault(row)) is not None:
                innocent = 0
                found.add(row)
                yield row
                for other in find_alike(row, sites):
                    found.add(other)
                    yield other
            elif (innocent := innocent + 1) == most_innocent:
                break


class _Relatives:
    """Other rows to try, in a family so diverse that the typical one is too far to show a shift."""

    def __init__(self, sequences: Sequences, typical: Bytes) -> None:
        self.sequences, self.typical = sequences, typical
        self.states = len(sequences.alphabet.plain)
        self.k = 10 if sequences.alphabet is DNA else 4

    @cached_property
    def rows(self) -> list[tuple[Bytes, Ints, float]]:
        """A sample's codes, k-mers and distances to the typical row."""
        rows = sample_rows(self.sequences, max(1, _MOST_SITES // self.sequences.sites))
        return [
            (codes, kmers(codes[codes != MISSING], self.states, self.k), self._distance(codes))
            for batch in self.sequences.take(np.array(rows)).codes()
            for codes in batch
        ]

    def _distance(self, codes: Bytes) -> float:
        return mark_differences(codes, self.typical).sum() / max(
            1, mark_shared(codes, self.typical).sum()
        )

    def nearest(self, codes: Bytes) -> Bytes | None:
        """Return the row with the most k-mers of `codes`, if these look like chance throughout."""
        distance = self._distance(codes)
        if distance < _LIKE_CHANCE * (1 - 1 / self.states):
            return None
        letters = codes[codes != MISSING]
        known = np.zeros(self.states**self.k + 1, dtype=bool)
        known[kmers(letters, self.states, self.k)] = True
        if self.sequences.alphabet is DNA:
            known[kmers(other_strand(letters), self.states, self.k)] = True
        # Of two rows that are out of step, the one at fault is the further from the typical one.
        nearer = [(row, numbers) for row, numbers, own in self.rows if own < distance]
        return max(nearer, key=lambda one: known[one[1]].sum())[0] if nearer else None


def _find_false(first: Bytes, second: Bytes, states: int, risk: float) -> Bools:
    """Return the differences between two rows that go when stretches of one are moved or turned.

    Only the moves count that chance would suggest less often than `risk`.
    """
    chance, differs = _chance(first, second, states), mark_differences(first, second)
    if len(first) <= _SHORT and _is_shifted_whole(first, second, chance, risk):
        return differs
    explained = np.zeros(len(second), dtype=bool)
    if len(first) > _MOST_SITES:
        # The search is slow, and in vain if no stretch would do even with every difference gone.
        shared = mark_shared(first, second)
        at_best = _scores(first[shared], first[shared], chance, ~differs[shared])
        if best_stretch(at_best)[0] < np.log(len(first) / risk):
            return explained
    for turn in (False, True) if states == len(DNA.plain) else (False,):
        for columns in _match_elsewhere(first, second, states, risk, turn=turn):
            explained[columns] = True
    return explained & differs


def _chance(first: Bytes, second: Bytes, states: int) -> float:
    """Return how often unrelated rows of these compositions have the same letter."""
    one, other = (np.bincount(row, minlength=2 * states)[1::2] for row in (first, second))
    return float(np.clip(one @ other / one.sum() / other.sum(), 1 / states, 0.99))


def _is_shifted_whole(first: Bytes, second: Bytes, chance: float, risk: float) -> bool:
    """With no stretch to choose, less evidence will do."""
    standing = max(0, _scores(first, second, chance).sum())
    for shift in _SMALL_SHIFTS:
        here, there = _overlap(len(first), len(second), shift)
        odds = _scores(first[here], second[there], chance).sum() - standing
        if odds > np.log(4 * shift**2 / risk):
            return True
    return False


def _has_shifted_end(first: Bytes, second: Bytes, states: int) -> bool:
    """Tell close sequences cut to one length, of which one has an indel just before an end.

    So few letters prove nothing in a search of all places, but here the place is given.
    """
    shared = np.flatnonzero(mark_shared(first, second))
    size = int(np.log(_END_TRIES) / np.log(states))
    if len(shared) < 10 * size or mark_differences(first, second).sum() > _CLOSE * len(shared):
        return False
    for inwards in (shared, shared[::-1]):
        one, other = (row[inwards[: size + max(_SMALL_SHIFTS)]] for row in (first, second))
        if 2 * np.count_nonzero(one[:size] != other[:size]) >= size and (
            one[:size].tobytes() in other.tobytes() or other[:size].tobytes() in one.tobytes()
        ):
            return True
    return False


def _is_shifted_though_distant(first: Bytes, second: Bytes, states: int, risk: float) -> bool:
    """Under half identity, even the right shift scores as chance unless less is expected of it."""
    if 2 * mark_differences(first, second).sum() < mark_shared(first, second).sum():
        return False
    stretches = _match_elsewhere(first, second, states, risk, turn=False, kept=_KEPT_IF_DISTANT)
    return next(stretches, None) is not None


def _match_elsewhere(
    first: Bytes, second: Bytes, states: int, risk: float, *, turn: bool, kept: float = _KEPT
) -> Iterator[Ints]:
    """Yield, a stretch at a time, columns of `second` whose letters match `first` elsewhere.

    The rows are compared without their gaps, which are wrong too if a row is out of step.
    `turn` searches the other strand instead.
    """
    in_place, chance = first == second, _chance(first, second, states)
    own_columns, columns = np.flatnonzero(first), np.flatnonzero(second)
    own, letters = first[own_columns], second[columns]
    k = int(np.ceil(np.log(2 * len(own)) / np.log(states)))
    places = np.full(states**k, -1, dtype=np.int32)
    numbers = kmers(own, states, k)
    places[numbers] = np.arange(len(numbers))
    if turn:
        letters, columns = other_strand(letters), columns[::-1]
    found = places[kmers(letters, states, k)]
    voters = np.flatnonzero(found >= 0)
    if not turn:
        matched = np.concatenate([[0], np.cumsum(in_place[columns])])
        voters = voters[matched[voters + k] - matched[voters] < k]
    shifts, votes = np.unique(found[voters] - voters, return_counts=True)
    in_vain = 0
    for shift in shifts[np.lexsort((abs(shifts), -votes))[:_MOST_PIECES]].tolist():
        here, there = _overlap(len(own), len(letters), shift)
        # A site that matches as the rows stand counts against, or any repeat would be a shift.
        against = False if turn else in_place[columns[there]]
        scores = _scores(own[here], letters[there], chance, against, kept)
        odds, stretch = best_stretch(scores)
        moved = columns[there][stretch]
        if turn:  # an aligner matches half of an inverted part, but all of a hairpin
            odds -= max(0, _scores(first[moved], second[moved], chance).sum())
        # Far shifts are many, and repeats make some look good: they need more evidence.
        distance = abs(shift)
        if len(moved):
            distance = abs(own_columns[here][stretch] - moved).min()
        if odds > np.log(len(own) * 8 * (1.0 + distance) ** 2 / risk):
            yield moved[scores[stretch] > 0]
        else:
            in_vain += 1
            if in_vain == _SHIFTS_TRIED:
                break


def best_stretch(scores: Floats) -> tuple[float, slice]:
    """Return the largest sum of consecutive scores, and where they are."""
    running = np.concatenate([[0], np.cumsum(scores)])
    end = int((running - np.minimum.accumulate(running)).argmax())
    start = int(running[: end + 1].argmin())
    return running[end] - running[start], slice(start, end)


def _overlap(first: int, second: int, shift: int) -> tuple[slice, slice]:
    """Return the parts that meet when a row of length `second` starts `shift` sites later."""
    here, there = max(0, shift), max(0, -shift)
    common = max(0, min(first - here, second - there))
    return slice(here, here + common), slice(there, there + common)


def _scores(
    first: Bytes, second: Bytes, chance: float, in_place: Bools | bool = False, kept: float = _KEPT
) -> Floats:
    """Return each site's log odds that these letters are related, not matched by chance."""
    related = chance + (1 - chance) * kept
    gain, loss = np.log(related / chance), np.log((1 - related) / (1 - chance))
    scores = np.where(first == second, np.where(in_place, loss / 4, gain), loss)
    scores[~mark_shared(first, second)] = 0
    return scores
