"""From the declared options to the fields of a form, and from a filled form back to settings."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from werkzeug.datastructures import MultiDict

from phylocah.api.request.declaring import OPTIONS, Option
from phylocah.api.request.verbs import VERBS
from phylocah.app.jobs import JOBS, AppJob, Settings
from phylocah.app.steps import Step, name_result
from phylocah.messages import Message, Remedy, read_area
from phylocah.messages.language import translate

# The page's own switch gives the language, and a scheduler is another machine.
_NOT_OFFERED = ("lang", "executor")
_EXTENSIONS = (".fasta", ".svg", ".tsv", ".nwk", ".txt")  # a result takes the first that suits


class FilledForm(NamedTuple):
    job: str
    source: Step
    settings: Settings
    first: list[Option[Any, Any]]
    groups: dict[str, list[Option[Any, Any]]]  # the other options


def list_options(job: AppJob, kind: str) -> list[Option[Any, Any]]:
    """Return those that the job takes for this kind of input, or for any if it is not known."""
    verb, is_reading = job.verb, job.verb == "read"
    return [
        option
        for name, option in OPTIONS.items()
        if option.is_for(verb) or (is_reading and name == "tree")
        if name not in _NOT_OFFERED and verb not in option.hidden.split()
        if not is_reading or option.reads or name in ("kind", "metadata", "tree")
        if is_reading or not (kind and option.kinds) or kind in option.kinds.split()
    ]


def fill_form(name: str, source: Step, settings: Settings) -> FilledForm:
    job, groups = JOBS[name], dict[str, list[Option[Any, Any]]]()
    options = {each.name: each for each in list_options(job, source.reading.answer.kind)}
    options |= {name: OPTIONS[name] for name in settings if name not in _NOT_OFFERED}
    shown = job.shown.split() or (["metadata"] if source.data[1:] else [])  # for a reading
    first = [options.pop(name) for name in shown if name in options]
    for option in options.values():
        groups.setdefault(translate(option.group), []).append(option)
    return FilledForm(name, source, settings, first, groups)


def offer_jobs(reading: Step) -> list[FilledForm]:
    """Each job starts from the options with which the data were read."""
    forms = []
    for name, job in JOBS.items():
        if reading.answer.kind in job.kinds.split():
            kept = {n: v for n, v in reading.settings.items() if OPTIONS[n].is_for(job.verb)}
            if OPTIONS["methods"].is_for(job.verb):
                kept["methods"] = _name_written_file(OPTIONS["methods"], reading.data)
            forms.append(fill_form(name, reading, {**job.settings, **kept}))
    return forms


LOOK = {each.name for each in list_options(JOBS["draw"], "") if each.group == "Pictures"}


def carry_look(step: Step) -> Settings:
    """Return the settings with which `draw` shows a saved tree as the step that built it did."""
    look = {name: value for name, value in step.settings.items() if name in (*LOOK, "metadata")}
    return {"unit": step.answer.unit, **look}


def carry_shape(step: Step) -> Settings:
    """Return the settings with which a tree's job gives the root and the tips of its redrawing."""
    built, drawn = step.chain[0].settings, step.settings
    changes = {name: drawn[name] for name in ("only", "exclude") if name in drawn}
    if root := {name: drawn[name] for name in ("outgroup", "root") if name in drawn}:
        built = apply_changes(built, {"outgroup": None, "root": None})
    return {**built, **changes, **root}


def keep_look(shape: Settings, step: Step) -> Settings:
    """Return these settings of a tree's job with the look of its redrawing."""
    carried = {*LOOK, "metadata"} - {"unit"}  # which follows the model
    kept = {name: value for name, value in shape.items() if name not in carried}
    return kept | {name: value for name, value in step.settings.items() if name in carried}


def list_extra_formats(job: AppJob) -> list[str]:
    usual = [extensions[0] for extensions in VERBS[job.verb].formats.values()]
    return [extension for extension in usual if extension not in job.formats.split()]


def read_form(
    job: AppJob, form: MultiDict[str, str], data: tuple[str, ...], files: Iterable[str]
) -> Settings:
    """The form never gives a path: it picks among uploads, and the results are named here."""
    settings: dict[str, str | bool | tuple[str, ...]] = {}
    for option in list_options(job, ""):
        name, values = option.name, [text.strip() for text in form.getlist(option.name)]
        if name == "outputs":
            values = [value for value in values if value in list_extra_formats(job)]
        elif option.form.is_written and any(values):
            values = [_name_written_file(option, data)]
        elif option.form.is_file:
            values = [value for value in values if value in files]
        if values := list(filter(None, values)):
            value = values[0] == "true" if option.form.is_flag else values[0]
            settings[name] = tuple(values) if option.form.repeats else value
    return settings


def _name_written_file(option: Option[Any, Any], data: tuple[str, ...]) -> str:
    stem = name_result(data, option.flags[0].lstrip("-"))
    for extension in _EXTENSIONS:
        with suppress(ValueError):
            return option.form.convert(stem + extension)
    return stem


def label_option(name: str) -> str:
    words = OPTIONS[name].spell(None)[0].lstrip("-").replace("-", " ")
    return _find_wording("label", name) or translate(words.capitalize())


def describe_option(option: Option[Any, Any]) -> str:
    return _find_wording("hint", option.name) or translate(option.help)


def _find_wording(kind: str, name: str) -> str:
    key = f"{kind}-{name.replace('_', '-')}"
    return str(Message(f"app.{key}")) if key in read_area("app") else ""


def list_choices(option: Option[Any, Any], form: FilledForm) -> list[tuple[str, str]]:
    """Return each choice and its meaning, with no alias but one that is already chosen."""
    choices = dict(option.table) or dict.fromkeys(option.form.choices, "")
    if isinstance(chosen := form.settings.get(option.name), str):
        choices.setdefault(chosen, "")
    return [(choice, translate(meaning)) for choice, meaning in choices.items()]


def spell_as_field(name: str, value: object) -> str:
    """Write an option of a message as the forms show it."""
    if isinstance(value, bool):
        value = Message("app.yes" if value else "app.no")
    code = "app.field" if value is None else "app.field-with-value"
    return str(Message(code, label=label_option(name), value=value))


def list_remedies(message: Message, job: AppJob) -> list[Remedy]:
    """Return the ways on that a button can take. An error may hold the one that caused it."""
    offered = {option.name: option for option in list_options(job, "")}
    causes = [field for field in message.fields.values() if isinstance(field, Message)]
    return [
        remedy
        for each in (message, *causes)
        for remedy in each.remedies(spell_as_field)
        if all(
            name in offered and (value is None or not offered[name].form.is_file)
            for name, value in remedy.options.items()
        )
    ]


def apply_changes(settings: Settings, changes: Mapping[str, object]) -> Settings:
    changed = {name: value for name, value in settings.items() if name not in changes}
    for name, value in changes.items():
        if isinstance(value, bool):
            changed |= {name: value} if value != OPTIONS[name].default else {}
        elif value is not None:
            changed[name] = (str(value),) if OPTIONS[name].form.repeats else str(value)
    return changed
