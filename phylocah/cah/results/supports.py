"""The supports of a tree's branches. A tree may have several, such as SH-aLRT and bootstrap."""

import re
from collections.abc import Iterable, Mapping, Sequence
from math import nan
from typing import NamedTuple

import numpy as np

from phylocah.runtime.arrays import Floats

UNKNOWN = "unknown"  # phyloXML's word, for a file that does not say what its supports are

# IQ-TREE leaves a part empty where it did not run that test. Larger numbers are years or ranks.
_PART = r"(?:(?:1000|-?[0-9]{1,3})(?:\.[0-9]++)?(?:[eE]-[0-9]++)?)?"
_PARTS = re.compile(rf"(?=.*[0-9]){_PART}(?:/{_PART})++")


class Support(NamedTuple):
    kind: str  # such as "bootstrap", "transfer", "probability" or "SH-aLRT"
    values: Floats  # for the branch above each node; NaN for none
    out_of: int = 100  # 1 for fractions, and 0 for numbers that cannot be a share

    @property
    def is_named(self) -> bool:
        return not self.kind.startswith(UNKNOWN)


def infer_scale(kind: str, values: Floats) -> Support:
    """Return numbers that came with no scale. It is settled once, since pruning drops some."""
    known = values[~np.isnan(values)]
    if (known < 0).any() or (known > 100).any():
        return Support(kind, values, 0)
    return Support(kind, values, 1 if 0 < known.max(initial=0) <= 1 else 100)


def read_parts(label: str) -> list[float]:
    """Return the parts of a label such as "95/100", with NaN for an empty one; none for a name."""
    return [float(part or nan) for part in label.split("/")] if _PARTS.fullmatch(label) else []


def join_parts(texts: Iterable[str]) -> str:
    """Parts are counted from the last, so those missing at the start need no mark."""
    return "/".join(texts).lstrip("/")


def gather_parts(parts: Mapping[int, Sequence[float]], nodes: int) -> list[Support]:
    """Return a support for each place in these nodes' lists, which line up at their ends."""
    table = np.full((max(map(len, parts.values()), default=0), nodes), nan)
    for node, values in parts.items():
        table[len(table) - len(values) :, node] = values
    rows = [row for row in table if not np.isnan(row).all()]
    kinds = [f"{UNKNOWN} {k + 1}" for k in range(len(rows))] if len(rows) > 1 else [UNKNOWN]
    return list(map(infer_scale, kinds, rows))


def number_texts(numbers: Floats) -> list[str]:
    """Return lengths or supports as every tree format writes them, with "" for a missing one."""
    texts = ("%.12g " * len(numbers) % tuple(numbers.tolist())).replace("nan", "")
    return texts.split(" ")[:-1]


def rank_branches(supports: Sequence[Support], nodes: int) -> list[int]:
    """Return each branch's rank from the least supported; the last support counts first."""
    keys = [np.nan_to_num(support.values, nan=-np.inf) for support in supports]
    return list(np.argsort(np.lexsort([np.arange(nodes), *keys])).tolist())
