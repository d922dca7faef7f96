"""The language of a job, and its catalogue. English is the source, and fr.po translates it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path

_language: ContextVar[str] = ContextVar("language")


@contextmanager
def speaking(lang: object) -> Iterator[None]:
    """Word everything inside in `lang`, "en" or "fr". Any other value keeps what is set."""
    name = str(lang).lower()
    token = _language.set(name) if name in ("en", "fr") else None
    try:
        yield
    finally:
        if token:
            _language.reset(token)


def get_language(default: str = "en") -> str:
    return _language.get(default)


def translate(english: str, lang: str | None = None) -> str:
    """Return a text's translation, with its placeholders unfilled, or the text if it has none."""
    lang = lang or get_language()
    if lang == "en" or not (found := read_catalogue(lang).get(english)):
        return english
    return re.sub(r" (?=[:;?!»%])|(?<=«) ", "\u00a0", found)


def localise(number: str, lang: str | None = None) -> str:
    """Rewrite 1,234.5% as the language has it."""
    if (lang or get_language()) == "en":
        return number
    return number.replace(",", "\u00a0").replace(".", ",").replace("%", "\u00a0%")


@cache
def read_catalogue(lang: str) -> dict[str, str]:
    """Read the .po itself, so that no compiled copy can be stale. Babel would be much slower."""
    import json

    text = Path(__file__).with_name(f"{lang}.po").read_text("utf-8").replace('"\n"', "")
    pairs = re.findall(r'\nmsgid (".+")\nmsgstr (".*")', text)
    return dict(json.loads(f"[{','.join(f'[{source},{target}]' for source, target in pairs)}]"))
