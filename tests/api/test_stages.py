"""One request through every door, and stages that change nothing that they are given."""

import numpy as np
import pytest

import phylocah as pc
from phylocah.api.request.declaring import OPTIONS
from phylocah.api.request.request import Request
from phylocah.api.request.verbs import VERBS
from phylocah.cli.main import command
from phylocah.io.sequences import reader


def write(path, rows):
    path.write_text("".join(f">{name}\n{text}\n" for name, text in rows.items()))
    return path


@pytest.mark.parametrize("verb", VERBS)
def test_python_takes_every_option_of_the_command(verb):
    typed = {each.name for each in command.commands[verb].params}
    keywords = {name for name, option in OPTIONS.items() if option.is_for(verb)}
    assert typed - keywords <= {"inputs", "quiet", "debug", "help_all"}


def test_python_and_the_command_write_the_same_files(phylocah, related, tmp_path):
    path = write(tmp_path / "in.fa", related(6, 300, missing=""))
    words = "--align never --trim-ends 7 --exclude s2 --method nj --bootstrap 5 --lang en"
    files = "-o a.nwk --consensus ca.nwk --save-alignment a.fa"
    assert phylocah("tree", path, *words.split(), *files.split()).code == 0
    options = {"align": "never", "trim_ends": 7, "exclude": "s2", "method": "nj", "bootstrap": 5}
    tree = pc.build_tree(
        path, outputs="b.nwk", consensus="cb.nwk", save_alignment="b.fa", **options
    )
    assert tree.pairs.samples.sites == 300 - 2 * 7
    for name in ("{}.nwk", "c{}.nwk", "{}.fa"):
        assert (tmp_path / name.format("a")).read_text() == (
            tmp_path / name.format("b")
        ).read_text()


def test_a_request_is_frozen_and_knows_its_keywords():
    request = Request("tree", {"gamma": "0,5", "model": "K80"})
    assert (request.gamma, request.model, request.method) == (0.5, "k80", "upgma")
    assert request.change(gamma=None).gamma is None and request.gamma == 0.5
    with pytest.raises(AttributeError):
        request.gamma = 1
    with pytest.raises(TypeError, match="'threshold'"):
        Request("tree", {"threshold": 3})


def test_excluding_nobody_leaves_the_callers_sequences_as_they_were(related, tmp_path):
    sequences = pc.read_sequences(related(5, 200))
    history = sequences.history
    (tmp_path / "list.txt").write_text("someone_else\n")
    with pytest.warns(pc.PhylocahWarning):
        tree = pc.build_tree(sequences, exclude=tmp_path / "list.txt")
    assert len(tree) == 5 and tree.history.prepared
    assert sequences.history is history and not history.prepared


def test_a_way_of_reading_is_never_ignored_on_what_is_already_read(related):
    rows = related(4, 200, missing="")
    trimmed = pc.distances(pc.read_sequences(rows), model="snp", trim_ends=50)
    by_hand = pc.distances({name: text[50:-50] for name, text in rows.items()}, model="snp")
    assert np.array_equal(trimmed.values, by_hand.values)
    with pytest.raises(pc.PhylocahError) as refusal:
        pc.build_tree(by_hand, similarity=True)
    assert refusal.value.code == "jobs.already-read"


@pytest.mark.parametrize("held", [10**9, 1000])
def test_the_size_of_an_input_switches_off_no_check(monkeypatch, related, tmp_path, held):
    monkeypatch.setattr(reader, "_LETTERS_HELD", held)
    other = {f"x{name}": text for name, text in related(8, 600, seed=1, missing="").items()}
    with pytest.raises(pc.PhylocahError, match="chance"):
        pc.distances(related(8, 600, missing="") | other, model="p")

    random, files = np.random.default_rng(0), []
    for run in "ab":  # two sets of SNPs, as many by chance
        letters = random.permuted(np.tile(list("ACGT"), (200, 1)), axis=1)
        has_other = random.permuted(np.tile([0, 0, 0, 0, 1, 1], (200, 1)), axis=1)
        rows = np.take_along_axis(letters, has_other, axis=1).T
        files.append(write(tmp_path / run, {f"{run}{k}": "".join(r) for k, r in enumerate(rows)}))
    with pytest.raises(pc.PhylocahError, match="separate runs"):
        pc.distances(files, model="snp")


@pytest.mark.parametrize("held", [10**9, 1000])
def test_an_excluded_record_of_another_length_leaves_an_alignment(monkeypatch, related, held):
    monkeypatch.setattr(reader, "_LETTERS_HELD", held)
    rows = related(12, 400)
    found = pc.distances(rows | {"short": "ACGT" * 9}, model="snp", exclude="short")
    assert np.array_equal(found.values, pc.distances(rows, model="snp", align="never").values)


@pytest.mark.filterwarnings("ignore:The sequences were aligned")
@pytest.mark.parametrize("queries", [400, 390])
def test_a_large_collection_gives_the_pairs_of_a_small_one(monkeypatch, related, queries):
    rows = related(12, 400, missing="")
    own = {"q": rows["s3"][:queries]}
    small = list(pc.list_pairs(own, against=rows, model="snp"))
    monkeypatch.setattr(reader, "_LETTERS_HELD", 1000)
    assert list(pc.list_pairs(own, against=rows, model="snp")) == small
    assert ("q", "s3", 0, 0, queries) in small
