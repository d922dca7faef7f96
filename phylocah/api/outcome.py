"""What a job hands back, before anything is written."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Generic, TypeVar

from phylocah.api.request.request import Request
from phylocah.io.outputs import PathLike
from phylocah.messages import Message

if TYPE_CHECKING:
    from phylocah.cah.results.dendrogram import Dendrogram
    from phylocah.cah.results.tree import Tree

Result = TypeVar("Result", covariant=True)
# What to write to some files in place of the result. None is a file that was not asked for.
Contents = dict[PathLike | None, Callable[[], object]]


@dataclass(frozen=True)
class Outcome(Generic[Result]):
    result: Result
    request: Request  # with its metadata read
    summarise: Callable[[], str]
    contents: Contents = field(default_factory=dict)
    report: Sequence[str] = ()  # lines that are part of the result, such as what changed
    order: "Tree | Dendrogram | None" = None  # of a matrix's rows
    read_as: str = ""  # how the input was read, if it was a table
    advise: Callable[[], Message | None] = lambda: None  # on a better way to do the job
