"""What a picture or a page writes at a fork, and what its key says of that."""

import re
from collections import Counter
from math import ceil

import numpy as np

from phylocah.cah.results.supports import Support, join_parts, number_texts
from phylocah.cah.results.tree import Tree
from phylocah.cah.ties import TOLERANCE
from phylocah.errors import PhylocahError
from phylocah.runtime.arrays import Bools, Floats
from phylocah.view.style.captions import Captions, make_printable

MinSupport = float | str  # in percent: 70, or "80/95" for supports in two parts

_NUMBER = r"\s*(?:[0-9]+\.?[0-9]*|\.[0-9]+)\s*"


def read_thresholds(least: MinSupport | None, option: str = "min_support") -> list[float]:
    text = str(least or 0).replace("%", "").replace(",", ".")
    if not re.fullmatch(rf"{_NUMBER}(?:/{_NUMBER})*", text) or (
        "/" not in text and 0 < float(text) <= 1
    ):
        raise PhylocahError("view.min-support-form", option=option, given=str(least))
    return [float(part) for part in text.split("/")]


def write_supports(tree: Tree, least: MinSupport) -> dict[int, str]:
    """Return the text of each node whose supports all reach their thresholds."""
    shown = np.ones(len(tree.parent), dtype=bool)
    for support, threshold in zip(tree.supports, _fit_thresholds(tree, least), strict=True):
        if threshold:
            shown &= _reaches(support, threshold)
    nodes, steps = np.flatnonzero(shown), 100 if len(tree.supports) == 1 else 1000
    columns = [number_texts(_round_down(each, steps)[nodes]) for each in tree.supports]
    texts = zip(nodes.tolist(), map(join_parts, zip(*columns, strict=True)), strict=False)
    return {node: text for node, text in texts if text and node >= len(tree)}


def find_weak_nodes(tree: Tree, least: MinSupport) -> set[int]:
    """Return those with a support under its threshold. Having none is not being weak."""
    weak = np.zeros(len(tree.parent), dtype=bool)
    thresholds = _fit_thresholds(tree, least, "collapse_below")
    for support, threshold in zip(tree.supports, thresholds, strict=True):
        if threshold:
            weak |= ~_reaches(support, threshold, "collapse_below") & ~np.isnan(support.values)
    return set(np.flatnonzero(weak).tolist())


def describe_supports(tree: Tree, least: MinSupport, say: Captions) -> str:
    """Return "SH-aLRT (%) / bootstrap (%), from 80/95", or as much of that as is known."""
    scales = {100: " (%)", 1: "", 0: say(" (not a percentage)")}
    titles = [_name_support(each, say) + scales[each.out_of] for each in tree.supports]
    if len(titles) > 1 and not any(each.is_named for each in tree.supports):
        titles = [say("supports, as the tree's file gives them")]
    thresholds = _fit_thresholds(tree, least)
    limit = say(", from {}", "/".join(map(say.number, thresholds))) if any(thresholds) else ""
    return " / ".join(titles) + limit


def pick_clade_names(tree: Tree) -> dict[int, str]:
    """Return the names to draw: not those that only number the nodes, as NODE_0000012 does."""
    stems = {node: name.rstrip("0123456789") for node, name in tree.clade_names.items()}
    counts, inner = Counter(stems.values()), len(tree.parent) - len(tree)
    return {
        node: make_printable(name)
        for node, name in tree.clade_names.items()
        if stems[node] == name or counts[stems[node]] <= max(2, inner / 2)
    }


def _name_support(support: Support, say: Captions) -> str:
    usual = {"bootstrap": "bootstrap support", "transfer": "transfer support"}
    kind = usual.get(support.kind, support.kind) if support.is_named else "support of a branch"
    return say.unit(kind)


def _fit_thresholds(tree: Tree, least: MinSupport, option: str = "min_support") -> list[float]:
    """Return one for each support. A lone one is for the last of two, as IQ-TREE's bootstrap is."""
    given, count = read_thresholds(least, option), len(tree.supports)
    if not count or not any(given):
        return [0] * count
    if len(given) == count or (len(given), count) == (1, 2):
        return [0] * (count - len(given)) + given
    ways = {
        way: "/".join(f"{given[-1] * (k == place):g}" for k in range(count))
        for way, place in (("first", 0), ("second", 1), ("last", count - 1))
    }
    raise PhylocahError(
        "view.min-support-parts",
        count > 1 and "view.by-first-part",
        count > 2 and "view.by-second-part",
        "view.by-last-part",
        option=option,
        given=len(given),
        count=count,
        example=max(tree.support_texts, key=lambda text: text.count("/")),
        **ways,
    )


def _reaches(support: Support, threshold: float, option: str = "min_support") -> Bools:
    """A threshold is in percent, unless it can only be on the scale of the file's own numbers."""
    if support.out_of and threshold > 100:
        raise PhylocahError("view.min-support-form", option=option, given=f"{threshold:g}")
    if not support.out_of and threshold <= 100 < (most := np.nanmax(support.values, initial=0)):
        raise PhylocahError(
            "view.supports-not-percent",
            option=option,
            most=most,
            count=max(101, ceil(most * threshold / 100)),
        )
    if support.out_of == 1 and threshold > 1:
        threshold /= 100
    return support.values >= threshold - TOLERANCE


def _round_down(support: Support, steps: int) -> Floats:
    """Down, so that a branch that some replicates lack never reads 100."""
    if not support.out_of:
        return support.values
    return np.floor(support.values * (steps / support.out_of) + TOLERANCE) * support.out_of / steps
