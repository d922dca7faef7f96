"""Put a report, the style and the scripts in one HTML file."""

import re
from importlib.resources import files
from typing import Any

import numpy as np

from phylocah.errors import counted
from phylocah.io.tables.cells.delimited import spell_cell
from phylocah.seq.accounts.report import SampleRow, tabulate_samples
from phylocah.seq.sequences import Sequences
from phylocah.view.page.columns import pack_columns
from phylocah.view.page.cutting import pack_cutting, pack_table
from phylocah.view.page.drawing import HEAT_BINS, pack_drawing, round_off
from phylocah.view.page.neighbours import find_neighbours
from phylocah.view.page.report import Report
from phylocah.view.style import palette
from phylocah.view.style.captions import Captions, find_species_part, make_printable
from phylocah.view.style.templates import load_templates
from phylocah.view.tree.heat_map import colour_heat

# Each comes after those that it imports.
_SCRIPTS = (
    "base cut canvas/view search mutations colours canvas/names canvas/strips canvas/draw "
    "canvas/details canvas/gestures charts timeline lists card table controls legend downloads main"
)
_MODULE_SYNTAX = re.compile(r"^import [^;]*;\n|^export ", re.MULTILINE)


def render_page(report: Report) -> str:
    templates = load_templates(__package__, ".")
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    title = make_printable(report.title) or ("Cluster report" if report.day else "")
    return templates.get_template("page.html.j2").render(
        report=report,
        title=title or f"Tree of {counted(len(report.tree), report.noun)}",
        is_titled=bool(title),
        heat_bins=HEAT_BINS,
        heat_key=", ".join(palette.HEAT),
        data=_pack_data(report),
        script=_join_scripts(),
    )


def _join_scripts() -> str:
    """Return the modules as one, since a file that is mailed cannot import another."""
    folder = files(__package__) / "scripts"
    sources = ((folder / f"{name}.js").read_text("utf-8") for name in _SCRIPTS.split())
    return _MODULE_SYNTAX.sub("", "\n".join(sources))


def _pack_data(report: Report) -> dict[str, Any]:
    samples, clustering, look = report.samples, report.clustering, report.look
    shown = [make_printable(name) for name in report.names]
    cells = (spell_cell(name, "tsv") for name in report.names)
    neighbours, columns = find_neighbours(report), pack_columns(report)
    labels = [label or name for label, name in zip(columns["labels"], shown, strict=False)]
    return {
        "names": shown,
        "noun": report.noun,
        "cells": {sample: cell for sample, cell in enumerate(cells) if cell != shown[sample]},
        "notes": {samples[name]: note for name, note in report.notes.items()},
        "new": sorted(samples[name] for name in report.new),
        "sites": _count_sites(report),
        "letters": _list_letters(report),
        "unit": Captions().unit(look.unit or report.drawings[0].tree.unit),
        "species": [find_species_part(name) for name in labels or shown] if look.italic else [],
        "nearest": neighbours.nearest,
        "drawings": [pack_drawing(drawing, report) for drawing in report.drawings],
        "cutting": clustering and pack_cutting(report, clustering, neighbours.all_known),
        "table": clustering and pack_table(report, clustering),
        "command": report.command,
        **columns,
        "palette": {
            "ink": palette.INK,
            "faint": palette.FAINT,
            "grey": palette.GREY,
            "alert": palette.ALERT,
            "new": palette.NEW,
            "newMark": palette.NEW_MARK,
            "clusters": palette.COLOURS,
            "own": dict(look.colours),
            "heat": colour_heat(np.linspace(0, 1, 256)).tolist(),
        },
    }


def _count_sites(report: Report) -> dict[str, Any] | None:
    """Return each sample's known sites and missing share; None for one that a table set aside."""
    if report.measured is None or report.measured.samples.kind == "genomes":  # which lack none
        return None
    given = report.measured.given
    rows = {name: row for row, name in enumerate(given.names)}
    known = {"read": given.present.tolist(), "missing": round_off(given.missing_shares, 4)}
    by_sample = {
        title: [values[rows[name]] if name in rows else None for name in report.names]
        for title, values in known.items()
    }
    return {"noun": report.sites, **by_sample}


def _list_letters(report: Report) -> dict[str, list[object]] | None:
    """Return the columns of `--samples`, with None for a sample that was left out."""
    if report.measured is None or not isinstance(report.measured.samples, Sequences):
        return None
    known = {row.name: row for row in tabulate_samples(report.measured.samples, {})}
    rows = [known.get(name) or SampleRow(name) for name in report.names]
    titles = [title for title in SampleRow._fields if title not in ("name", "left_out")]
    return {title: [getattr(row, title) for row in rows] for title in titles}
