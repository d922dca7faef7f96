"""MEGA's .meg format, which holds aligned sequences, interleaved or not, or distances."""

import re

from phylocah.errors import PhylocahError
from phylocah.io.sequences.headers import Name
from phylocah.io.sequences.letters import bare, check_size, fill_dots
from phylocah.seq.encoding import Record

# A command whose ";" was forgotten ends at the next command or name, so that it hides no sequence.
_COMMAND = r"!(?:[^;\n]|\n(?![ \t]*[#!]))*+;?"
_NO_DATA = re.compile(
    rf"(?m)(^[ \t]*{_COMMAND})"
    r"|\[(?:[^\[\]]|\[[^\[\]]*+\])*+\]"  # a comment, with maybe others in it
    r'|"[^"\n]*+"'  # a comment of MEGA 1
    r"|_?\{[^{}\n]*+\}"  # the group after a name
)


def split_mega(text: str) -> tuple[dict[str, str], list[str]]:
    """Return what !Format says, and the text after each "#", with every line in its place."""
    commands = (command.strip() for command in _NO_DATA.findall(text))
    formats = " ".join(command for command in commands if command.lower().startswith("!format"))
    settings = {key.lower(): value for key, value in re.findall(r"\b(\w+) *= *([^\s;]+)", formats)}
    data = _NO_DATA.sub(lambda found: "\n" * found[0].count("\n") or " ", text)
    # The first "#" is that of "#mega". MEGA 1 has a title in free text after it.
    return settings, re.split(r"(?m)^[ \t]*#", data)[2:]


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
