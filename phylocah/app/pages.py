"""The routes. A form starts a step and leads to its page, and no page changes anything."""

import csv
import re
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from flask import Blueprint, abort, current_app, redirect, render_template, request, send_file
from flask import url_for as address
from flask.typing import ResponseReturnValue as Page

from phylocah.app import forms
from phylocah.app.jobs import EXAMPLES, JOBS, Settings
from phylocah.app.steps import Step, make_file_name
from phylocah.errors import PhylocahError

pages = Blueprint("pages", __name__)

_SECONDS_BEFORE_PROGRESS, _SECONDS_BETWEEN_NEWS = 2.5, 0.4
_ROWS_SHOWN, _COLUMNS_SHOWN = 60, 16
_SAVED_TREE = ".nex"  # Newick would lose what the supports are, and whether the root is meant
_PASTED = "pasted.txt"
_GIVEN_BY_APP = (_PASTED, *EXAMPLES)  # the person has no such file, and the command needs it


@dataclass
class Desk:
    """All that the app holds while it runs."""

    folder: Path
    lang: str
    steps: dict[str, Step] = field(default_factory=dict)  # by the names of their folders

    def make_folder(self) -> Path:
        return Path(tempfile.mkdtemp(prefix="", dir=self.folder))


def get_desk() -> Desk:
    return current_app.extensions["desk"]


@pages.get("/")
def show_start() -> Page:
    steps = [step for step in get_desk().steps.values() if step.job.verb != "read"]
    return render_template("start.html.j2", examples=EXAMPLES, earlier=steps[::-1])


@pages.post("/language")
def set_language() -> Page:
    get_desk().lang = "fr" if request.form["lang"] == "fr" else "en"
    key = request.form.get("step")
    return redirect(address(".show_step", key=key) if key else address(".show_start"), 303)


@pages.post("/data")
def take_data() -> Page:
    folder = get_desk().make_folder()
    if (example := request.form.get("example", "")) in EXAMPLES:
        (folder / example).write_bytes((Path(__file__).parent / "examples" / example).read_bytes())
        data = [example]
    elif not (data := _save_uploads("data", folder)):
        if not (text := request.form.get("pasted", "")).strip():
            raise PhylocahError("app.no-data")
        (folder / _PASTED).write_bytes(text.replace("\r\n", "\n").encode())
        data = [_PASTED]
    return _start(folder, "read", tuple(data), [], {}, None)


@pages.post("/steps/<key>/jobs/<name>")
def start_job(key: str, name: str) -> Page:
    """Start a job on a reading, or draw the tree that a step has saved."""
    source, job = _find(key), JOBS.get(name) or abort(404)
    shown = _find(request.form.get("shown", key))  # the page that has the form
    data, files = source.data, [*shown.files, *source.files, *source.reading.files]
    if source.source:
        saved = source.find_result(_SAVED_TREE) or abort(404)
        data, files = (saved.name,), [saved, *files]
    folder, form = get_desk().make_folder(), request.form.copy()
    for field_name in request.files:
        if uploaded := _save_uploads(field_name, folder, data):
            form.setlist(field_name, uploaded)
    names = [path.name for path in (*files, *folder.iterdir())]
    settings = forms.read_form(job, form, data, names)
    if (branch := form.get("branch", -1, int)) in range(len(shown.answer.clades)):
        changes = {"outgroup": _name_side(shown, branch), "root": None}
        settings = forms.apply_changes(settings, changes)
    return _start(folder, name, data, files, settings, None if name == "read" else source)


@pages.post("/steps/<key>/again")
def start_again(key: str) -> Page:
    """Run a step once more, with a remedy that it offered if one is given."""
    step = _find(key)
    offered = [
        remedy.options
        for message in filter(None, [step.answer.error, *step.answer.notes])
        for remedy in forms.list_remedies(message, step.job)
        if remedy.sentence == request.form.get("remedy")
    ]
    folder, changes = get_desk().make_folder(), offered[0] if offered else {}
    saved = step.job.verb == "tree" and step.find_result(_SAVED_TREE)
    if saved and changes and changes.keys() <= forms.LOOK:  # the tree need not be built again
        look = forms.apply_changes(forms.carry_look(step), changes)
        return _start(folder, "draw", (saved.name,), [saved, *step.files], look, step)
    settings = forms.apply_changes(step.settings, changes)
    return _start(folder, step.name, step.data, step.files, settings, step.source)


@pages.post("/steps/<key>/cancel")
def cancel_step(key: str) -> Page:
    _find(key).cancel()
    return redirect(address(".show_step", key=key), 303)


@pages.get("/steps/<key>/progress")
def tell_progress(key: str) -> Page:
    step = _find(key)
    has_ended = step.ended.wait(_SECONDS_BETWEEN_NEWS)
    return {"ended": has_ended, "title": step.progress.title, "share": step.progress.share}


@pages.get("/steps/<key>")
def show_step(key: str) -> Page:
    step = _find(key)
    if not step.ended.is_set():
        return render_template("progress.html.j2", step=step)
    settings = forms.fill_form(step.name, step.source or step, step.settings)
    if step.name == "read":
        offers = forms.offer_jobs(step)
        return render_template("reading.html.j2", step=step, settings=settings, offers=offers)
    look, first, is_reshaped = None, step.chain[0], False
    if step.name == "draw":
        look, shape = settings, forms.carry_shape(step)
        is_reshaped = shape != first.settings
        settings = forms.fill_form(first.name, step.reading, forms.keep_look(shape, step))
    elif step.job.verb == "tree" and step.find_result(_SAVED_TREE):
        look = forms.fill_form("draw", step, forms.carry_look(step))
    figure, table = step.find_result(".svg"), step.find_result(".tsv")
    methods = first.settings.get("methods")
    return render_template(
        "result.html.j2",
        step=step,
        look=look,
        is_reshaped=is_reshaped,
        given_by_app=_GIVEN_BY_APP,
        settings=None if first.job.verb == "draw" else settings,
        figure=figure and "<svg" + figure.read_text("utf-8").partition("<svg")[2],
        table=table and _read_corner(table),
        methods=[path.read_text("utf-8") for path in first.results if path.name == methods],
    )


@pages.get("/steps/<key>/files/<name>")
def send_result(key: str, name: str) -> Page:
    step = _find(key)
    sent = [*step.results, *(path for path in step.files if path.name in _GIVEN_BY_APP)]
    path = {path.name: path for path in sent}.get(name) or abort(404)
    return send_file(path, as_attachment=path.suffix != ".html" or "save" in request.args)


def _find(key: str) -> Step:
    return get_desk().steps.get(key) or abort(404)


def _start(
    folder: Path,
    name: str,
    data: tuple[str, ...],
    files: Iterable[Path],
    settings: Settings,
    source: Step | None,
) -> Page:
    step = Step(folder, name, data, files, {**settings, "lang": get_desk().lang}, source)
    get_desk().steps[folder.name] = step
    step.ended.wait(_SECONDS_BEFORE_PROGRESS)
    return redirect(address(".show_step", key=folder.name), 303)


def _save_uploads(field_name: str, folder: Path, taken: Iterable[str] = ()) -> list[str]:
    names = []
    for upload in filter(None, request.files.getlist(field_name)):
        names.append(name := make_file_name(upload.filename or ""))
        if name in taken or (folder / name).exists():
            raise PhylocahError("app.same-name", name=name)
        upload.save(folder / name)
    return names


def _name_side(step: Step, branch: int) -> str:
    """Return the tips on one side of a branch: the smaller, unless commas would split its names."""
    names, (first, size) = step.answer.names, step.answer.clades[branch]
    sides = names[first : first + size], [*names[:first], *names[first + size :]]
    return ",".join(
        min(sides, key=lambda side: (len(side) > 1 and "," in "".join(side), len(side)))
    )


def _read_corner(path: Path) -> tuple[list[list[str]], bool]:
    """Return the first cells of a table, and whether there are more."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(islice(csv.reader(file, delimiter="\t"), _ROWS_SHOWN + 1))
    corner = [row[:_COLUMNS_SHOWN] for row in rows[:_ROWS_SHOWN]]
    return [[*row[:1], *map(_round_cell, row[1:])] for row in corner], corner != rows


def _round_cell(text: str) -> str:
    """A file keeps all 17 digits, which would push most columns out of sight."""
    return f"{float(text):.5g}" if re.fullmatch(r"-?\d+\.\d{9,}(e-\d+)?", text) else text
