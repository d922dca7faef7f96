"""Aligned sequences in MEGA's .meg format, interleaved or not."""

import re

from phylocah.errors import PhylocahError
from phylocah.io.mega_parts import split_mega
from phylocah.io.sequences.headers import Name
from phylocah.io.sequences.letters import check_size, strip_layout, translate_marks
from phylocah.seq.encoding import Record


def holds_distances(text: str) -> bool:
    settings, parts = split_mega(text)
    if "datatype" in settings:
        return settings["datatype"].lower().startswith("dist")
    return len(parts) > 1 and len(parts[0].split()) == 1  # all the names come before the numbers


def read_mega(text: str) -> list[Record]:
    if holds_distances(text):
        raise PhylocahError("sequences.holds-distances", format="MEGA")
    settings, parts = split_mega(text)
    rows: dict[str, list[str]] = {}
    for name, *letters in (re.split(r"\s", part, maxsplit=1) for part in parts):
        rows.setdefault(name, []).extend(map(strip_layout, letters))
    records: list[Record] = [(Name(name), "".join(letters)) for name, letters in rows.items()]
    count = settings.get("nseqs") or settings.get("ntaxa", "")
    check_size("MEGA", records, count, settings.get("nsites", ""))
    same = settings.get("identical") or settings.get("matchchar", "")
    return translate_marks(records, same, settings.get("indel", ""), settings.get("missing", ""))
