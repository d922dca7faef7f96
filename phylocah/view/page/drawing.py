"""A tree and its heat map as arrays for the page's scripts."""

from base64 import b64encode
from collections.abc import Mapping
from typing import Any

import numpy as np

from phylocah.cah.results.supports import UNKNOWN, number_texts
from phylocah.cah.results.tree import Tree
from phylocah.cah.ties import TOLERANCE
from phylocah.runtime.arrays import Floats, Ints
from phylocah.view.page.mutations import pack_mutations
from phylocah.view.page.report import Drawing, Report
from phylocah.view.style.captions import Captions, make_printable
from phylocah.view.tree.drawable import is_ultrametric, ladderize, make_drawable
from phylocah.view.tree.heat_map import choose_key_top, measure_rows
from phylocah.view.tree.support_texts import pick_clade_names, write_supports

HEAT_BINS = 240
_SUPPORT_TITLES = {"bootstrap": "Bootstrap support", "transfer": "Transfer support"}


def pack_drawing(drawing: Drawing, report: Report) -> dict[str, Any]:
    """Return the nodes in preorder, so that a clade is a run and a forward loop is top-down.

    `x` is the distance from the root or, if the tips line up, minus the height or the level.
    """
    tree, dendrogram, look = make_drawable(drawing.tree), drawing.dendrogram, report.look
    starts = ladderize(tree) if look.ladderize else tree.starts
    leaves = np.argsort(starts[: len(tree)])
    order = np.lexsort((-np.arange(len(tree.parent)), starts))
    place = np.append(np.argsort(order), -1)
    origin = "midpoint" if drawing.unrooted and tree.rooted else "root"
    x, title, inversions = tree.depths, f"Distance from the {origin}", {}
    if dendrogram:
        reached = np.maximum.accumulate(dendrogram.levels)
        x, title = -np.concatenate([np.zeros(len(tree)), reached]), "Merge level"
        lower = np.flatnonzero(dendrogram.levels < reached * (1 - TOLERANCE))
        inversions = {int(place[len(tree) + k]): dendrogram.levels[k] for k in lower}
    elif is_ultrametric(tree):
        x, title = np.where(np.arange(len(x)) < len(tree), 0, np.minimum(x - x[0], 0)), "Height"

    def renumber(texts: Mapping[int, str]) -> dict[int, str]:
        return {int(place[node]): make_printable(text) for node, text in texts.items()}

    return {
        "parent": place[tree.parent[order]].tolist(),
        "samples": [report.samples[tree.names[leaf]] for leaf in leaves],
        "x": round_off(x[order]),
        "levels": dendrogram is not None,
        "origin": origin,
        "unrooted": drawing.unrooted,
        "aligned": not x[: len(tree)].any(),
        "inversions": inversions,
        "support": renumber(write_supports(tree, look.min_support)),
        "supportKinds": [
            {
                "title": _SUPPORT_TITLES.get(each.kind) or each.kind.replace(UNKNOWN, "Support"),
                "unit": "%" if each.out_of == 100 else "",
                "values": number_texts(each.values[order].round(2 if each.out_of == 100 else 4)),
            }
            for each in tree.supports
        ],
        "clades": renumber(tree.clade_names),
        "drawnClades": renumber(pick_clade_names(tree)),
        "unlinked": place[len(tree) + dendrogram.measured : -1].tolist() if dendrogram else [],
        "withoutKinship": place[np.flatnonzero(tree.without_kinship)].tolist(),
        "summary": drawing.summary,
        "axis": drawing.tree.has_lengths and Captions().with_unit(title, look.unit or tree.unit),
        "newick": drawing.newick,
        "heat": _pack_heat_map(tree, leaves),
        "mutations": pack_mutations(tree, place, leaves),
    }


def round_off(values: Floats, digits: int = 7) -> list[float]:
    """Return numbers that are only shown, with no more digits than that needs."""
    return [float(f"{value:.{digits}g}") or 0 for value in values.tolist()]


def _pack_heat_map(tree: Tree, leaves: Ints) -> dict[str, Any] | None:
    if tree.pairs is None or tree.pairs.only_near or len(tree) < 2:
        return None
    bins = min(len(tree), HEAT_BINS)
    bounds = np.arange(bins + 1) * len(tree) // bins
    means = measure_rows(tree.pairs, np.split(leaves, bounds[1:-1]))
    top = choose_key_top(means)
    return {
        "bounds": bounds.tolist(),
        "top": top,
        "key": ("≥ " if (means > top).any() else "") + Captions().number(top, 5),
        "shares": b64encode((means / top).astype("<f4").tobytes()).decode(),
    }
