"""Tell whether the values of a matrix are similarities, and turn those into distances."""

import re
from collections.abc import Sequence
from itertools import combinations
from math import ceil
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from phylocah.cah.items.matrix import DistanceMatrix
from phylocah.errors import PhylocahError, warn
from phylocah.io.tables.table import Table
from phylocah.runtime.arrays import Floats

_SIMILAR = re.compile(
    r"(?i:(?<![a-z])(?:[pf]?ident(?!if)|simil|ress?embl))|\b(?:ANI|AAI|ani)[bm]?\b"
)
_DISTANT = re.compile(r"(?i)distance|diff[eé]ren|divergen|\b1(?:00)? ?[-−]")
_LEAST_IDENTITY = 0.05  # that of unrelated proteins
_ITEMS_TRIED = 20


class Reading(NamedTuple):
    """What the user and the file's own words say about the values of a matrix."""

    similarity: bool | None
    half: str | None
    title: str
    percentages: bool  # whether they have a % sign

    @classmethod
    def of(cls, table: Table, title: str = "", percentages: bool = False) -> "Reading":
        return cls(table.options.get("similarity"), table.options.get("half"), title, percentages)


class Excerpt(NamedTuple):
    """The values among some items of a matrix, with its extremes, and NaN on the diagonal."""

    names: list[str]
    square: Floats


def says_similarity(title: str) -> bool:
    return bool(_SIMILAR.search(title.replace("_", " "))) and not _DISTANT.search(title)


def convert_to_distances(
    values: Floats,
    diagonal: Floats,
    names: Sequence[str],
    reading: Reading,
    farthest: Sequence[str],
    excerpt: Excerpt | None = None,
) -> float | None:
    """Make distances of `values`, in place. Return the similarity of identical items, if any.

    `diagonal` is NaN where it is not given, and `farthest` names the pair of the largest value.
    """
    given = diagonal[~np.isnan(diagonal)]
    perfect = next((top for top in (1, 100) if 2 * _is_near(given, top).sum() > len(given)), 0)
    if reading.similarity is None and not perfect and values.size:
        _ask_if_not_distances(values, bool(given.size), reading, excerpt)
    if not (perfect if reading.similarity is None else reading.similarity):
        if (wrong := np.flatnonzero(np.nan_to_num(diagonal))).size:
            DistanceMatrix([[diagonal[wrong[0]]]], [names[wrong[0]]])  # it names the cell
        return None
    largest = values.max(initial=0)
    scale = perfect or (100 if reading.percentages or largest > 1 else 1)
    if (wrong := np.flatnonzero(~np.isnan(diagonal) & ~_is_near(diagonal, perfect))).size:
        name, value = names[wrong[0]], diagonal[wrong[0]]
        raise PhylocahError("tables.unlike-itself", name=name, value=value, scale=scale)
    if largest > scale * (1 + 1e-9):
        raise PhylocahError("tables.too-similar", pair=farthest, value=largest, scale=scale)
    if reading.similarity is None:
        warn("tables.read-as-similarities", scale=scale)
    np.minimum(values, scale, out=values)
    # Rounding makes 100 - 75.8 the 24.2 that a student finds.
    with np.errstate(over="ignore"):  # what is that large is refused as a distance
        np.round(np.subtract(scale, values, out=values), 12, out=values)
    return scale


@np.errstate(over="ignore", invalid="ignore")
def _ask_if_not_distances(
    values: Floats, has_diagonal: bool, reading: Reading, excerpt: Excerpt | None
) -> None:
    which = "tables.similarities-or-distances"
    if reading.percentages:
        raise PhylocahError("tables.percentages", which)
    if says_similarity(reading.title) or (not has_diagonal and _are_scores(reading, values)):
        raise PhylocahError("tables.titled-as-similarities", which, title=reading.title)
    names, square = excerpt or Excerpt([], np.empty((0, 0)))
    false = _find_false_zeros(square)
    square = np.where(false | false.T, np.nan, square)
    known = square[~np.isnan(square)] if excerpt else values
    if not has_diagonal and _look_like_identities(known, square):
        raise PhylocahError("tables.like-identities", which, low=known.min(), high=known.max())
    # One item may be at 0 from unlike ones because it lacks most sites, but not each of two.
    if (both := np.argwhere(false & false.T)).size:
        raise PhylocahError("tables.false-zero", which, pair=[names[item] for item in both[0]])
    if not has_diagonal and _is_inside_out(square):
        raise PhylocahError("tables.inside-out", which)


def _find_false_zeros(square: Floats) -> NDArray[np.bool_]:
    """Mark where an item is at 0 from another, yet far from a third that this other is near.

    In counts of SNPs, missing sites give such zeros one way round, and those are let be.
    """
    gaps = np.nan_to_num(square[:, None] - square[None]).max(axis=2, initial=0)
    false = np.logical_and(square == 0, gaps > np.fmax.reduce(square, None, initial=0) / 2)
    return false if np.nan_to_num(square % 1).any() else false & false.T


def _are_scores(reading: Reading, values: Floats) -> bool:
    """Tell values of which more may be nearer. A weight above 1 is a length, as in a graph."""
    title = reading.title.lower()
    if title == "weight":
        return bool(values.max(initial=0) <= 1)
    return title.endswith(("score", "correlation", "corrélation")) and not _DISTANT.search(title)


def _is_near(diagonal: Floats, perfect: int) -> NDArray[np.bool_]:
    """An estimate, such as FastANI's, leaves a genome just short of identical to itself."""
    return (diagonal >= 0.995 * perfect) & (diagonal <= (1 + 1e-6) * perfect)


def _look_like_identities(values: Floats, square: Floats) -> bool:
    """Tell values that are all high on a scale of 1 or 100, or fairly so and unlike distances."""
    if not 0.5 < (largest := values.max(initial=0)) <= 100:
        return False
    scale = 100 if largest > 1 else 1
    if (least := values.min() / scale) > 0.5:
        return bool(least < 1)
    if least < 0.15 or largest <= scale / 2 or not square.size:
        return False
    one, other = np.argwhere(square == largest)[0]
    return bool((square[one] + square[other] < 0.9 * largest).any())  # a shorter detour


def _is_inside_out(square: Floats) -> bool:
    """Tell low identities by the four-point condition.

    Of the three ways to pair off four tips of a tree, the two largest sums are equal for distances
    and the two smallest for similarities. The upper gap is about 0.1 of the range for distances
    between sequences, 0.25 in a plane, 0.5 for noise, and 0.7 for distant proteins' identities.
    """
    # Few items may fit by chance, and an exercise's whole numbers need follow no tree.
    values, size = square[~np.isnan(square)], len(square)
    if size < 6 or (size < 8 and not (values % 1).any()):
        return False
    largest = values.max()
    if largest > 100 or values.min() < _LEAST_IDENTITY * (100 if largest > 1 else 1):
        return False
    a, b, c, d = np.array(list(combinations(range(0, size, ceil(size / _ITEMS_TRIED)), 4))).T
    pairings = ((a, b, c, d), (a, c, b, d), (a, d, b, c))
    sums = np.sort([square[w, x] + square[y, z] for w, x, y, z in pairings], axis=0)
    low, middle, high = sums.round(9).sum(axis=1)
    return bool(high - middle > 0.6 * (high - low))
