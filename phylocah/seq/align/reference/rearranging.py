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
    """Tell whether a genome begins with what is found near its end, and the other way round."""
    reach = int(LONGEST_REPEAT * len(codes))
    for text in (codes.tobytes(), codes[::-1].tobytes()):
        words = (text[start : start + _WORD] for start in range(0, _WORDS * _WORD, _WORD))
        if not any(
            all(word) and len(set(word)) > 2 and word in text[len(text) - reach :] for word in words
        ):
            return False
    return True


def apply_order(
    letters: Bytes, order: Ints, turn: Callable[[Bytes], Bytes] = other_strand
) -> Bytes:
    if len(order) == 0:
        return letters
    both = np.concatenate([letters, turn(letters)])
    return np.concatenate([both[start:stop] for start, stop in order.tolist()])


def find_order(
    genome: Bytes, chain: Ints, sites: int, find_chain: Chaining, fill: Filling
) -> tuple[Ints, Ints]:
    """Return the order in which most of a genome is anchored, and its chain in that order."""
    order, codes = AS_GIVEN, genome
    for _ in range(_MOST_ROUNDS):
        if not (moves := _find_moves(codes, chain, sites, find_chain, fill)):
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
    codes: Bytes, chain: Ints, sites: int, find_chain: Chaining, fill: Filling
) -> list[tuple[int, int, int, int, bool]]:
    """Return the runs without an anchor that match sites without one.

    Each is the letter that it belongs before, its first site, its start and stop, and whether it
    is inverted. A second copy of what is anchored already stays where it is.
    """
    if len(chain) == 0:
        return []
    here, there, lengths = chain.T
    starts, stops = np.append(0, here + lengths), np.append(here, len(codes))
    lows, highs = np.append(0, there + lengths), np.append(there, sites)
    moves = []
    for hole in np.flatnonzero(stops - starts >= SHORTEST_PART).tolist():
        run = codes[starts[hole] : stops[hole]]
        if np.count_nonzero(run) < SHORTEST_PART:
            continue
        strands = [run, other_strand(run)]
        found = [_keep_one_hole(find_chain(strand)[0], lows, highs) for strand in strands]
        inverted = bool(found[1][0][:, 2].sum() > found[0][0][:, 2].sum())
        anchors, target = found[inverted]
        fewest = SHORTEST_PART
        if hole in (0, len(chain)) and target == len(chain) - hole:
            fewest = max(fewest, int(LONGEST_REPEAT * len(codes)))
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
