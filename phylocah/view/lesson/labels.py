"""Short labels for long names, which keep the part where a name differs from the others."""

import re
from collections import Counter
from collections.abc import Sequence
from os.path import commonprefix

from phylocah.view.style.captions import make_printable

_LONGEST, _START, _REST = 26, 8, 13
_LONGEST_TEXT = 40
_LAST_WORD = re.compile(r"[^\W_]{0,6}$")


def clip(text: str) -> str:
    """Return a word or a feature's title, short enough for a cell."""
    return make_printable(text if len(text) <= _LONGEST_TEXT else text[: _LONGEST_TEXT - 1] + "…")


def shorten_names(names: Sequence[str], ranks: Sequence[int]) -> dict[str, str]:
    """Return a label for each name that cannot be shown whole. Its rank tells equal ones apart."""
    ordered, labels = ["", *sorted(names), ""], {}
    for before, name, after in zip(ordered, ordered[1:], ordered[2:], strict=False):
        if len(name) > _LONGEST or make_printable(name) != name:
            shared = max(len(commonprefix([name, other])) for other in (before, after))  # noqa: RUF071
            labels[name] = _shorten(make_printable(name), shared)
    uses = Counter(labels.get(name, name) for name in names)
    return {
        name: labels[name] + (f"#{rank + 1}" if uses[labels[name]] > 1 else "")
        for name, rank in zip(names, ranks, strict=False)
        if name in labels
    }


def _shorten(name: str, shared: int) -> str:
    """Return the start of a name, and what follows the `shared` letters that another has too."""
    if len(name) <= _LONGEST:
        return name
    if shared < _START + _REST:
        return name[: _START + _REST + 1].rstrip() + "…"
    start = min(len(_LAST_WORD.sub("", name[:shared])), len(name) - _REST)
    more = "…" if start + _REST < len(name) else ""
    return f"{name[:_START].rstrip()}…{name[start : start + _REST].strip()}{more}"
