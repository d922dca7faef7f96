"""Masks: BED, whose starts count from 0 and whose ends are left out, or a list of sites."""

import re
from itertools import takewhile

from phylocah.errors import PhylocahError, located, warn
from phylocah.io.outputs import PathLike
from phylocah.io.text import open_text
from phylocah.seq.masks import Mask

_COMMENT = re.compile(r"(?i)#|(?:track|browser)\s|[,;]*$")
_BED_TITLES = re.compile(r"(?i)chr\w*\s+(?:chrom)?start\s+(?:chrom)?end\b")
# Between tabs, a name may itself end in a number.
_RANGE = re.compile(
    r"([^\t]+?(?= *\t *\d+ *\t *\d)|[^\t,;]+?)[\s,;]+(\d{1,18})[\s,;]+(\d{1,18})(?:[\s,;]|$)"
)
_SITES = re.compile(r"(\d{1,18})(?: *(?:-|\.\.) *(\d{1,18}))?[,;]*")
_NUMBER = re.compile(r"(?:^|[\s,;:])-?\d")
_LONGEST_LINE = 1000  # what follows is comment


def read_bed(path: PathLike) -> Mask | None:
    """Return the mask that a file holds, or None if it lists no site."""
    label, lines = _read_lines(path)
    titles = [text for _, text in takewhile(lambda line: not _NUMBER.search(line[1]), lines)]
    rows = lines[len(titles) :]
    is_titled_otherwise = bool(titles) and not _BED_TITLES.match(titles[-1])
    if not rows and not is_titled_otherwise:
        warn("files.mask-empty", path=label)
        return None
    with located(label):
        is_list = all(_SITES.fullmatch(text) for _, text in rows[:1])
        is_table = is_titled_otherwise or re.match(r"[^\t]*?[,;] *\d", rows[0][1])
        if rows and not is_list and is_table and not re.search(r"(?i)\.bed(?:\.\w+)?$", label):
            raise PhylocahError("files.mask-unclear")
        found = [_read_range(number, text, is_list) for number, text in rows or lines]
        if len(names := {name for name, _ in found}) > 1:
            raise PhylocahError("files.mask-several", names=sorted(names))
    return Mask(label, names.pop(), tuple(sites for _, sites in found))


def _read_lines(path: PathLike) -> tuple[str, list[tuple[int, str]]]:
    try:
        with open_text(path) as source:
            texts = (line[:_LONGEST_LINE].replace('"', "").strip() for line in source.lines)
            return source.label, [
                line for line in enumerate(texts, 1) if not _COMMENT.match(line[1])
            ]
    except PhylocahError as error:
        if error.code == "files.empty":
            return error.place, []
        if error.code == "files.vcf":  # its usual advice is meant for samples
            with located(error.place):
                raise PhylocahError("files.mask-vcf") from None
        raise


def _read_range(number: int, text: str, is_list: bool) -> tuple[str, tuple[int, int]]:
    if is_list and (found := _SITES.fullmatch(text)):
        name, start, end = "columns", int(found[1]) - 1, int(found[2] or found[1])
    elif not is_list and (found := _RANGE.match(text)):
        name, start, end = found[1], int(found[2]), int(found[3])
    else:
        raise PhylocahError("files.mask-line", line=number, text=text)
    if not 0 <= start < end:
        raise PhylocahError("files.mask-no-site", line=number, text=text)
    return name, (start, end)
