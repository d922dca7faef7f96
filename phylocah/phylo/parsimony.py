"""The fewest changes that explain 64 sites on a tree, after Hartigan (1973). Biometrics 29:53-65.

A set of letters is one word for each letter, with a bit for each site. A node's `best` letters
cost its subtree the least, and its `near` ones at most one change more. Both follow from how many
of its children have the letter among their best, whatever the number of children.
"""

from phylocah.runtime.arrays import Ints
from phylocah.runtime.jit.kernels import Kernel, helper


@helper
def _count(counts: Ints, letter: int, sites: int) -> None:
    """Add 1 at these sites. `counts` has a row for each binary digit."""
    digit = 0
    while sites:
        sites, counts[digit, letter] = counts[digit, letter] & sites, counts[digit, letter] ^ sites
        digit += 1


@helper
def _keep_commonest(counts: Ints, digits: int, sets: Ints, node: int) -> None:
    for letter in range(sets.shape[1]):
        sets[node, letter] = -1
    for digit in range(digits - 1, -1, -1):
        reached = 0
        for letter in range(sets.shape[1]):
            reached |= sets[node, letter] & counts[digit, letter]
        for letter in range(sets.shape[1]):
            sets[node, letter] &= counts[digit, letter] | ~reached


@Kernel
def weigh_letters(children: Ints, bounds: Ints, counts: Ints, best: Ints, near: Ints) -> None:
    """Fill in `best` and `near` for the inner nodes, whose children lie between `bounds`."""
    letters, tips = best.shape[1], len(best) - len(bounds) + 1
    for inner in range(len(bounds) - 1):
        digits = 1
        while (bounds[inner + 1] - bounds[inner]) >> digits:
            digits += 1
        for letter in range(letters):
            for digit in range(digits):
                counts[digit, letter] = 0
            for place in range(bounds[inner], bounds[inner + 1]):
                _count(counts, letter, best[children[place], letter])
        _keep_commonest(counts, digits, best, tips + inner)
        for letter in range(letters):  # those that were one short now tie with the best
            _count(counts, letter, ~best[tips + inner, letter])
        _keep_commonest(counts, digits, near, tips + inner)


@Kernel
def choose_letters(parent: Ints, best: Ints, near: Ints, changed: Ints, doubtful: Ints) -> None:
    """Turn `best` into the letters of one shortest history, and `near` into those of any.

    A node keeps its parent's letter where that costs nothing, so changes come as late as they can.
    Mark the sites that change above each node, and those at which it may have several letters.
    """
    for node in range(len(parent) - 1, -1, -1):
        above, kept, forced = parent[node], 0, -1
        if above >= 0:
            forced = 0
            for letter in range(best.shape[1]):
                kept |= best[above, letter] & near[node, letter]
                forced |= near[above, letter] & ~best[node, letter]
        taken, seen, several = kept, 0, 0
        for letter in range(best.shape[1]):
            own = best[node, letter]
            best[node, letter] = (best[above, letter] & kept) | (own & ~taken)
            taken |= own
            may = (near[above, letter] & near[node, letter] if above >= 0 else 0) | (own & forced)
            near[node, letter], several, seen = may, several | (seen & may), seen | may
        changed[node], doubtful[node] = ~kept if above >= 0 else 0, several
