"""The short help, and the whole one."""

import re

import pytest

from phylocah.api.request.verbs import VERBS
from phylocah.cli.main import command
from phylocah.phylo.methods import METHODS
from phylocah.seq.distance.models import MODELS


@pytest.mark.parametrize("name", VERBS)
def test_the_help_is_short_and_names_every_option(phylocah, monkeypatch, name):
    monkeypatch.setenv("COLUMNS", "80")
    verb, text = command.commands[name], phylocah(name, "--help").out
    assert len(text.splitlines()) <= 60
    words = set(re.findall(r"[\w-]+", text))
    options = [each for each in verb.params if each.param_type_name == "option"]
    assert [each.name for each in options if not each.hidden and not words & {*each.opts}] == []
    assert set(verb.essentials) <= {each.name for each in options}


def test_the_whole_help_explains_every_option_method_and_model(phylocah):
    result = phylocah("tree", "--help-all")
    assert result.code == 0
    text = " ".join(result.out.split())
    helps = [
        each.help for each in command.commands["tree"].params if not getattr(each, "hidden", 1)
    ]
    assert all(" ".join(each.split()) in text for each in helps)
    assert all(row.meaning in text for row in (*METHODS, *MODELS))
    assert "x>=" not in text


def test_a_verb_offers_only_what_it_can_draw(phylocah):
    assert "--heatmap" not in phylocah("draw", "--help-all").out
    assert "--only-cluster" not in phylocah("tree", "--help-all").out


def test_a_page_repeats_the_options_of_every_group_that_decides_clusters(phylocah, tmp_path):
    (tmp_path / "in.fa").write_text(">a\nAAAACCCCGG\n>b\nAAAACCCTGG\n>c\nAAATTCCTGG\n")
    (tmp_path / "in.csv").write_text("name,x,y\na,1,2\nb,2,2\nc,9,7\n")
    for typed in ("in.fa --model p --trim-ends 1", "in.csv --metric manhattan --columns x"):
        assert phylocah("cluster", *typed.split(), "-k", 2, "-o", "out.html").code == 0
        page = (tmp_path / "out.html").read_text()
        assert all(option in page for option in re.findall(r"--\S+ \S+", typed))
