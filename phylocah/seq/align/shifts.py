"""Notice that sequences of one length are not aligned: one matches another better elsewhere.

The packed words show which sequences differ most from an anchor. For those few, shared k-mers
propose shifts, and a likelihood ratio decides. Saturated and SNP-only alignments differ much in
place but match nowhere else, so they pass.
"""

from itertools import combinations

import numpy as np

from phylocah.runtime.arrays import Bools, Bytes, Floats, Ints
from phylocah.seq.alphabets import DNA, MISSING
from phylocah.seq.kmers import kmers, other_strand
from phylocah.seq.sequences import Sequences

_MOST_SUSPECTS = 9
_MOST_SITES = 500_000  # in all the pairs, but three are always examined
_SHIFTS_TRIED = 3
_SHORT = 200  # sites; up to here, small shifts of the whole sequence are all tried
_SMALL_SHIFTS = [*range(-10, 0), *range(1, 11)]
_FALSE_ALARMS = 1e-3  # the chance of one, in a file of unrelated sequences
# What a word of 64 sites adds to suspicion, by its differences. Shifted DNA has about 48.
_SUSPICION = np.maximum(np.arange(65) - 5, 0) ** 4


def shifted_pair(sequences: Sequences) -> tuple[str, str] | None:
    """Return two sequences that are shifted against each other or on opposite strands, if any."""
    by_name = sequences.names.__getitem__
    present = sequences.present
    anchor = min(np.flatnonzero(present == present.max()).tolist(), key=by_name)
    suspects = _suspects(sequences, anchor)
    if 2 * len(suspects) > len(sequences):  # the anchor may be an outlier: take a typical one
        anchor = suspects[len(sequences) // 2]
        suspects = _suspects(sequences, anchor)
    most_pairs = max(3, _MOST_SITES // sequences.sites)
    rows = [anchor, *suspects[: min(_MOST_SUSPECTS, most_pairs)]]
    codes = np.concatenate(list(sequences.take(np.array(rows)).codes()))
    # Suspects meet each other too, in case the anchor is like none of them.
    pairs = list(combinations(range(len(rows)), 2))[:most_pairs]
    states = len(sequences.alphabet.plain)
    for first, second in pairs:
        if _matches_elsewhere(codes[first], codes[second], states, _FALSE_ALARMS / len(pairs)):
            return by_name(rows[first]), by_name(rows[second])
    return None


def _suspects(sequences: Sequences, anchor: int) -> list[int]:
    """Return the rows with words that differ much from the anchor's, the worst first."""
    own = next(sequences.take(np.array([anchor])).planes())[0]

    def weighed(bits: Ints, words: Ints) -> Ints:
        differs = bits[:, 1] ^ own[:, 1].take(words)
        for plane in range(2, own.shape[1]):
            differs |= bits[:, plane] ^ own[:, plane].take(words)
        differs &= bits[:, 0] & own[:, 0].take(words)
        return _SUSPICION.take(np.bitwise_count(differs.view(np.uint64)))

    usual = weighed(sequences.reference, np.arange(len(own)))
    running = np.zeros(len(sequences.words) + 1, dtype=np.int64)
    for start in range(0, len(sequences.words), step := 1 << 14):
        words = sequences.words[start : start + step]
        more = weighed(sequences.bits[start : start + step], words) - usual.take(words)
        running[start + 1 : start + 1 + step] = running[start] + np.cumsum(more)
    suspicion = (usual.sum() + np.diff(running[sequences.starts])).tolist()
    rows = (row for row, amount in enumerate(suspicion) if amount)
    return sorted(rows, key=lambda row: (-suspicion[row], sequences.names[row]))


def _matches_elsewhere(first: Bytes, second: Bytes, states: int, risk: float) -> bool:
    sites = len(first)
    k = int(np.ceil(np.log(2 * sites) / np.log(states)))
    places = np.full(states**k + 1, -1, dtype=np.int32)
    own = kmers(first, states, k)
    places[own] = np.arange(len(own))
    places[-1] = -1
    shares = [np.bincount(row, minlength=2 * states)[1::2] for row in (first, second)]
    chance = np.clip(shares[0] @ shares[1] / shares[0].sum() / shares[1].sum(), 1 / states, 0.99)
    in_place = (first == second) & (first != MISSING)
    if sites <= _SHORT:
        # With no stretch to choose, less evidence will do.
        standing = max(0, _scores(first, second, chance).sum())
        for shift in _SMALL_SHIFTS:
            here, there = _overlap(sites, shift)
            odds = _scores(first[here], second[there], chance).sum() - standing
            if odds > np.log(4 * shift**2 / risk):
                return True
    strands = [second, other_strand(second)] if states == len(DNA.plain) else [second]
    for strand in strands:
        theirs = kmers(strand, states, k)
        found = places[theirs]
        voters = np.flatnonzero((found >= 0) & (theirs != own if strand is second else True))
        shifts, votes = np.unique(found[voters] - voters, return_counts=True)
        for shift in shifts[np.lexsort((abs(shifts), -votes))[:_SHIFTS_TRIED]].tolist():
            here, there = _overlap(sites, shift)
            # Far shifts are many, and repeats make some look good: they need more evidence.
            tries = sites * 8 * (1 + abs(shift)) ** 2
            if _evidence(first[here], strand[there], in_place[here], chance) > np.log(tries / risk):
                return True
    return False


def _overlap(sites: int, shift: int) -> tuple[slice, slice]:
    common = max(0, sites - abs(shift))
    late, early = slice(sites - common, sites), slice(common)
    return (late, early) if shift > 0 else (early, late)


def _scores(first: Bytes, second: Bytes, chance: float, in_place: Bools | bool = False) -> Floats:
    """Return each site's log odds that these letters are related, not matched by chance."""
    related = chance + (1 - chance) * 2 / 3
    gain, loss = np.log(related / chance), np.log((1 - related) / (1 - chance))
    scores = np.where(first == second, np.where(in_place, loss / 4, gain), loss)
    scores[(first == MISSING) | (second == MISSING)] = 0
    return scores


def _evidence(first: Bytes, second: Bytes, in_place: Bools, chance: float) -> float:
    """Return the best stretch's log odds.

    A site that matches as the sequences stand counts against, or any repeat would be a shift.
    """
    running = np.cumsum(_scores(first, second, chance, in_place))
    return (running - np.minimum.accumulate(running.clip(max=0))).max()
