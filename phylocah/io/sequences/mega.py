"""Aligned sequences in MEGA's .meg format, interleaved or not."""

import re

from phylocah.errors import PhylocahError
from phylocah.io.mega_parts import split_mega
from phylocah.io.sequences.headers import Name
from phylocah.io.sequences.letters import bare, check_size, fill_dots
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
        rows.setdefault(name, []).extend(map(bare, letters))
    same = settings.get("identical") or settings.get("matchchar", "")
    marks = {same: ".", settings.get("indel", "-"): "-", settings.get("missing", "?"): "?"}
    table = {ord(mark[0]): meaning for mark, meaning in marks.items() if mark}
    records: list[Record] = [(Name(name), "".join(rows[name]).translate(table)) for name in rows]
    count = settings.get("nseqs") or settings.get("ntaxa", "")
    check_size("MEGA", records, count, settings.get("nsites", ""))
    return [fill_dots(record, records[0]) for record in records] if same else records
