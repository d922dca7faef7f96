"""Messages are data: code and catalogue must agree, and each door spells options its own way."""

import ast
import pickle
import re
from pathlib import Path
from string import Formatter

import pytest

import phylocah as pc
from phylocah import messages
from phylocah.api.request.declaring import OPTIONS
from phylocah.cli.console import render
from phylocah.messages import Message

PACKAGE = Path(pc.__file__).parent
AREAS = sorted(path.stem for path in PACKAGE.glob("messages/en/*.toml"))
CODES = {f"{area}.{name}" for area in AREAS for name in messages.read_area(area)}
CODE = re.compile(rf"({'|'.join(AREAS)})\.[a-z0-9]+(-[a-z0-9]+)*")
MAKERS = {"Message", "PhylocahError", "warn"}


@pytest.fixture(scope="module")
def nodes():
    return [
        node for path in PACKAGE.rglob("*.py") for node in ast.walk(ast.parse(path.read_text()))
    ]


def codes_in(node):
    texts = (part.value for part in ast.walk(node) if isinstance(part, ast.Constant))
    return {text for text in texts if isinstance(text, str) and CODE.fullmatch(text)}


def fields_of(code):
    keys = [key for text in messages.look_up(code) for _, key, _, _ in Formatter().parse(text)]
    plain = {key for key in keys if key and not key.startswith("@")}
    return plain | set(re.findall(r"\$(\w+)", " ".join(filter(None, keys))))


def test_every_code_has_an_entry_and_every_entry_is_used(nodes):
    used = set().union(*(codes_in(node) for node in nodes if isinstance(node, ast.Constant)))
    for template in PACKAGE.glob("app/templates/*"):
        used |= set(re.findall(r"(?<!filename=')\bapp\.[a-z-]+", template.read_text()))
    names = {name.replace("_", "-") for name in OPTIONS}
    used |= CODES & {f"app.{kind}-{name}" for kind in ("label", "hint") for name in names}
    assert used == CODES


def test_every_call_gives_the_fields_of_its_sentences(nodes):
    for call in nodes:
        is_maker = isinstance(call, ast.Call) and getattr(call.func, "id", "") in MAKERS
        if is_maker and all(given := {keyword.arg for keyword in call.keywords}):
            for code in set().union(*map(codes_in, call.args)):
                assert fields_of(code) <= given, code


@pytest.fixture
def example(monkeypatch):
    entries = {
        "shifted": [
            "{names!r:2} {names:is|are} out of step at {sites} {sites:site|sites}.",
            "Use {@align=always} with {@min_overlap=1}, or see {@mask}.",
            "Leave out {@gamma=}.",
        ],
        "other": "Use {@model=$model} and {@similarity=false}.",
        "and-more": "{shown} and {others} more",
    }
    monkeypatch.setattr(messages, "read_area", lambda area: entries)
    fields = {"names": ["a", "{b}", "c"], "sites": 1500, "model": "k80"}
    return pc.PhylocahError("x.shifted", None, "x.other", **fields)


def test_a_message_can_be_copied_through_its_args():
    note = pc.PhylocahWarning("common.and-more", shown="{a}", others=1200)
    assert note.args == ("{a} and 1,200 more",)
    assert str(type(note)(*note.args)) == "{a} and 1,200 more"


def test_each_door_spells_the_options_its_own_way(example):
    start = "'a', '{b}' and 1 more are out of step at 1,500 sites. "
    assert str(example) == start + (
        'Use align="always" with min_overlap=1, or see `mask`. Leave out `gamma`. '
        'Use model="k80" and similarity=False.'
    )
    assert render(example) == start + (
        "Use --align always with --min-overlap 1, or see --mask. Leave out --gamma. "
        "Use --model k80 and --no-similarity."
    )
    assert str(Message("x.shifted", names=["a"], sites=1)).startswith(
        "'a' is out of step at 1 site."
    )


def test_remedies_are_options_with_values_and_travel_between_processes(example):
    assert [remedy.options for remedy in pickle.loads(pickle.dumps(example)).remedies()] == [
        {"align": "always", "min_overlap": 1},
        {"gamma": None},
        {"model": "k80", "similarity": False},
    ]


def test_a_message_offers_the_remedies_of_its_cause():
    cause = pc.PhylocahError("jobs.no-lesson", method="me")
    error = pc.PhylocahError("jobs.not-written", paths=["a.svg"], reason=cause)
    assert [remedy.options for remedy in error.remedies()] == [{"method": "nj"}]
