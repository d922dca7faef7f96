"""What a row of the benchmark is made of."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).parent
PROGRAM = Path(sys.executable).with_name("phylocah")


@dataclass(frozen=True)
class Workload:
    """A simulated alignment, written when a row first needs it."""

    kind: str
    count: int
    then: Path | None = None  # a script that makes the input of it: SCRIPT SIMULATED OUTPUT SEED


Command = list[str | int | Path | Workload]


@dataclass
class Row:
    title: str
    ours: Command
    peer_name: str = ""
    peer: Command | None = None
    target: str = ""
    has_earlier: bool = False  # the first release can do it


def side_in(script: str) -> Callable[..., Command]:
    return lambda *arguments: [sys.executable, HERE / script, *arguments]


def verb(*arguments: str | int | Path | Workload) -> Command:
    return [PROGRAM, *arguments]
