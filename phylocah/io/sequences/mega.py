"""Aligned sequences in MEGA's .meg format, interleaved or not."""

import re

from phylocah.errors import PhylocahError, counted, quoted
from phylocah.io.sequences.headers import Name
from phylocah.io.sequences.letters import bare, filled_in
from phylocah.seq.encoding import Record

# A command whose ";" was forgotten ends at the next command or name, so that it hides no sequence.
_COMMAND = r"!(?:[^;\n]|\n(?![ \t]*[#!]))*+;?"
_NO_DATA = re.compile(
    rf"(?m)(^[ \t]*{_COMMAND})"
    r"|\[(?:[^\[\]]|\[[^\[\]]*+\])*+\]"  # a comment, with maybe others in it
    r'|"[^"\n]*+"'  # a comment of MEGA 1
    r"|_?\{[^{}\n]*+\}"  # the group after a name
)


def holds_distances(text: str) -> bool:
    settings, rows = _settings_and_rows(text)
    if "datatype" in settings:
        return settings["datatype"].lower().startswith("dist")
    return len(rows) > 1 and not rows[0][1]  # all the names come before the numbers


def read_mega(text: str) -> list[Record]:
    if holds_distances(text):
        raise PhylocahError("this MEGA file holds distances, not sequences; give it alone")
    settings, rows = _settings_and_rows(text)
    parts: dict[str, list[str]] = {}
    for name, letters in rows:
        parts.setdefault(name, []).append(letters)
    same = settings.get("identical") or settings.get("matchchar", "")
    marks = {same: ".", settings.get("indel", "-"): "-", settings.get("missing", "?"): "?"}
    table = {ord(mark[0]): meaning for mark, meaning in marks.items() if mark}
    records: list[Record] = [(Name(name), "".join(parts[name]).translate(table)) for name in parts]
    _check_size(records, settings)
    return [filled_in(record, records[0]) for record in records] if same else records


def _settings_and_rows(text: str) -> tuple[dict[str, str], list[Record]]:
    """Return what !Format says, and each name with the letters that follow it."""
    commands = (command.strip() for command in _NO_DATA.findall(text))
    formats = " ".join(command for command in commands if command.lower().startswith("!format"))
    settings = {key.lower(): value for key, value in re.findall(r"\b(\w+) *= *([^\s;]+)", formats)}
    # The first "#" is that of "#mega". MEGA 1 has a title in free text after it.
    parts = re.split(r"(?m)^[ \t]*#(\S*)", _NO_DATA.sub(" ", text))[3:]
    return settings, list(zip(parts[::2], map(bare, parts[1::2]), strict=True))


def _check_size(records: list[Record], settings: dict[str, str]) -> None:
    count = settings.get("nseqs") or settings.get("ntaxa", "")
    if count.isdecimal() and int(count) != len(records):
        raise PhylocahError(
            f"this MEGA file announces {counted(int(count), 'sequence')} and has "
            f"{len(records):,} different names; see whether it was cut short, or correct !Format"
        )
    announced = settings.get("nsites", "")
    for name, letters in records:
        sites = int(announced) if announced.isdecimal() else len(records[0][1])
        if len(letters) != sites:
            model = "!Format says" if announced.isdecimal() else f"{quoted([records[0][0]])} has"
            raise PhylocahError(
                f"{quoted([name])} has {counted(len(letters), 'site')} but {model} {sites:,}; a "
                "MEGA file is aligned, and its names differ and have no spaces: correct it, or "
                "export it as FASTA"
            )
