"""Leave out of an alignment the ranges that the user distrusts, and its ends."""

import re
from dataclasses import dataclass, replace
from pathlib import PurePath

import numpy as np

from phylocah.cah.items.history import Step
from phylocah.errors import PhylocahError, counted
from phylocah.runtime.arrays import Bools, Ints
from phylocah.seq.align.plan import Aligned
from phylocah.seq.encoding import Record
from phylocah.seq.sequences import Sequences

_VERSION = re.compile(r"\.\d+$")
_COLUMNS = "columns"  # in place of a sequence's name


@dataclass(frozen=True)
class Mask:
    label: str  # its name in messages
    sequence: str  # along which it counts
    ranges: tuple[tuple[int, int], ...]  # from 0, without their ends

    @property
    def last(self) -> int:
        return max(end for _, end in self.ranges)

    def names(self, header: str) -> bool:
        spellings = (header, *header.split(maxsplit=1)[:1])
        return _VERSION.sub("", self.sequence) in [_VERSION.sub("", one) for one in spellings]


class Masking:
    """A mask counts along the reference, else along the record that it names, else by columns."""

    def __init__(
        self,
        mask: Mask | None,
        trim_ends: int,
        reference: Record | None,
        named: Record | None,
        as_they_stand: bool,
    ) -> None:
        self._mask, self._trim_ends, self._reference = mask, trim_ends, reference
        self._named, self._as_they_stand = named, as_they_stand
        if mask and reference:
            _find_columns(mask, np.arange(len(reference[1])), reference[0])

    def check_before_aligning(self) -> None:
        """Refuse a mask whose numbers can mean nothing: no one knows columns not yet made."""
        if self._mask and not (self._reference or self._named):
            raise self._refuse_stranger()

    def apply(self, aligned: Aligned) -> Sequences:
        sequences = replace(aligned.sequences, columns=aligned.sites)
        if not self._mask and not self._trim_ends:
            return sequences
        sites = np.arange(sequences.sites) if aligned.sites is None else aligned.sites
        body = sites if aligned.body is None else aligned.body
        masked, parts = np.zeros(sites[-1] + 1, dtype=bool), []
        if self._mask:
            self._mark_ranges(self._mask, aligned, masked)
            parts.append(f"those listed in {PurePath(self._mask.label).name}")
        if trimmed := self._trim_ends:
            if 2 * trimmed >= len(body):
                raise PhylocahError("reference.all-trimmed", trimmed=trimmed, sites=len(body))
            masked[: body[trimmed]] = masked[body[-1 - trimmed] + 1 :] = True
            parts.append(f"the first and last {trimmed:,}")
        kept = np.flatnonzero(~masked[sites])
        if len(kept) == 0:
            raise PhylocahError("reference.all-masked")
        gone = counted(len(sites) - len(kept), "site")
        step = Step(f"A mask left out {gone}: {', and '.join(parts)}")
        history = replace(sequences.history, prepared=(*sequences.history.prepared, step))
        return replace(sequences.take_sites(kept), history=history)

    def _mark_ranges(self, mask: Mask, aligned: Aligned, masked: Bools) -> None:
        columns, holder = np.arange(len(masked)), ""
        if aligned.sequences.history.prepared and not self._reference:
            columns, holder = _locate_letters(self._find_named_row(aligned)), mask.sequence
        elif not self._reference:
            if self._named:
                columns, holder = _locate_letters(self._named[1]), mask.sequence
            # A mask that ends with the last site fits, and one that goes further is refused below.
            if mask.last < len(columns) and not self._as_they_stand:
                self._refuse_unknown_start(mask)
        for first, last in _find_columns(mask, columns, holder):
            masked[first : last + 1] = True  # with what is inserted inside

    def _refuse_unknown_start(self, mask: Mask) -> None:
        """An alignment made elsewhere may have been cut, which puts every site out of count."""
        if self._named:
            raise self._ask_for_reference("reference.mask-start-lost")
        if mask.sequence.lower() != _COLUMNS:
            raise self._ask_for_reference("reference.mask-not-in-alignment")

    def _find_named_row(self, aligned: Aligned) -> str:
        """Return the named record as it was aligned here."""
        headers = aligned.sequences.names.headers
        if self._named is None or self._named[0] not in headers:
            raise self._refuse_stranger()
        row = aligned.text(headers.index(self._named[0]))
        now, given = row.replace("-", ""), self._named[1].replace("-", "")
        if any(new not in (old, "N") for new, old in zip(now, given, strict=True)):
            raise self._ask_for_reference("reference.mask-of-turned")
        return row

    def _refuse_stranger(self) -> PhylocahError:
        if self._mask and self._mask.sequence.lower() == _COLUMNS:
            return self._ask_for_reference("reference.mask-of-columns")
        return self._ask_for_reference("reference.mask-of-stranger")

    def _ask_for_reference(self, code: str) -> PhylocahError:
        assert self._mask
        return PhylocahError(code, mask=self._mask.label, name=self._mask.sequence)


def _find_columns(mask: Mask, columns: Ints, holder: str) -> list[tuple[int, int]]:
    """Return the first and last column of each range, given the column of each site."""
    if mask.last > len(columns):
        code = "reference.mask-past-sequence" if holder else "reference.mask-past-alignment"
        raise PhylocahError(code, mask=mask.label, site=mask.last, name=holder, sites=len(columns))
    return [(columns[start], columns[end - 1]) for start, end in mask.ranges]


def _locate_letters(row: str) -> Ints:
    return np.flatnonzero(np.frombuffer(row.encode(), dtype=np.uint8) != ord("-"))
