"""Run what the README, the manual and `--help` show.

In a `sh` block, each line that starts with `phylocah` or `printf` runs. The lines of a `text`
block right after it must be in what it prints. A page's `python` blocks run in turn. A file that
`curl` would download is taken from the reference files, and without them its page is skipped.
"""

import inspect
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from xopen import xopen

from phylocah.api.request.verbs import VERBS
from phylocah.cah.engine.linkages import LINKAGES
from phylocah.cli.main import command
from phylocah.seq.distance.models import MODELS
from tests import options_page

ROOT = Path(__file__).parent.parent
PAGES = sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/**/*.md")])
BLOCK = re.compile(r"```(sh|python)\n(.*?)```(?:\s*```text\n(.*?)```)?", re.DOTALL)
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))

DOWNLOADS = {
    "mumps.fasta": "studies/mumps.fasta.xz",
    "mumps.tsv": "studies/mumps.tsv",
    "coi.fasta": "barcodes/geophagus354.fasta.gz",
    "coi.csv": "barcodes/geophagus_info.csv.gz",
}


@pytest.fixture
def shell(phylocah, tmp_path, request):
    shutil.copytree(ROOT / "data", tmp_path / "data")

    def run(script):
        for name in re.findall(r"^curl -o (\S+)", script, re.MULTILINE):
            with xopen(request.getfixturevalue("shared") / DOWNLOADS[name], "rb") as file:
                (tmp_path / name).write_bytes(file.read())
        said = ""
        for line in script.replace("\\\n", " ").splitlines():
            if not line.startswith(("phylocah ", "printf ")) or line.startswith("phylocah app"):
                continue  # the app never ends, and has its own tests
            words = shlex.split(line, comments=True)
            if words[0] == "printf" or {"|", ">", "<"} & set(words):
                line = line.replace("phylocah ", f"{shlex.quote(sys.executable)} -m phylocah ")
                said += subprocess.check_output(
                    line, shell=True, text=True, stderr=subprocess.STDOUT
                )
            else:
                result = phylocah(*words[1:])
                assert result.code == 0, f"{line}: {result.err}"
                said += result.out + result.err
        return said

    return run


@each_page
def test_page(page, shell, capfd):
    text, names = page.read_text(), {}
    for language, code, expected in BLOCK.findall(text):
        if language == "sh":
            said = shell(code)
        else:
            exec(code, names)
            said = capfd.readouterr().out
        for line in expected.splitlines():
            for part in re.split(r"\.\.\.|…", line):
                assert " ".join(part.split()) in " ".join(said.split())


def list_anchors(page):
    """Return the headings of a page as GitHub spells them in a link."""
    text = re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)
    titles = re.findall(r"^#+ (.+)", text, re.MULTILINE)
    return [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]


@each_page
def test_links(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in list_anchors(target), f"{path}#{anchor}"


@pytest.mark.parametrize("verb", VERBS)
def test_examples_in_the_help(verb, shell, phylocah):
    examples = inspect.cleandoc(command.commands[verb].epilog)
    assert phylocah(verb, "--help").out.rstrip().endswith(examples.splitlines()[-1])
    assert shell(examples)


def test_the_page_of_options_is_up_to_date():
    written = options_page.PAGE.read_text("utf-8")
    assert written == options_page.make_page(), "run python tests/options_page.py"


def test_the_manual_has_every_row_of_the_tables():
    text = (ROOT / "docs/reference/methods.md").read_text("utf-8")
    assert all(f"`{row.name}`" in text for row in (*MODELS, *LINKAGES))
    assert all(f"| {model.formula} |" in text for model in MODELS)


def test_the_manual_has_every_public_name():
    text = (ROOT / "docs/reference/python.md").read_text("utf-8")
    stub = (ROOT / "phylocah/__init__.pyi").read_text("utf-8")
    names = re.findall(r" as (\w+)", stub)
    assert names
    assert [name for name in names if not re.search(rf"`(pc\.)?{name}\b", text)] == []
