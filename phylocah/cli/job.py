"""The steps that the verbs share: check the outputs, read, pass options on, write, sum up."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, cast

import phylocah as pc
from phylocah.api.formats import PICTURE
from phylocah.api.options import Look, Options
from phylocah.cli import console
from phylocah.errors import PhylocahError, located
from phylocah.io.outputs import check_outputs

_READING = ("kind", "similarity", "alphabet", "align", "save_alignment", "names")


class Job:
    """One run of a verb. `given` has every option by name; `more_outputs` are those beside -o."""

    def __init__(self, given: dict[str, Any], *more_outputs: str | None) -> None:
        self.given, self.outputs = given, list(given["outputs"] or ["-"])
        self.name_map = self._name_map() if given.get("safe_names") else None
        written = [*self.outputs, *more_outputs, self.name_map, given["save_alignment"]]
        read = [*given["inputs"], *map(given.get, ("metadata", "previous", "against"))]
        check_outputs(filter(None, written), filter(None, read))
        self.options = cast(Options, self._chosen(Options.__annotations__))
        self.look = cast(Look, self._chosen(Look.__annotations__))
        self.look["italic"] = given["names"] == "species"

    def read(self, *paths: str, **overrides: Any) -> Any:
        """Read INPUT, and the metadata with it, so that a fault there stops before the work."""
        from phylocah.api.checks import checked_before_aligning
        from phylocah.api.rendering import check_look

        with checked_before_aligning(self.options, self.given.get("outgroup")):
            items = pc.read(*(paths or self.given["inputs"]), **self._chosen(_READING) | overrides)
        if path := self.given.get("metadata"):
            self.look["metadata"] = pc.read_metadata(path, items.names)
        check_look(self.look, len(items), [*self.outputs, self.given.get("consensus") or ""])
        return items

    def about_input(self) -> Any:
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
        from phylocah.api.resources import means_of

        if self.name_map:
            from phylocah.api.saving import save_name_map

            steps = {self.name_map: partial(save_name_map, names, self.name_map), **steps}
        failures: dict[str, PhylocahError] = {}
        with means_of(cast(Options, self._chosen(("threads", "max_memory")))):
            for path in sorted(steps, key=lambda path: Path(path).suffix[1:].lower() in PICTURE):
                try:
                    steps[path]()
                except PhylocahError as error:
                    failures[path] = error
        for first in failures.values():
            message = str(first)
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
