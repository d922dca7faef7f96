"""Plain names, for programs that cannot read quotes."""

import re
from collections import Counter
from collections.abc import Sequence

from phylocah.cah.items.names import MAX_NAME_LENGTH, name_order

_UNSAFE = re.compile(r"[^A-Za-z0-9_.-]+")
_NUMBER_ROOM = 10


def make_safe_names(names: Sequence[str]) -> list[str]:
    """Return for each name one made of ASCII letters, digits, `_`, `.` and `-`.

    They differ even when case is ignored, as NEXUS requires: a clash adds _2, _3... in the order
    of names, and a name that was already plain has the first claim to itself.
    """
    plain = [_simplify(name) for name in names]
    reserved = {name.lower() for name in plain}
    claims = Counter[str]()
    safe = plain.copy()
    for item in sorted(name_order(names).tolist(), key=lambda item: plain[item] != names[item]):
        key = plain[item].lower()
        claims[key] += 1
        if claims[key] > 1:
            while f"{key}_{claims[key]}" in reserved:
                claims[key] += 1
            safe[item] += f"_{claims[key]}"
    return safe


def _simplify(name: str) -> str:
    from anyascii import anyascii

    if _UNSAFE.search(name):
        name = _UNSAFE.sub("_", anyascii(name)).strip("_")
    # A leading dash reads as an option on a command line, and as a formula in a spreadsheet.
    return name.lstrip("-")[: MAX_NAME_LENGTH - _NUMBER_ROOM] or "item"
