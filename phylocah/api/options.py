"""The keyword options that several public functions share. Help texts read this: keep it light."""

import locale
import os
from collections.abc import Iterable
from typing import Any, TypedDict

from phylocah.errors import PhylocahError

NOT_MEASURING = ("only", "exclude", "metadata", "threads", "max_memory", "executor")
DEFAULT_MAX_MISSING = 0.5
DEFAULT_SEED = 1

# Names, a file of names, or COLUMN=VALUE; or several of those.
Chosen = str | os.PathLike[str] | Iterable[str] | None


class Options(TypedDict, total=False):
    """How distances are measured, and with what means. None is the same as leaving one out."""

    # Sequences
    model: str | None  # "jc69", or "snp" on an alignment of variable sites only
    gamma: float | None  # the shape of the rates across sites
    gaps: str | None  # "pairwise" or "complete" deletion
    min_coverage: float | None  # keep the sites where this share of the sequences has a letter
    min_overlap: int | None  # the sites that a pair must share to have a distance
    undefined: str | None  # "error", "drop" or "cap"
    # Points and words
    metric: str | None
    standardize: bool | None
    weights: Any  # of points: a feature's name, "1/n", or a number for each
    # Which items
    only: Chosen
    exclude: Chosen
    metadata: Any  # a file's path, a DataFrame, or what `read_metadata` returns
    # Means
    threads: int | None  # all the cores
    max_memory: float | None  # in bytes; a larger matrix goes to disk
    executor: Any  # a concurrent.futures executor, a Dask client or a Dask scheduler's address


def check_share(share: float, title: str = "the most that may be missing") -> None:
    if not 0 <= share <= 1:
        raise PhylocahError(f"{title} is a share from 0 to 1, not {share}")


def check_keywords(given: Any, known: Any) -> None:
    """Refuse a misspelt keyword, as Python does for ordinary parameters."""
    if unknown := given.keys() - (names := known.__annotations__).keys():
        raise TypeError(f"unexpected keyword {min(unknown)!r}; known: {', '.join(names)}")


def locale_language() -> str:
    """Return "fr" where the user's locale is French, else "en"."""
    # The variables count even where that locale is not installed.
    settings = (os.environ.get(name) for name in ("LC_ALL", "LC_MESSAGES", "LANGUAGE", "LANG"))
    setting = next(filter(None, settings), None) or locale.getlocale()[0] or ""
    return "fr" if setting.lower().startswith("fr") else "en"
