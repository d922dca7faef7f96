"""Put the inverted and moved parts of a genome back into the reference's order.

An order is rows of a start and a stop in the genome followed by its other strand.
"""

from collections.abc import Callable

import numpy as np

from phylocah.runtime.arrays import Bytes, Ints
from phylocah.seq.kmers import other_strand

SHORTEST_PART = 30  # letters in exact matches; chance gives fewer
# A terminal repeat, direct as in a provirus or inverted as in a poxvirus, is under this share.
LONGEST_REPEAT = 1 / 8
AS_GIVEN = np.empty((0, 2), dtype=np.int64)

_MOST_ROUNDS = 12  # each finds one part between two anchors
_WORD, _WORDS = 16, 4

Chaining = Callable[[Bytes], tuple[Ints, int]]
Filling = Callable[[Bytes, Ints], Ints]


def has_terminal_repeat(codes: Bytes) -> bool:
    """Tell whether a genome has at one end what it has at the other, on either strand."""
    reach = 1 + int(LONGEST_REPEAT * len(codes))
    own, other = codes.tobytes(), other_strand(codes).tobytes()
    is_direct = _starts_in(own, own[-reach:]) and _starts_in(other, other[-reach:])
    return is_direct or _starts_in(own, other[:reach]) or _starts_in(other, own[:reach])


def _starts_in(text: bytes, stretch: bytes) -> bool:
    words = (text[start : start + _WORD] for start in range(0, _WORDS * _WORD, _WORD))
    return any(all(word) and len(set(word)) > 2 and word in stretch for word in words)


def apply_order(
    letters: Bytes, order: Ints, turn: Callable[[Bytes], Bytes] = other_strand
) -> Bytes:
    if len(order) == 0:
        return letters
    both = np.concatenate([letters, turn(letters)])
    return np.concatenate([both[start:stop] for start, stop in order.tolist()])


def find_order(
    genome: Bytes, chain: Ints, sites: int, repeat: int, find_chain: Chaining, fill: Filling
) -> tuple[Ints, Ints]:
    """Return the order in which most of a genome is anchored, and its chain in that order.

    No part goes from one end to the other if it could be within a terminal `repeat` of that length.
    """
    order, codes = AS_GIVEN, genome
    for _ in range(_MOST_ROUNDS):
        if not (moves := _find_moves(codes, chain, sites, repeat, find_chain, fill)):
            break
        runs = order.tolist() or [[0, len(genome)]]
        index = _move(np.concatenate([np.arange(*run) for run in runs]), moves)
        firsts = np.flatnonzero(np.diff(index, prepend=-2) != 1)
        new = np.column_stack([index[firsts], index[firsts] + np.diff(firsts, append=len(index))])
        codes = apply_order(genome, new)
        longer, _ = find_chain(codes)
        if longer[:, 2].sum() <= chain[:, 2].sum():
            break
        order, chain = new, longer
    return order, chain


def _find_moves(
    codes: Bytes, chain: Ints, sites: int, repeat: int, find_chain: Chaining, fill: Filling
) -> list[tuple[int, int, int, int, bool]]:
    """Return the runs without an anchor that match sites without one.

    Each is the letter that it belongs before, its first site, its start and stop, and whether it
    is inverted. A second copy of what is anchored already stays where it is.
    """
    if len(chain) == 0:
        return []
    begins, ends = np.zeros((2, len(chain) + 1, 2), dtype=np.int64)
    begins[1:], ends[:-1], ends[-1] = chain[:, :2] + chain[:, 2:], chain[:, :2], (len(codes), sites)
    starts, stops, lows, highs = begins[:, 0], ends[:, 0], begins[:, 1], ends[:, 1]
    moves = []
    for hole in np.flatnonzero(stops - starts >= SHORTEST_PART).tolist():
        run = codes[starts[hole] : stops[hole]]
        if np.count_nonzero(run) < SHORTEST_PART:
            continue
        strands = [run, other_strand(run)]
        chains = [find_chain(strand)[0] for strand in strands]
        if not any(map(len, chains)):
            continue
        found = [_keep_one_hole(anchors, lows, highs) for anchors in chains]
        inverted = bool(found[1][0][:, 2].sum() > found[0][0][:, 2].sum())
        anchors, target = found[inverted]
        fewest = SHORTEST_PART
        if hole in (0, len(chain)) and target == len(chain) - hole:
            fewest = max(fewest, repeat)
        if anchors[:, 2].sum() < fewest or (target == hole and not inverted):
            continue
        segments = fill(strands[inverted], anchors)
        first, last, site = segments[0, 0], segments[-1, 0] + segments[-1, 2], segments[0, 1]
        if inverted:
            first, last = len(run) - last, len(run) - first
        in_step = starts[target] + site - lows[target] if target else stops[0] + site - highs[0]
        before = np.clip(in_step, starts[target], stops[target])
        moves.append((before, site, starts[hole] + first, starts[hole] + last, inverted))
    return moves


def _keep_one_hole(anchors: Ints, lows: Ints, highs: Ints) -> tuple[Ints, int]:
    """Return the anchors in the run of free sites that holds most of them, and its number."""
    middles = anchors[:, 1] + anchors[:, 2] // 2
    holes = np.searchsorted(lows, middles, side="right") - 1
    are_free = middles < highs[holes]
    hole = int(np.bincount(holes, anchors[:, 2] * are_free, 1).argmax())
    return anchors[are_free & (holes == hole)], hole


def _move(index: Ints, moves: list[tuple[int, int, int, int, bool]]) -> Ints:
    keys = 2 * np.arange(len(index)) + 1  # a part that moves gets an even one
    sites, index = np.zeros_like(keys), index.copy()
    for before, site, start, stop, inverted in moves:
        keys[start:stop], sites[start:stop] = 2 * before, site
        if inverted:
            index[start:stop] = 2 * len(index) - 1 - index[start:stop][::-1]
    return index[np.lexsort([sites, keys])]
