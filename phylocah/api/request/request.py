"""One frozen request, checked as far as can be without its data."""

import locale
import os
from collections.abc import Iterator, Mapping
from copy import copy
from pathlib import Path
from typing import Any, Self

from phylocah.api.formats import look_up_format
from phylocah.api.request import analysis_options, input_options, measure_options, output_options
from phylocah.api.request.declaring import OPTIONS, Option
from phylocah.api.request.verbs import VERBS
from phylocah.errors import PhylocahError
from phylocah.io.outputs import PathLike
from phylocah.phylo.likelihood.models import read_family
from phylocah.phylo.methods import method_named
from phylocah.seq.distance.models import MODELS, check_model


class Request(
    analysis_options.TreeOptions,
    analysis_options.ClusterOptions,
    analysis_options.PairOptions,
    analysis_options.ComparisonOptions,
    input_options.InputOptions,
    input_options.SequenceOptions,
    input_options.GenomeOptions,
    input_options.TableOptions,
    measure_options.DistanceOptions,
    measure_options.RunningOptions,
    output_options.OutputOptions,
    output_options.MoreResults,
    output_options.PictureOptions,
):
    """Each option is an attribute, with its checked value or its default. None leaves one out.

    `inputs` are the paths as they were typed, if the request comes from a command line. Such a
    request prints its result when it names no file.
    """

    verb: str
    inputs: tuple[str, ...]
    typed: Mapping[str, Any]  # the values before they were checked

    def __init__(self, verb: str, given: Mapping[str, Any], inputs: tuple[str, ...] = ()) -> None:
        if verb == "tree" and given.get("dates") and not given.get("method"):
            given = {**given, "method": "me"}  # the tips of UPGMA line up, whatever their dates
        values = {}
        for name, value in given.items():
            if not (option := OPTIONS.get(name)) or not option.is_for(verb):
                known = ", ".join(other for other in OPTIONS if OPTIONS[other].is_for(verb))
                raise TypeError(f"unexpected keyword {name!r}; known: {known}")
            if value is not None and not (isinstance(value, str | list | tuple) and not value):
                value = option.form.read(name, value)
                if type(value) is not type(option.default) or value != option.default:
                    values[name] = value
        typed = {name: given[name] for name in values}
        vars(self).update(verb=verb, inputs=inputs, values=values, typed=typed)
        self._check_together()

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("a request is frozen")

    def change(self, **values: object) -> Self:
        """Return a request with these values, which are taken as checked."""
        changed = copy(self)
        merged = {**self.values, **values}
        vars(changed)["values"] = {name: v for name, v in merged.items() if v is not None}
        return changed

    def given(self) -> Iterator[tuple[Option[Any, Any], Any]]:
        """Yield the options that are not at their defaults, each with its value."""
        return ((option, self.values[n]) for n, option in OPTIONS.items() if n in self.values)

    @property
    def paths(self) -> tuple[PathLike, ...]:
        """Where the main result goes."""
        return self.outputs or (("-",) if self.inputs else ())

    @property
    def name_map(self) -> Path | None:
        """Where the table from safe names back to the real ones goes."""
        if not (self.safe_names and self.paths):
            return None
        files = [Path(path) for path in self.paths if Path(path).suffix]
        return files[0].with_suffix(".names.tsv") if files else Path("phylocah.names.tsv")

    def list_files(self, *, written: bool) -> list[PathLike]:
        """Return the files that the options name, to be written or else to be read."""
        found = [self.name_map] if written else [*self.only, *self.exclude]
        for option, value in self.given():
            if option.form.is_file and option.form.is_written == written:
                found += value if isinstance(value, list | tuple) else [value]
        return [path for path in found if isinstance(path, str | os.PathLike)]

    def _check_together(self) -> None:
        for option, _ in self.given():
            if others := [name for name in option.excludes.split() if name in self.values]:
                raise PhylocahError("options.exclusive", option=option.name, other=others[0])
            needed = [name for name in option.needs.split() if OPTIONS[name].is_for(self.verb)]
            if needed and not self.values.keys() & needed:
                code = "options.needs-a-cut" if "k" in needed else "options.needs"
                raise PhylocahError(code, option=option.name, other=needed[0])
        if self.root == "dates" and not self.dates:
            raise PhylocahError("dates.root-needs-dates")
        for path in self.outputs:
            look_up_format(path, VERBS[self.verb].formats)
        if self.verb == "cluster" and not self.asks_for_a_cut:
            raise PhylocahError("options.no-cut")
        self._check_model()

    def _check_model(self) -> None:
        if self.fits_model:
            if given := [name for name in ("min_overlap", "undefined") if name in self.values]:
                raise PhylocahError("likelihood.needs-no-distances", option=given[0])
            check_model(None, self.gamma)
            if self.model:
                read_family(self.model)
        elif self.model and not any(self.model in (row.name, *row.aliases) for row in MODELS):
            read_family(self.model)
            raise PhylocahError(
                "likelihood.no-distance",
                self.verb == "tree" and "likelihood.use-ml",
                "likelihood.use-usual-model",
                given=self.model,
            )

    @property
    def fits_model(self) -> bool:
        """Whether `model` and `gamma` are those of a likelihood, and not of the distances."""
        return self.verb == "tree" and method_named(self.method).fits_model

    @property
    def asks_for_a_cut(self) -> bool:
        return bool(self.k or self.threshold or self.elbow)


def spell_as_flag(option: str, value: object) -> str:
    """Write an option of a message as the command line takes it."""
    import shlex

    return shlex.join(OPTIONS[option].spell(value))


def find_locale_language() -> str:
    """Return "fr" where the user's locale is French, else "en"."""
    # The variables count even where that locale is not installed.
    settings = (os.environ.get(name) for name in ("LC_ALL", "LC_MESSAGES", "LANGUAGE", "LANG"))
    setting = next(filter(None, settings), None) or locale.getlocale()[0] or ""
    return "fr" if setting.lower().startswith("fr") else "en"
