"""Columns of metadata for the scripts, with the colours that they have in pictures."""

from datetime import date
from typing import Any

from phylocah.view.page.report import Report
from phylocah.view.style.captions import Captions, make_printable
from phylocah.view.style.columns import (
    NO_VALUE,
    Column,
    Scale,
    list_texts,
    make_scale,
    order_values,
)

_EPOCH = date(1970, 1, 1).toordinal()  # JavaScript's


def pack_columns(report: Report) -> dict[str, Any]:
    """Return the columns, and the sets of them that can colour the tree, the first to open with."""
    look = report.look
    grouped = {look.groups_title: look.groups} if look.groups_title else {}
    coloured = look.strips or grouped
    columns = {**report.metadata, **coloured, **grouped}
    scales: dict[str, Scale] = {}
    for title in dict.fromkeys([*coloured, *columns]):
        beside = list(scales.values()) if title in coloured else []
        texts = list_texts(columns[title], report.tree.names)
        scales[title] = make_scale(texts, Captions(), beside, title, look.colours)
    titles = list(columns)
    asked = [titles.index(title) for title in coloured]
    singles = [[place] for place in range(len(titles))]
    colourings = [[], *singles, *([asked] if len(asked) > 1 else [])]
    labels = list_texts(look.aliases, report.names) if look.aliases else []
    return {
        "columns": [_pack_column(title, columns[title], scales[title], report) for title in titles],
        "colourings": colourings,
        "colouring": colourings.index(asked),
        "groups": titles.index(look.groups_title) if grouped else None,
        "labels": list(map(make_printable, labels)),
    }


def _pack_column(title: str, column: Column, scale: Scale, report: Report) -> dict[str, Any]:
    """`of` gives each sample's value, and `symbolOf` each value's symbol; 0 is none in both."""
    texts = list_texts(column, report.names)
    values = {text: place for place, text in enumerate(dict.fromkeys(["", *texts]))}
    symbols = {s: n for n, s in enumerate(dict.fromkeys([NO_VALUE, *scale.symbols.values()]))}
    dated = order_values(texts)[1] if scale.kind == "dates" else {}
    days = {text: day - _EPOCH for text, day in dated.items()}
    return {
        "title": make_printable(title),
        "values": list(map(make_printable, values)),
        "of": [values[text] for text in texts],
        "symbols": list(symbols),
        "symbolOf": [symbols[scale.symbols.get(text, NO_VALUE)] for text in values],
        # The scripts count again, since a page may have two trees.
        "legend": [(symbols[symbol], words.rpartition(" (")[0]) for symbol, words in scale.legend],
        "ramp": scale.ramp,
        "ends": [make_printable(words) for place, words in scale.ticks if place in (0, 1)],
        "days": [days.get(text) for text in values] if days else None,
    }
