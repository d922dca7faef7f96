"""All that phylocah says to its users. A message is a code and its fields; its words are data.

The code `align.too-long` is the entry `too-long` of en/align.toml. An entry is a sentence or a list
of them: what was found, and then one sentence for each way on. Sentences have these placeholders:

    {sites}              a field; a whole number gets its thousands separators
    {cap:.6g}            a field in one of Python's formats
    {names!r}            a name in quotes, or the first five of a list; {names!r:10} shows ten
    {names:is|are}       the first form if the field is 1 or has one item (in French, 0 too)
    {@mask}              the name of an option, as the command line or Python spells it
    {@align=never}       an option with a value; `true` and `false` set a flag
    {@model=$model}      the same, with a field as its value
    {@gamma=}            an option to leave out

A sentence that sets options, or leaves some out, is a remedy: the job goes on with those changes.

Each sentence is translated by fr.po (see `language`). A message is worded in the language of the
`speaking` block in which it is rendered, or outside any, in that of the job that made it.
"""

from collections.abc import Callable, Iterable, Mapping, Sized
from contextlib import suppress
from functools import cache, cached_property
from numbers import Integral, Real
from pathlib import Path
from string import Formatter
from typing import Any, NamedTuple

from phylocah.messages.language import get_language, localise, speaking, translate

# Writes an option with its value, or its name alone if the value is None.
Spelling = Callable[[str, object], str]

_NAMES_SHOWN, _LONGEST_NAME = 5, 80


def spell_as_keyword(option: str, value: object) -> str:
    if value is None:
        return f"`{option}`"
    return f'{option}="{value}"' if isinstance(value, str) else f"{option}={value!r}"


class Remedy(NamedTuple):
    sentence: str
    options: dict[str, Any]  # None leaves one out


class Message:
    """`more` are the codes of sentences to add in this case; a false one is skipped.

    As with any exception, `args` holds the text, and `type(error)(*error.args)` says the same.
    That is how other libraries copy one between processes.
    """

    def __init__(self, code: str, /, *more: object, **fields: Any) -> None:
        if " " in code:  # it is the text of another
            code, fields = "common.text", {"text": code}
        self.code, self.fields = code, fields
        self.more = tuple(str(other) for other in more if other)
        self.place = ""  # such as the file that it is about
        self.lang = get_language()

    def __str__(self) -> str:
        return self.render()

    @cached_property
    def args(self) -> Any:
        return (self.render(),)

    def render(self, spell: Spelling = spell_as_keyword) -> str:
        with speaking(get_language(self.lang)):
            text = " ".join(_fill(sentence, self.fields, spell) for sentence in self._sentences())
            return phrase("{place}: {text}", place=self.place, text=text) if self.place else text

    def remedies(self, spell: Spelling = spell_as_keyword) -> list[Remedy]:
        causes = [field for field in self.fields.values() if isinstance(field, Message)]
        found = [remedy for cause in causes for remedy in cause.remedies(spell)]
        for sentence in self._sentences():
            keys = [key for _, key, _, _ in Formatter().parse(sentence) if key and "=" in key]
            if options := dict(_read_option(key, self.fields) for key in keys):
                with speaking(get_language(self.lang)):
                    found.append(Remedy(_fill(sentence, self.fields, spell), options))
        return found

    def _sentences(self) -> list[str]:
        return [sentence for code in (self.code, *self.more) for sentence in look_up(code)]


def phrase(english: str, /, **fields: Any) -> str:
    """Return words that need no code, such as a summary's, in the language that is set."""
    return _fill(english, fields, spell_as_keyword)


def join_clauses(clauses: Iterable[str]) -> str:
    return ("\u00a0; " if get_language() == "fr" else "; ").join(clauses)


def look_up(code: str) -> list[str]:
    area, _, name = code.partition(".")
    entry = read_area(area)[name]
    return [" ".join(text.split()) for text in ([entry] if isinstance(entry, str) else entry)]


@cache
def read_area(area: str) -> dict[str, str | list[str]]:
    import tomllib

    return tomllib.loads((Path(__file__).parent / "en" / f"{area}.toml").read_text("utf-8"))


def quote_names(names: Iterable[object], most: int = _NAMES_SHOWN) -> str:
    """Return the first few names: 'a', 'b' and 12 more."""
    every = list(map(str, names))
    shown = ", ".join(
        _quote(name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 3] + "...")
        for name in every[:most]
    )
    if len(every) <= most:
        return shown
    return str(Message("common.and-more", shown=shown, others=len(every) - most))


def _quote(name: str) -> str:
    return f"«\u00a0{repr(name)[1:-1]}\u00a0»" if get_language() == "fr" else repr(name)


def _fill(sentence: str, fields: Mapping[str, Any], spell: Spelling) -> str:
    text = ""
    for literal, key, form, conversion in Formatter().parse(translate(sentence)):
        text += literal
        if key and key.startswith("@"):
            text += spell(*_read_option(key, fields))
        elif key:
            text += _write_field(fields[key], form or "", conversion == "r", spell)
    return text


def _write_field(value: Any, form: str, in_quotes: bool, spell: Spelling) -> str:
    if "|" in form:
        count = len(value) if isinstance(value, Sized) else value
        return form.split("|")[0 if count == 1 or (count == 0 and get_language() == "fr") else 1]
    if in_quotes:
        is_list = isinstance(value, Iterable) and not isinstance(value, str)
        return quote_names(value if is_list else [value], int(form or _NAMES_SHOWN))
    if isinstance(value, Message):
        return value.render(spell)
    text = format(value, form or ("," if isinstance(value, Integral) else ""))
    return localise(text) if isinstance(value, Real) else text


def _read_option(key: str, fields: Mapping[str, Any]) -> tuple[str, Any]:
    """Take `@align=never` apart. The option's name may be a field too, as in `@$option=`."""
    option, _, text = key.removeprefix("@").partition("=")
    option = fields[option[1:]] if option.startswith("$") else option
    if text.startswith("$"):
        return option, fields[text[1:]]
    with suppress(ValueError):
        return option, int(text)
    return option, {"": None, "true": True, "false": False}.get(text, text)
