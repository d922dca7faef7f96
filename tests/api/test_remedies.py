"""Follow every way on that a refusal offers: with those options, the job must go on to its end."""

import re
import shlex
from pathlib import Path

import pytest

from phylocah.api.request.request import Request
from phylocah.api.running import perform
from phylocah.cli.main import command
from phylocah.errors import PhylocahError

CASES = Path(__file__).parents[3] / "shared" / "cases"
MOST_QUESTIONS = 3  # a remedy may lead to another question, but never back to its own

pytestmark = pytest.mark.filterwarnings("ignore::phylocah.PhylocahWarning")


def attempt(verb, paths, options):
    try:
        perform(Request(verb, options), paths)
    except PhylocahError as error:
        return error
    return None


def parse(line):
    verb, *words = shlex.split(line)
    options = command.commands[verb].make_context(verb, words).params
    paths = options.pop("inputs")
    options = {name: value for name, value in options.items() if name != "quiet"}
    return verb, [paths] if isinstance(paths, str) else list(paths), options


def ends_well(verb, paths, options, seen):
    if (error := attempt(verb, paths, options)) is None:
        return True
    if error.code in seen or len(seen) == MOST_QUESTIONS:
        return False
    ways = (options | remedy.options for remedy in error.remedies())
    return any(ends_well(verb, paths, way, [*seen, error.code]) for way in ways)


def follow_remedies(line):
    """Return the refusal of a command, if any, and those of its remedies that lead nowhere.

    Remedies that begin with "If" are rival accounts of the data, of which one must be right.
    """
    verb, paths, options = parse(line)
    if (error := attempt(verb, paths, options)) is None:
        return None, []
    works = {
        remedy.sentence: ends_well(verb, paths, options | remedy.options, [error.code])
        for remedy in error.remedies()
    }
    one_works = any(works.values())
    return error, [way for way in works if not (works[way] or (way[:3] == "If " and one_works))]


@pytest.mark.parametrize(
    "line",
    [
        "tree raw.fa --align never",
        "tree one.fa --align never --reference ref.fa",
        "tree one.fa --root midpoint --outgroup s1",
        "tree one.fa --support transfer",
        "tree one.fa --standardize",
        "tree stray.fa",
        "tree folder --model p",
        "cluster one.fa --threshold 3",
        "cluster one.fa --model p --threshold 0,05",
        "cluster one.fa -k 2 --plot-inertia p.svg",
        "explain one.fa --method me",
        "explain one.fa --method nj -k 2",
    ],
)
def test_our_own_cases(related, monkeypatch, tmp_path, line):
    monkeypatch.chdir(tmp_path)
    Path("folder").mkdir()
    rows = related(12, 400, missing="")
    files = {
        "one.fa": rows,
        "raw.fa": rows | {"s0": rows["s0"][9:]},
        "ref.fa": {"s0": rows["s0"]},
        "stray.fa": rows | {"other": related(1, 400, seed=9, missing="")["s0"]},
        **{f"folder/{name}.fa": {name: text} for name, text in rows.items()},
    }
    for path, records in files.items():
        Path(path).write_text("".join(f">{name}\n{text}\n" for name, text in records.items()))
    error, dead_ends = follow_remedies(line)
    assert error.remedies() and dead_ends == []


def list_reference_cases():
    readme, folder = CASES / "README.md", ""
    for text in readme.read_text().splitlines() if readme.exists() else ():
        if text.startswith("## "):
            folder = "".join(re.findall(r"## (\w+)/", text))
        elif found := re.match(r"\| `((?:tree|dist|cluster|explain|draw) [^`…]+)`", text):
            yield folder, re.sub(r" -o \S+", "", found[1])


@pytest.mark.parametrize(("folder", "line"), list(list_reference_cases()))
def test_the_reference_cases(monkeypatch, folder, line):
    monkeypatch.chdir(CASES / folder)
    assert follow_remedies(line)[1] == []
