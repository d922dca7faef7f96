"""A lesson as an A4 document for pdflatex: how lesson.tex.j2 writes text and formulas."""

import re
import unicodedata
from collections.abc import Iterator

from markupsafe import Markup

from phylocah.view.lesson.document import Document
from phylocah.view.lesson.writers.html import render
from phylocah.view.lesson.writers.typeset import Style, typeset

# Braces also keep apart what the font would join into a dash or a quotation mark.
_ESCAPES = str.maketrans(
    {mark: "\\" + mark for mark in "#$%&_{}"}
    | {mark: f"{{{mark}}}" for mark in "[]*"}
    | {mark: mark + "{}" for mark in "-,'<>"}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
    | {"`": r"\textasciigrave{}", "\u00a0": "~"}
)
_SYMBOLS = {
    "×": r"\times",
    "−": "-",
    "≈": r"\approx",
    "·": r"\cdot",
    "²": "^2",
    "√": r"\surd",
    "Σ": r"\Sigma",
    "Π": r"\Pi",
    "Δ": r"\Delta",
}
_GREEK_NAMES = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho"
_GREEK_NAMES += " sigma tau upsilon phi chi psi omega"
_SYMBOLS |= zip("αβγδεζηθικλμνξπρστυφχψω", ("\\" + n for n in _GREEK_NAMES.split()), strict=True)
# What LaTeX knows, and the T1 fonts hold. Any other character prints as its code point.
_KNOWN = re.compile("[\0-\x7f¡-¬®-ÿĀ-ĥĨ-ķĹ-ľŁ-ňŊ-ťŨ-žȘ-ț–—‘’“”…€]")
_LONGEST_WORD = 30
# Jinja's own marks are full of braces, as LaTeX is.
_SYNTAX = {
    "block_start_string": "<%", "block_end_string": "%>",
    "variable_start_string": "<<", "variable_end_string": ">>",
    "comment_start_string": "<#", "comment_end_string": "#>",
}  # fmt: skip


def to_latex(document: Document) -> str:
    filters = {
        "prose": _write_prose,
        "symbols": lambda text: Markup(_write_symbols(text)),
        "typeset": lambda term: Markup(typeset(term, _STYLE)),
        "list_unknown": _list_unknown,
    }
    return render("lesson.tex.j2", document, filters, autoescape=False, finalize=_escape, **_SYNTAX)


def _list_unknown(body: str) -> Iterator[tuple[str, str | None]]:
    """Yield the code point of each character that must be declared, and its symbol if any."""
    for character in sorted(set(_KNOWN.sub("", body)) | _SYMBOLS.keys() & set(body)):
        yield f"{ord(character):04X}", _SYMBOLS.get(character)


def _escape(value: str | float) -> str:
    if not isinstance(value, str):
        return f"{round(value, 4):g}"
    is_latex = isinstance(value, Markup)
    return str(value) if is_latex else unicodedata.normalize("NFC", value).translate(_ESCAPES)


def _write_prose(text: str) -> Markup:
    """Escape, and let a very long word break anywhere."""
    words = []
    for word in unicodedata.normalize("NFC", text).split(" "):
        pieces = re.findall(".{1,4}", word) if len(word) > _LONGEST_WORD else [word]
        words.append("\\allowbreak\n".join(map(_escape, pieces)))
    return Markup(" ".join(words))


def _write_symbols(text: str) -> str:
    text = re.sub(r"(?<=\d),(?=\d)", "{,}", text).replace(";", r"\,;\,")
    text = re.sub(r"\b(ln|min|max|det)\b", r"\\\1 ", text)
    text = re.sub(r"(?<=[ngkP])([123])\b", r"_\1", text)
    text = re.sub(r"e([−+]\d+)", r"\\cdot 10^{\1}", text)
    return re.sub("[^\0-\x7f]", lambda c: _SYMBOLS.get(c[0], rf"\text{{{c[0]}}}") + " ", text)


_STYLE = Style(
    _write_symbols,
    lambda name: rf"\text{{{_escape(name)}}}",
    r"\mathopen{}\left(%s\right)\mathclose{}",
    r"\frac{%s}{%s}",
    r"\sqrt{%s}",
    "^{%s}",
)
