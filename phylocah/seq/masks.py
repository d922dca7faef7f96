"""The columns to leave out of an alignment: ranges that the user distrusts, and its ends."""

from dataclasses import dataclass

import numpy as np

from phylocah.errors import PhylocahError, quoted
from phylocah.runtime.arrays import Bools, Ints


@dataclass(frozen=True)
class Mask:
    label: str  # its name in messages
    sequence: str  # along which it counts
    ranges: tuple[tuple[int, int], ...]  # from 0, without their ends

    def columns(self, width: int, row: str | None = None) -> Bools:
        """Mark the masked columns. Sites are the letters of `row` if given, else the columns."""
        places = np.arange(width) if row is None else _letters_in(row)
        last = max(end for _, end in self.ranges)
        if last > len(places):
            holder = "the alignment" if row is None else quoted([self.sequence])
            raise PhylocahError(
                f"{self.label} masks site {last:,}, but {holder} has {len(places):,}; "
                "give a mask that is numbered as these sequences are"
            )
        masked = np.zeros(width, dtype=bool)
        for start, end in self.ranges:
            masked[places[start] : places[end - 1] + 1] = True  # with what is inserted inside
        return masked


def ends(width: int, trimmed: int, body: Ints) -> Bools:
    """Mark the first and last `trimmed` of the columns in `body`, and all that lies outside."""
    if 2 * trimmed >= len(body):
        raise PhylocahError(
            f"--trim-ends {trimmed} leaves none of the {len(body):,} sites; give a smaller number"
        )
    masked = np.ones(width, dtype=bool)
    masked[body[trimmed] : body[-1 - trimmed] + 1] = False
    return masked


def _letters_in(row: str) -> Ints:
    return np.flatnonzero(np.frombuffer(row.encode(), dtype=np.uint8) != ord("-"))
