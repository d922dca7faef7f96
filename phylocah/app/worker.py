"""What a child process does: perform one command in its folder, and tell the server of it."""

import os
import signal
import tempfile
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path
from typing import NamedTuple

from phylocah.api.request.declaring import OPTIONS
from phylocah.api.request.request import Request
from phylocah.app.jobs import Settings, list_values
from phylocah.errors import PhylocahError, PhylocahWarning
from phylocah.messages import Message
from phylocah.messages.language import speaking
from phylocah.runtime import progress
from phylocah.runtime.failures import explain_failure

# How the readers of data say that they were given a tree.
_IS_A_TREE = ("tables.newick", "files.phyloxml", "sequences.nexus-no-data")
_NAMES_SHOWN, _LETTERS_SHOWN = 5, 60


class Command(NamedTuple):
    verb: str
    inputs: tuple[str, ...]
    options: Settings

    def spell(self) -> list[str]:
        words = ["phylocah", self.verb, *self.inputs]
        for name, value in sorted(self.options.items(), key=lambda item: item[0] == "outputs"):
            for each in list_values(value):
                words += OPTIONS[name].spell(each)
        return words


class Progress(NamedTuple):
    title: str = ""
    share: float | None = None


@dataclass(frozen=True)
class Answer:
    error: Message | None = None
    notes: Sequence[Message] = ()
    lines: Sequence[str] = ()  # the summary, and then the rest of the report
    kind: str = ""  # of input; only a reading gives this and the next
    preview: Sequence[tuple[str, int, str]] = ()  # a few names, lengths and first letters
    names: Sequence[str] = ()  # for a tree, in the order of its figure's branches
    clades: Sequence[tuple[int, int]] = ()  # for each branch, its first name and how many it has
    unit: str = ""
    columns: Sequence[str] = ()  # of the metadata


def work(command: Command, folder: Path, pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the server hears Ctrl-C too, and ends us
    os.chdir(folder)
    tempfile.tempdir = str(folder.parent)  # what a cancelled job leaves goes with the rest
    progress.reporter.set(partial(_report_stage, pipe))
    lang = command.options["lang"]
    with speaking(lang), warnings.catch_warnings(record=True, action="ignore") as caught:
        warnings.simplefilter("always", PhylocahWarning)
        try:
            answer = _read(command) if command.verb == "read" else _perform(command)
        except Exception as error:
            answer = Answer(explain_failure(error))
    notes = {str(w.message): w.message for w in caught if isinstance(w.message, Message)}
    pipe.send(replace(answer, notes=[*notes.values(), *answer.notes]))
    os._exit(0)  # every file is closed, and tearing Python down takes longer than a small job


@contextmanager
def _report_stage(pipe: Connection, title: str, total: float | None) -> Iterator[progress.Advance]:
    done = told = 0.0

    def advance(amount: float) -> None:
        nonlocal done, told
        done += amount
        if total and done - told >= total / 100:
            told = done
            pipe.send(Progress(title, done / total))

    pipe.send(Progress(title))
    yield advance


def _make_request(command: Command) -> Request:
    """Some text options take the name of a file too, which must then be an upload."""
    given = {name: v for name, v in command.options.items() if OPTIONS[name].is_for(command.verb)}
    request = Request(command.verb, given, command.inputs)
    for path in map(str, request.list_files(written=False)):
        # A network path is refused untried, since Windows would connect to it.
        is_remote = path.replace("\\", "/").startswith("//")
        if is_remote or (path not in os.listdir() and os.path.isfile(path)):  # noqa: PTH113, PTH208
            raise PhylocahError("app.not-uploaded", path=path)
    if not command.inputs:
        raise PhylocahError("app.no-data")
    return request


def _perform(command: Command) -> Answer:
    from phylocah.api.running import perform

    outcome = perform(_make_request(command), command.inputs)
    answer = Answer(
        notes=list(filter(None, [outcome.advise()])),
        lines=[outcome.summarise(), *outcome.report],
        columns=list(outcome.request.metadata or ()),
    )
    if command.verb not in ("tree", "draw"):
        return answer
    from phylocah.api.rendering import as_drawn

    tree = as_drawn(outcome.result).tree
    names = [str(tree.names[leaf]) for leaf in tree.leaf_order]
    clades = list(zip(tree.starts.tolist(), tree.sizes.tolist(), strict=True))
    return replace(answer, names=names, clades=clades, unit=tree.unit)


def _read(command: Command) -> Answer:
    from phylocah.api.columns import attach_metadata
    from phylocah.api.stages.reading import read_input
    from phylocah.seq.records import Records

    request = _make_request(command)
    try:
        items = read_input(command.inputs, request)
    except PhylocahError as error:
        if error.code not in _IS_A_TREE or command.inputs[1:]:
            raise
        quiet = {**command.options, "outputs": ("read.nwk",)}  # or it would print the tree
        return replace(_perform(Command("draw", command.inputs, quiet)), kind="tree")
    preview = []
    if isinstance(items, Records):
        preview = [
            (name, len(text), text.lstrip("-")[:_LETTERS_SHOWN])
            for name, text in items.sample[:_NAMES_SHOWN]
        ]
    return Answer(
        lines=[items.history.read_as or items.description],
        kind=items.kind,
        preview=preview,
        names=list(map(str, items.names)),
        columns=list(attach_metadata(request, items).metadata or ()),
    )
