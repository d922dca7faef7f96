"""Set a formula in two dimensions, with fraction bars, roots and exponents."""

import re
from collections.abc import Callable
from typing import NamedTuple

from phylocah.view.lesson.wording import CLOSE, OPEN, Term

_TOKENS = re.compile(f"{OPEN}[^{CLOSE}]*{CLOSE}|[() √^]|[^() √^{OPEN}]+")


class Style(NamedTuple):
    """How a format writes each thing; the strings have a %s for each part."""

    symbols: Callable[[str], str]
    name: Callable[[str], str]
    brackets: str
    fraction: str
    root: str
    exponent: str


class _Word(NamedTuple):
    """What stands between two spaces."""

    text: str = ""
    inside: str | None = None  # the same without its brackets, if they enclose all of it
    source: str = ""


def typeset(term: Term, style: Style) -> str:
    levels = [[_Word()]]  # the words so far, at each depth of brackets
    for token in _TOKENS.findall(term.text):
        if token == "(":
            levels.append([_Word()])
        elif token == " ":
            levels[-1].append(_Word())
        elif token == ")":
            inside = _join_words(levels.pop(), style)
            word = levels[-1][-1]
            form = {"√": style.root, "^": style.exponent}.get(word.source[-1:], style.brackets)
            alone = None if word.source else inside
            levels[-1][-1] = _Word(word.text + form % inside, alone, word.source + ")")
        else:
            word = levels[-1][-1]
            text = style.name(token[1:-1]) if token[0] == OPEN else style.symbols(token.strip("√^"))
            levels[-1][-1] = _Word(word.text + text, None, word.source + token)
    return _join_words(levels[0], style)


def _join_words(words: list[_Word], style: Style) -> str:
    done: list[_Word] = []
    for word in words:
        if len(done) > 1 and done[-1].source == "/":
            (over, _), done, sign = done[-2:], done[:-2], ""
            if over.source.startswith("−"):
                sign = style.symbols("−")
            parts = (over.inside or over.text.removeprefix(sign), word.inside or word.text)
            word = _Word(sign + style.fraction % parts)
        done.append(word)
    return " ".join(word.text for word in done)
