"""French follows --lang, the locale or the keyword, and changes no file of data."""

import re
import subprocess
import sys
from string import Formatter

import pytest

import phylocah as pc
from phylocah.messages import Message, phrase
from phylocah.messages.language import get_language, read_catalogue, speaking
from phylocah.runtime import workers
from tests import catalogue


def plain(text):
    return " ".join(str(text).split())  # with ordinary spaces for those that do not break


@pytest.fixture(scope="module")
def entries():
    return [entry for entry in catalogue.read_french() if entry.id]


def list_placeholders(text):
    """Return those that show something, and the fields that only choose between two forms."""
    parts = [part[1:] for part in Formatter().parse(text) if part[1] is not None]
    choosing = {key for key, form, _ in parts if "|" in form}
    assert all(form.count("|") <= 1 for _, form, _ in parts), text
    shown = [part for part in parts if "|" not in part[1]]
    return (set(shown), [key for key, _, _ in shown].count("")), choosing


def test_every_text_has_a_translation_and_none_is_stale(entries):
    """To mend this, run `python tests/catalogue.py` and fill in the empty entries of fr.po."""
    texts = {text for text, _ in catalogue.find_texts() if text}
    assert texts - {entry.id for entry in entries if entry.string and not entry.fuzzy} == set()
    assert {entry.id for entry in entries} - texts == set()


def test_a_translation_has_the_placeholders_of_its_english(entries):
    for entry in (entry for entry in entries if entry.string):
        (english, given), (french, used) = map(list_placeholders, (entry.id, entry.string))
        assert french == english, entry.id
        assert used <= given | {key for key, _, _ in english[0]}, entry.id


def test_the_quick_reader_reads_what_babel_does(entries):
    assert read_catalogue("fr") == {entry.id: entry.string for entry in entries}


def test_french_has_its_own_numbers_quotes_and_plural():
    with speaking("fr"):
        text = Message("jobs.no-groups", names=["a.1", "b,2", "c", "d"]).render()
        assert "« a.1 », « b,2 », « c » et 1 autre" in plain(text)
        assert [phrase("{n} {n:site|sites}", n=n) for n in (0, 1500)] == [
            "0 site",
            "1\u00a0500 sites",
        ]
        assert phrase("{x:.1%} {name}", x=0.125, name="v1.2") == "12,5\u00a0% v1.2"
    assert phrase("{n} {n:site|sites}", n=0) == "0 sites"


def test_a_remedy_is_typed_alike_in_both_languages():
    message = Message("options.decimal-comma", text="2,5", single=2.5, both="2.0,5")
    english = message.remedies()
    with speaking("fr"):
        french = message.remedies()
    assert [each.options for each in french] == [each.options for each in english]
    assert french[0].sentence == "Pour un seul, écrivez threshold=2.5."


def test_python_follows_its_keyword_and_not_the_locale(monkeypatch):
    monkeypatch.setenv("LC_ALL", "fr_FR.UTF-8")
    for options, words in (({"lang": "fr"}, "attend un entier"), ({}, "takes a whole number")):
        with pytest.raises(pc.PhylocahError) as caught:
            pc.build_tree({"a": "ACGT", "b": "ACGA"}, bootstrap="x", **options)
        assert words in str(caught.value)
    assert get_language() == "en"


def test_threads_speak_the_language_of_their_job():
    with speaking("fr"), workers.using(threads=2):
        made = list(workers.on_threads(lambda _: Message("files.empty"), range(4)))
    assert set(map(str, made)) == {"Ce fichier est vide."}


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("tree --help", "Options principales :"),
        ("app --help", "Écoute sur ce port"),
        ("tree in.fa --methd nj", "Erreur : L'option '--methd' n'existe pas."),
        ("tree in.fa --seed x", "--seed attend un entier"),
        ("compare a.nwk b.nwk", "erreur : a.nwk : Impossible de lire ce fichier : il n'existe"),
        ("tree in.fa --model p", "3 séquences d'ADN, 1 200 sites, modèle p, méthode upgma"),
    ],
)
def test_the_command_follows_lang_or_the_locale(phylocah, monkeypatch, tmp_path, typed, words):
    rows = (f">{name}\n{name * 12}{'ACGT' * 297}\n" for name in "ACG")
    (tmp_path / "in.fa").write_text("".join(rows))

    def is_french(*more):
        result = phylocah(*typed.split(), *more)
        return words in plain(result.out + result.err)

    assert is_french("--lang", "fr") and not is_french()
    monkeypatch.setenv("LC_ALL", "fr_FR.UTF-8")
    assert is_french() and not is_french("--lang=en")


@pytest.mark.parametrize(
    "typed",
    [
        "cluster {mice} --model snp --method single --threshold 3.5,9 --min-size 2 --silhouette "
        "--max-missing 0.04 --metadata ../groups.csv --group-by place -o a.tsv -o a.html "
        "--summary b.tsv --crossing c.csv --samples d.tsv --methods e.txt",
        "tree {mice} --gaps complete --gamma 0.5 --bootstrap 5 --trim-ends 2 -o a.nwk -o a.nex "
        "-o a.xml --mutations b.tsv --methods c.txt",
        "dist {mice} --metadata ../groups.csv --group-by place -o a.csv",
        "dist {mice} --long -o a.tsv",
        "cluster {points} -k 2 --standardize -o a.csv --describe b.tsv --methods c.txt",
    ],
)
def test_files_of_data_are_the_same_in_both_languages(phylocah, examples, tmp_path, typed):
    mice, points = examples / "woodmouse.fasta", examples.parent / "cours" / "sept_points.csv"
    names = re.findall(r">(\S+)", mice.read_text())
    rows = (f"{name},{'north' if k % 2 else 'south'}\n" for k, name in enumerate(names))
    (tmp_path / "groups.csv").write_text("name,place\n" + "".join(rows))
    written = []
    for lang in ("en", "fr"):
        (folder := tmp_path / lang).mkdir()
        words = [word.format(mice=mice, points=points) for word in typed.split()]
        with pytest.MonkeyPatch.context() as patch:
            patch.chdir(folder)
            result = phylocah(*words, "--lang", lang)
        assert result.code == 0, result.err
        written.append({path.name: path.read_bytes() for path in folder.iterdir()})
    assert written[0] and written[0] == written[1]


def test_english_never_reads_the_catalogue(examples):
    script = (
        "import sys; from phylocah.cli.main import run; from phylocah.messages import language\n"
        "assert run(['tree', sys.argv[1], '--lang', 'en']) == run(['tree', '--help']) == 0\n"
        "assert not language.read_catalogue.cache_info().misses and 'babel' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script, examples / "exercice.fasta"], check=True)


def test_the_french_readme_shows_the_matrix_that_it_runs(examples):
    readme = (examples.parents[1] / "README.fr.md").read_text("utf-8")
    assert (examples.parent / "cours" / "cinq_especes.txt").read_text("utf-8") in readme
