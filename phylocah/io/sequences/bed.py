"""BED: on each line a sequence's name, a start counted from 0, and an end that is left out."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from phylocah.errors import PhylocahError, quoted
from phylocah.io.outputs import PathLike
from phylocah.io.text import opened
from phylocah.seq.masks import Mask

_NOT_A_RANGE = re.compile(r"(?i)#|(?:track|browser)\s|.*start.*(?:end|stop)(?!.*\d)")
_RANGE = re.compile(r"(.+?)[\s,;]+(\d{1,18})[\s,;]+(\d{1,18})(?:[\s,;]|$)")
_NUMBER = re.compile(r"(?:^|[\s,;:])-?\d")
_LONGEST_LINE = 1000  # what follows is comment


def read_bed(path: PathLike) -> Mask:
    ranges: list[tuple[int, int]] = []
    names: set[str] = set()
    with _as_mask(), opened(path) as source:
        for number, whole in enumerate(source.lines, 1):
            line = whole[:_LONGEST_LINE].replace('"', "").strip()
            found = _range_in(line)
            if not line.strip(",;") or line[0] == "#" or (not found and _NOT_A_RANGE.match(line)):
                continue
            if not found and not ranges and not _NUMBER.search(line):
                continue  # a title or headings, since it has no number to lose
            if not found:
                raise PhylocahError(
                    f"line {number:,}, {quoted([line])}, is not BED; give a sequence's name, a "
                    "start and an end, such as 'genome 99 100' for site 100"
                )
            start, end = int(found[2]), int(found[3])
            if start >= end:
                raise PhylocahError(
                    f"line {number:,} goes from {start:,} to {end:,}, which holds no site; BED "
                    "counts starts from 0, so site 100 is '99 100'"
                )
            names.add(found[1])
            ranges.append((start, end))
        if not ranges:
            raise PhylocahError("it lists no site; add some, or leave out --mask")
        if len(names) > 1:
            raise PhylocahError(
                f"it has sites of several sequences, {quoted(sorted(names))}; keep the lines of one"
            )
        return Mask(source.label, names.pop(), tuple(ranges))


@contextmanager
def _as_mask() -> Iterator[None]:
    """Problematic sites are often published as VCF, whose usual advice is meant for samples."""
    try:
        yield
    except PhylocahError as error:
        found, is_vcf, _ = str(error).partition("(VCF)")
        if not is_vcf:
            raise
        raise PhylocahError(
            f"{found}{is_vcf}, and --mask takes BED; for each site to leave out, write a line "
            "with its CHROM, POS - 1 and POS, such as 'genome 99 100' for site 100"
        ) from None


def _range_in(line: str) -> re.Match[str] | None:
    """Between tabs, a name may itself end in a number."""
    return re.match(r"([^\t]+?) *\t *(\d{1,18}) *\t *(\d{1,18})(?:\s|$)", line) or _RANGE.match(
        line
    )
