"""Tell whether the values of a matrix are similarities, and turn those into distances."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from math import ceil

import numpy as np
from numpy.typing import NDArray

from phylocah.cah.items.matrix import DistanceMatrix
from phylocah.cah.items.names import name_order
from phylocah.errors import PhylocahError, chosen, quoted, warn
from phylocah.io.tables.distances.halves import HALVES
from phylocah.runtime.arrays import Floats, Ints

_SIMILAR = re.compile(
    r"(?i:(?<![a-z])(?:[pf]?ident(?!if)|simil|ress?embl))|\b(?:ANI|AAI|ani)[bm]?\b"
)
_DISTANT = re.compile(r"(?i)distance|diff[eé]ren|divergen|\b1(?:00)? ?[-−]")
_LEAST_IDENTITY = 0.05  # that of unrelated proteins
_ITEMS_TRIED = 20


@dataclass(frozen=True)
class Reading:
    """What the user and the file's own words say about the values of a matrix."""

    similarity: bool | None = None
    half: str | None = None
    percentages: bool = False  # whether they have a % sign
    title: str = ""

    @classmethod
    def asked(cls, similarity: bool | None = None, half: str | None = None) -> "Reading":
        return cls(similarity, half and chosen(half, {name: name for name in HALVES}, "half"))

    def under(self, title: str, percentages: bool = False) -> "Reading":
        return replace(self, title=title, percentages=percentages)


def says_similarity(title: str) -> bool:
    return bool(_SIMILAR.search(title.replace("_", " "))) and not _DISTANT.search(title)


def to_distances(
    values: Floats,
    diagonal: Floats,
    names: Sequence[str],
    reading: Reading,
    pair_at: Callable[[int], tuple[int, int]],
    breaks_triangle: Callable[[int, int], bool] = lambda one, other: False,
    between: Callable[[Ints, Ints], Floats] | None = None,
) -> float | None:
    """Make distances of `values`, in place. Return the similarity of identical items, if any.

    `diagonal` is NaN where it is not given, and `pair_at` tells whose value is at a place.
    `between` gives the values of pairs of items, if every pair has one.
    """
    given = diagonal[~np.isnan(diagonal)]
    perfect = next((top for top in (1, 100) if 2 * _near(given, top).sum() > len(given)), 0)
    if reading.similarity is None and not perfect:
        if reading.percentages:
            raise _doubt("it has percentages and its diagonal is not 100 %")
        if says_similarity(reading.title) or (not given.size and _are_scores(reading, values)):
            raise _doubt(f"it says {quoted([reading.title])} but has no diagonal of 100 or 1")
        if not given.size and _look_like_identities(values, pair_at, breaks_triangle):
            span = f"{values.min():g} to {values.max():g}"
            raise _doubt(f"it has no diagonal and ranges from {span}, as identities do")
        if not given.size and between and _is_inside_out(values, names, between):
            raise _doubt("it has no diagonal and fits a tree better if higher means closer")
    if not (perfect if reading.similarity is None else reading.similarity):
        if (wrong := np.flatnonzero(np.nan_to_num(diagonal))).size:
            DistanceMatrix([[diagonal[wrong[0]]]], [names[wrong[0]]])  # it names the cell
        return None
    largest = values.max(initial=0)
    scale = perfect or (100 if reading.percentages or largest > 1 else 1)
    if (wrong := np.flatnonzero(~np.isnan(diagonal) & ~_near(diagonal, perfect))).size:
        raise PhylocahError(
            f"the similarity of {quoted([names[wrong[0]]])} to itself is {diagonal[wrong[0]]:g}, "
            f"not {scale:g}; correct that cell"
        )
    if largest > scale * (1 + 1e-9):
        both = " and ".join(quoted([names[item]]) for item in pair_at(int(values.argmax())))
        raise PhylocahError(
            f"the similarity of {both} is {largest:g}, above the {scale:g} of identical items; "
            "correct that cell, or the diagonal if these are distances"
        )
    if reading.similarity is None:
        warn(f"the diagonal is {scale:g}, so the values were read as similarities: {scale:g} - s")
    np.minimum(values, scale, out=values)
    # Rounding makes 100 - 75.8 the 24.2 that a student finds.
    with np.errstate(over="ignore"):  # what is that large is refused as a distance
        np.round(np.subtract(scale, values, out=values), 12, out=values)
    return scale


def _are_scores(reading: Reading, values: Floats) -> bool:
    """Tell values of which more may be nearer. A weight above 1 is a length, as in a graph."""
    title = reading.title.lower()
    if title == "weight":
        return bool(values.max(initial=0) <= 1)
    return title.endswith(("score", "correlation", "corrélation")) and not _DISTANT.search(title)


def _near(diagonal: Floats, perfect: int) -> NDArray[np.bool_]:
    """An estimate, such as FastANI's, leaves a genome just short of identical to itself."""
    return (diagonal >= 0.995 * perfect) & (diagonal <= (1 + 1e-6) * perfect)


def _look_like_identities(
    values: Floats,
    pair_at: Callable[[int], tuple[int, int]],
    breaks_triangle: Callable[[int, int], bool],
) -> bool:
    """Tell values that are all high on a scale of 1 or 100, or fairly so and unlike distances."""
    if not values.size or not 0.5 < (largest := values.max()) <= 100:
        return False
    scale = 100 if largest > 1 else 1
    if (least := values.min() / scale) > 0.5:
        return bool(least < 1)
    return bool(least >= 0.15 and largest > scale / 2) and breaks_triangle(
        *pair_at(int(values.argmax()))
    )


def _is_inside_out(
    values: Floats, names: Sequence[str], between: Callable[[Ints, Ints], Floats]
) -> bool:
    """Tell low identities by the four-point condition.

    Of the three ways to pair off four tips of a tree, the two largest sums are equal for distances
    and the two smallest for similarities. The upper gap is about 0.1 of the range for distances
    between sequences, 0.25 in a plane, 0.5 for noise, and 0.7 for distant proteins' identities.
    """
    # Few items may fit by chance, and an exercise's whole numbers need follow no tree.
    if len(names) < 6 or (len(names) < 8 and not (values % 1).any()):
        return False
    largest = values.max()
    if largest > 100 or values.min() < _LEAST_IDENTITY * (100 if largest > 1 else 1):
        return False
    items = np.array(name_order(names))[:: ceil(len(names) / _ITEMS_TRIED)]
    a, b, c, d = np.array(list(combinations(items, 4))).T
    pairings = ((a, b, c, d), (a, c, b, d), (a, d, b, c))
    sums = np.sort([between(w, x) + between(y, z) for w, x, y, z in pairings], axis=0)
    low, middle, high = sums.round(9).sum(axis=1)
    return bool(high - middle > 0.6 * (high - low))


def _doubt(reason: str) -> PhylocahError:
    return PhylocahError(
        f"{reason}, so the values could be similarities or distances; "
        "say which with --similarity or --no-similarity"
    )
