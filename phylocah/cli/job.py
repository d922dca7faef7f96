"""The steps that the verbs share: check the outputs, read, pass options on, write, sum up."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import click

import phylocah as pc
from phylocah.api.formats import PICTURE
from phylocah.api.look import Look
from phylocah.api.options import Options
from phylocah.cli import console
from phylocah.cli.help import OF_THE_DATA
from phylocah.errors import PhylocahError, located
from phylocah.io.kinds import KINDS
from phylocah.io.outputs import check_outputs

if TYPE_CHECKING:
    from phylocah.api.reading import Files
    from phylocah.cah.items.pairs import Items, Screen

_INPUTS = ("metadata", "previous", "against", "reference", "mask")


class Job:
    """One run of a verb. `given` has every option by name; `more_outputs` are those beside -o."""

    def __init__(self, given: dict[str, Any], *more_outputs: str | None) -> None:
        if given.get("outgroup") and given.get("root"):
            raise click.UsageError("give --root or --outgroup, not both")
        self.given, self.outputs = given, list(given["outputs"] or ["-"])
        self.name_map = self._name_map() if given.get("safe_names") else None
        written = [*self.outputs, *more_outputs, self.name_map, given["save_alignment"]]
        read = [*given["inputs"], *map(given.get, _INPUTS)]
        read += [*(given.get("only") or ()), *(given.get("exclude") or ())]
        check_outputs(filter(None, written), filter(None, read))
        self.options = cast(Options, self._chosen(Options.__annotations__))
        self.look = cast(Look, self._chosen(Look.__annotations__))
        self.look["italic"] = given.get("italic") or given["names"] == "species"
        self.look["command"] = {
            "inputs": list(given["inputs"]),
            "options": _options_of_clusters(given),
            "previous": given.get("previous"),
        }

    def files(self, *paths: str, screen: "Screen | None" = None, **overrides: Any) -> "Files":
        """Return INPUT, or other `paths`, to be read once the checks that need no data are done."""
        from phylocah.api.reading import Files

        options = self._chosen({name for kind in KINDS.values() for name in kind.reading})
        options = {**options, "kind": self.given["kind"], "undefined": None, **overrides}
        return Files(paths or self.given["inputs"], options, partial(self._screen, screen))

    def _screen(self, more: "Screen | None", items: "Items") -> None:
        """Read the metadata as soon as the names are known, so that a fault there stops early."""
        from phylocah.api.rendering import check_look

        if path := self.given.get("metadata"):
            self.look["metadata"] = pc.read_metadata(path, items.names)
        check_look(self.look, items.names, [*self.outputs, self.given.get("consensus") or ""])
        if more:
            more(items)

    def about_input(self) -> AbstractContextManager[None]:
        """Return a context in which errors get the input's name."""
        return located(", ".join("standard input" if p == "-" else p for p in self.given["inputs"]))

    def saving(
        self, result: Any, *paths: str | None, **settings: Any
    ) -> dict[str, Callable[[], None]]:
        """Return, for each path that is given, the step that writes `result` there."""
        settings = {**self.look, **settings}
        return {path: partial(pc.save, result, path, **settings) for path in paths if path}

    def finish(
        self,
        steps: Mapping[str, Callable[[], None]],
        names: Sequence[str],
        summary: Callable[[], str],
    ) -> None:
        """Write every output that can be, pictures last, since they need more of the system."""
        from phylocah.api.resources import resources_of

        if self.name_map:
            from phylocah.api.saving import save_name_map

            steps = {self.name_map: partial(save_name_map, names, self.name_map), **steps}
        failures: dict[str, PhylocahError] = {}
        with resources_of(cast(Options, self._chosen(("threads", "max_memory")))):
            for path in sorted(steps, key=lambda path: Path(path).suffix[1:].lower() in PICTURE):
                try:
                    steps[path]()
                except PhylocahError as error:
                    failures[path] = error
        if failures:
            first = next(iter(failures.values()))
            message = console.render(first)
            if len(failures) > 1 or not message.startswith("cannot write"):
                message = f"{', '.join(failures)} not written: {message}"
            if len(failures) < len(steps):
                message += "; the other outputs are written"
            raise PhylocahError(message) from first
        if not self.given["quiet"]:
            console.say(summary())

    def _chosen(self, names: Iterable[str]) -> dict[str, Any]:
        return {name: self.given[name] for name in names if name in self.given}

    def _name_map(self) -> str:
        files = [path for path in self.outputs if Path(path).suffix]
        return str(Path(files[0]).with_suffix(".names.tsv")) if files else "phylocah.names.tsv"


def _options_of_clusters(given: Mapping[str, Any]) -> list[str]:
    """Return, as words, the options that decide a table of clusters, short of method and cut."""
    verb, words = click.get_current_context().command, []
    others = {"metadata", "max_missing", *(("root", "outgroup") if verb.name == "draw" else ())}
    for option in verb.params:
        name, value = option.name or "", given.get(option.name or "")
        decides = getattr(option, "group", "") in OF_THE_DATA or name in others
        if not decides or name == "save_alignment" or value in (None, option.default):
            continue
        if isinstance(value, bool):
            words += option.opts[:1] if value else option.secondary_opts[:1]
        else:
            for each in value if option.multiple else [value]:
                words += [option.opts[0], str(each)]
    return words
