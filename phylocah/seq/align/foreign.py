"""Blank what MAFFT paired with unrelated letters: inverted parts, and tails of vector or adapter.

As on a reference, close sequences are not compared along an end that differs as chance would.
Inside, and in distant ones, variable regions do that too, so a part must be seen to be inverted.
"""

import numpy as np

from phylocah.runtime.arrays import Bools, Bytes, Ints
from phylocah.seq.align.reference.placing import MOST_DIFFERENT
from phylocah.seq.alphabets import DNA, MISSING
from phylocah.seq.checks.shifts import best_stretch, better_elsewhere
from phylocah.seq.encoding import Record

_UNRELATED = 0.55  # differences a site, once an aligner has done its best
_LEAST_UNRELATED = 0.4  # an end that differs less is a variable one, or a recombinant
_LEAST_RATE = 0.04  # of a variable end, even between sequences that are otherwise identical
_UNEVEN = 1.5  # and it may differ so many times more than the rest does
_LOG_ODDS = 8
_ANCHOR = 14  # matches in a row, which end any tail
_FEWEST_RELATED = 100  # sites
_MOST_GROUPS = 200
_CROWDED = 5  # differences, less half the matches among them
_FALSE_INVERSIONS = 1e-6  # the chance of one, in a row


def blanked(rows: list[Record]) -> list[Record]:
    """Return aligned DNA with N for the letters of such stretches."""
    keys = [text.encode().translate(DNA.codes) for _, text in rows]
    distinct = sorted(set(keys), key=lambda key: (key.count(MISSING), key))
    table = np.array([np.frombuffer(key, np.uint8) for key in distinct])
    holders = np.zeros((2 * len(DNA.plain), table.shape[1]), dtype=np.int64)  # of each letter
    columns = np.arange(table.shape[1])
    for codes in table:
        holders[codes, columns] += codes != MISSING
    _blank_inverted(table, max(table, key=lambda codes: holders[codes, columns].sum()))
    _blank_tails(table, holders)
    now = dict(zip(distinct, table, strict=True))
    cleaned = []
    for (name, text), key in zip(rows, keys, strict=True):
        letters = np.frombuffer(text.encode(), np.uint8).copy()
        letters[now[key] != np.frombuffer(key, np.uint8)] = ord("N")
        cleaned.append((name, letters.tobytes().decode()))
    return cleaned


def _blank_inverted(table: Bytes, typical: Bytes) -> None:
    states = len(DNA.plain)
    for codes in table:
        while _has_crowded_differences(codes, typical):
            sites = next(
                better_elsewhere(typical, codes, states, _FALSE_INVERSIONS, turn=True), None
            )
            if sites is None:
                break
            codes[sites.min() : sites.max() + 1] = MISSING


def _has_crowded_differences(codes: Bytes, typical: Bytes) -> bool:
    """Spare most close rows the search. An aligner pairs inverted letters badly, or with gaps."""
    own = codes != MISSING
    if not typical[own].any():
        return False
    return best_stretch(np.where(codes[own] != typical[own], 1, -0.5))[0] >= _CROWDED


def _blank_tails(table: Bytes, holders: Ints) -> None:
    """Hold each row against the nearest group of close rows before it, and add it to one.

    A group stands as one patchwork of its rows, so that two tails meet even past all the others.
    """
    patchworks = np.zeros((min(len(table), _MOST_GROUPS), table.shape[1]), dtype=np.uint8)
    groups: list[list[int]] = []
    for row, codes in enumerate(table):
        if groups and (group := _nearest(patchworks[: len(groups)], codes)) is not None:
            theirs = patchworks[group]
            shared = np.flatnonzero((theirs != MISSING) & (codes != MISSING))
            stretches = _tails(theirs, codes, shared)
            for stretch in stretches or []:
                # The letters that fewer rows have are the foreign ones.
                sites, span = shared[stretch], _span(shared, stretch)
                if holders[codes[sites], sites].sum() > holders[theirs[sites], sites].sum():
                    table[groups[group], span] = theirs[span] = MISSING
                else:
                    codes[span] = MISSING
            if stretches is not None:
                groups[group].append(row)
                np.copyto(theirs, codes, where=theirs == MISSING)
                continue
        if len(groups) < len(patchworks):
            patchworks[len(groups)] = codes
            groups.append([row])


def _nearest(patchworks: Bytes, codes: Bytes) -> int | None:
    own = np.flatnonzero(codes)
    facing = patchworks.take(own, axis=1)
    shared, same = (
        np.bitwise_count(np.packbits(sites, axis=1)).sum(axis=1)
        for sites in (facing != MISSING, facing == codes[own])
    )
    nearest = int(np.argmax(same / (shared + _FEWEST_RELATED)))
    return nearest if shared[nearest] >= _FEWEST_RELATED else None


def _tails(theirs: Bytes, codes: Bytes, shared: Ints) -> list[slice] | None:
    """Return the ends of `shared` not to compare, or None if the rest is not close."""
    differs = theirs[shared] != codes[shared]
    # Gaps are how an aligner makes unrelated letters match, so a site after one is no match.
    differs[1:] |= np.diff(np.cumsum(theirs != MISSING)[shared]) > 1
    differs[1:] |= np.diff(np.cumsum(codes != MISSING)[shared]) > 1

    def body(rate: float) -> slice:
        return slice(_tail(differs, rate), len(differs) - _tail(differs[::-1], rate))

    rest = differs[body(_LEAST_RATE)]
    if len(rest) < _FEWEST_RELATED or rest.mean() > MOST_DIFFERENT:
        return None
    kept = body(_LEAST_RATE + _UNEVEN * rest.mean())
    ends = slice(0, kept.start), slice(kept.stop, len(shared))
    return [end for end in ends if end.start < end.stop]


def _tail(differs: Bools, rate: float) -> int:
    """Return how many of the first sites are far likelier unrelated than different at `rate`."""
    before_anchor = differs[: len(differs.tobytes().partition(bytes(_ANCHOR))[0])]
    if len(before_anchor) == 0:
        return 0
    gain, loss = np.log([_UNRELATED / rate, (1 - _UNRELATED) / (1 - rate)])
    odds = np.cumsum(np.where(before_anchor, gain, loss))
    length = int(odds.argmax()) + 1
    is_tail = odds.max() >= _LOG_ODDS and differs[:length].mean() >= _LEAST_UNRELATED
    return length if is_tail else 0


def _span(shared: Ints, stretch: slice) -> slice:
    """Return all the columns between the shared sites on each side of a stretch."""
    start = shared[stretch.start - 1] + 1 if stretch.start else 0
    return slice(start, shared[stretch.stop] if stretch.stop < len(shared) else None)
