"""Bring phylocah/messages/fr.po in step with the English: `python tests/catalogue.py`.

New texts get an empty entry, and those that are gone lose theirs.
"""

import ast
import inspect
import re
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.pofile import read_po, write_po

from phylocah import messages
from phylocah.api.request.declaring import OPTIONS
from phylocah.api.request.verbs import VERBS
from phylocah.app.forms import label_option
from phylocah.cah.items.metrics import WORD_METRICS
from phylocah.cah.items.words import Words
from phylocah.cli.help import INPUTS
from phylocah.cli.main import command
from phylocah.phylo.methods import METHODS
from phylocah.seq.distance.models import MODELS
from phylocah.view.style.captions import load_words

PACKAGE = Path(messages.__file__).parents[1]
FRENCH = PACKAGE / "messages" / "fr.po"
# The functions that translate their first argument.
TRANSLATORS = {"translate", "phrase", "stage", "announce", "say", "self", "with_unit"}
# Babel's own header holds the date, which would change at every run.
HEADER = rb"""msgid ""
msgstr ""
"Language: fr\n"
"Content-Type: text/plain; charset=utf-8\n"

"""
CLICK = [
    "Usage:",
    "Options",
    "Commands",
    "Show this message and exit.",
    "Error: {message}",
    "Try '{command} {option}' for help.",
    "Missing argument",
    "Missing command.",
    "No such option {name!r}.",
    "No such command {name!r}.",
    "Did you mean {possibility}?",
    "(Did you mean one of: {possibilities}?)",
    "Option {name!r} requires an argument.",
    "Option {name!r} does not take a value.",
    "Argument {name!r} takes {nargs} values.",
    "Got unexpected extra argument ({args})",
    "Got unexpected extra arguments ({args})",
    "Invalid value for {param_hint}: {message}",
]
SYSTEM = [
    "No such file or directory",
    "Permission denied",
    "Not a directory",
    "No space left on device",
    "Read-only file system",
    "File name too long",
]


def find_texts():
    """Yield each English text that a user may read, and where it comes from."""
    for area in sorted(path.stem for path in PACKAGE.glob("messages/en/*.toml")):
        for code in (f"{area}.{name}" for name in messages.read_area(area)):
            yield from ((sentence, code) for sentence in messages.look_up(code))
    for name, verb in {"phylocah": command, **command.commands}.items():
        texts = [inspect.cleandoc(verb.help), verb.short_help]
        texts += [VERBS[name].printed] if name in VERBS else []
        texts += [each.help for each in verb.params if each.name not in {"inputs", *OPTIONS}]
        yield from ((text, "help") for text in texts)
    yield from ((text, "help") for row in INPUTS for text in row)
    yield from ((text, "Click") for text in CLICK)
    yield from ((text, "the system") for text in SYSTEM)
    for name, option in OPTIONS.items():
        texts = [label_option(name), option.group, option.help, *dict(option.table).values()]
        texts += [f"{name.capitalize()}s"] if option.table else []
        yield from ((text, f"option {name}") for text in texts)
    yield from ((row.meaning, f"meaning of {row.name}") for row in (*METHODS, *MODELS))
    measured = (*MODELS, *(Words(["a", "b"], metric=metric) for metric in WORD_METRICS))
    yield from ((each.unit, "a unit") for each in measured)
    for path in sorted(PACKAGE.rglob("*.py")):
        place = path.relative_to(PACKAGE).as_posix()
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            name = isinstance(node, ast.Call) and ast.unparse(node.func).rpartition(".")[2]
            if name in TRANSLATORS and node.args:
                keys = load_words()["lesson"].keys() if place.startswith("view") else ()
                texts = set(list_literals(node.args[0])).difference(keys)
                yield from ((text, place) for text in sorted(texts) if re.search("[a-z]", text))
    for group, texts in load_words().items():
        named = texts.items() if isinstance(texts, dict) else [("", text) for text in texts]
        yield from ((text, f"{group} {key}".strip()) for key, text in named)


def list_literals(node):
    if isinstance(node, ast.IfExp):
        return list_literals(node.body) + list_literals(node.orelse)
    return [node.value] if isinstance(node, ast.Constant) and isinstance(node.value, str) else []


def read_french():
    with FRENCH.open("rb") as file:
        return read_po(file, abort_invalid=True)


def update(known):
    catalogue = Catalog("fr", project="phylocah", fuzzy=False)
    for text, source in find_texts():
        if text and text not in catalogue:
            catalogue.add(text, known.get(text, ""), auto_comments=[source]).flags.clear()
    with FRENCH.open("wb") as file:
        file.write(HEADER)
        write_po(file, catalogue, width=100, omit_header=True)
    return [entry.id for entry in catalogue if entry.id and not entry.string]


if __name__ == "__main__":
    missing = update({entry.id: entry.string for entry in read_french()})
    print(f"{len(missing)} texts to translate in {FRENCH}")
