"""Put a report, the style and the scripts in one HTML file."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from importlib.resources import files
from typing import Any

import numpy as np

from phylocah.errors import counted
from phylocah.io.tables.delimited import cell_text
from phylocah.view.page.cutting import cutting_data
from phylocah.view.page.drawing import HEAT_BINS, drawing_data, short
from phylocah.view.page.methods import Methods
from phylocah.view.page.report import Report
from phylocah.view.style import palette
from phylocah.view.style.captions import Captions, printable, species_part
from phylocah.view.style.templates import templates_in
from phylocah.view.tree.heat_map import heat_colours

# Each comes after those that it imports.
_SCRIPTS = "base cut view draw gestures charts panels downloads main"
_GLYPHS = dict(zip(palette.SHAPES, "●■▲◆", strict=True))
_MODULE_SYNTAX = re.compile(r"^import [^;]*;\n|^export ", re.MULTILINE)


def page_html(report: Report) -> str:
    templates = templates_in(__package__, ".")
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    pairs = report.tree.tree.pairs
    return templates.get_template("page.html.j2").render(
        report=report,
        title=f"Tree of {counted(len(report.tree), report.noun)}",
        methods=Methods(report),
        heat=pairs is not None and len(pairs) > 1,
        heat_bins=HEAT_BINS,
        heat_key=", ".join(palette.HEAT),
        data=_data(report),
        script=_script(),
    )


def _script() -> str:
    """Return the modules as one, since a file that is mailed cannot import another."""
    folder = files(__package__) / "scripts"
    sources = ((folder / f"{name}.js").read_text("utf-8") for name in _SCRIPTS.split())
    return _MODULE_SYNTAX.sub("", "\n".join(sources))


def _data(report: Report) -> dict[str, Any]:
    samples = {name: sample for sample, name in enumerate(report.names)}
    shown = [printable(name) for name in report.names]
    cells = (cell_text(name, "tsv") for name in report.names)
    return {
        "names": shown,
        "cells": {sample: cell for sample, cell in enumerate(cells) if cell != shown[sample]},
        "notes": {samples[name]: note for name, note in report.notes.items()},
        "sites": _sites(report),
        "unit": Captions().unit(report.tree.tree.unit),
        "species": [species_part(name) for name in shown] if report.italic else [],
        "drawings": [drawing_data(drawing, samples) for drawing in report.drawings],
        "cutting": report.clustering and cutting_data(report.clustering, samples),
        "columns": [
            _column(title, values, report.names) for title, values in report.metadata.items()
        ],
        "palette": {
            "ink": palette.INK,
            "faint": palette.FAINT,
            "alert": palette.ALERT,
            "heat": heat_colours(np.linspace(0, 1, 256)).tolist(),
            # Noise's, then those that clusters take in turn.
            "looks": [
                [palette.cluster_colour(label), _GLYPHS[palette.cluster_shape(label)]]
                for label in range(palette.LOOKS + 1)
            ],
        },
    }


def _sites(report: Report) -> dict[str, list[float | None]] | None:
    """Return each sample's plain letters and missing share; None for one that a table set aside."""
    if report.measured is None:
        return None
    sequences = report.measured.given
    rows = {name: row for row, name in enumerate(sequences.names)}
    known = {"read": sequences.present.tolist(), "missing": short(sequences.missing_shares, 4)}
    return {
        title: [values[rows[name]] if name in rows else None for name in report.names]
        for title, values in known.items()
    }


def _column(title: str, values: Mapping[str, str], names: Sequence[str]) -> dict[str, Any]:
    """Return a metadata column's values, of which the first `coloured` have a colour each."""
    texts = [str(values.get(name, "")).strip() for name in names]
    counts = Counter(filter(None, texts))
    coloured = palette.value_labels(counts.elements())
    numbers = {value: number for number, value in enumerate(dict.fromkeys([*coloured, *counts]), 1)}
    return {
        "title": printable(title),
        "values": [printable(value) for value in numbers],
        "coloured": len(coloured),
        "of": [numbers.get(text, 0) for text in texts],
    }
