"""The forms follow the declared options, and the words come from the catalogue."""

import re
from pathlib import Path

import pytest

from phylocah import app
from phylocah.api.request.declaring import OPTIONS
from phylocah.api.request.request import Request
from phylocah.app.jobs import JOBS
from phylocah.messages import Message

FOLDER = Path(app.__file__).parent


@pytest.mark.parametrize("job", JOBS.values(), ids=JOBS)
def test_each_job_is_a_request_that_its_verb_takes(job):
    assert all(OPTIONS[name].is_for(job.verb) for name in job.shown.split())
    cut = {"threshold": "1"} if "threshold" in job.shown else {}
    outputs = {"outputs": [f"x{ending}" for ending in job.formats.split()]} if job.formats else {}
    Request(job.verb, {**job.settings, **cut, **outputs})


def test_a_form_has_every_option_that_suits_the_data(visitor):
    page = visitor.run(visitor.root + "data", example="six_points.csv")
    form = page.raw.partition('<form id="classes"')[2].partition("</form>")[0]
    suited = {
        name
        for name, option in OPTIONS.items()
        if option.is_for("cluster")
        and option.suits("points", ...)
        and "cluster" not in option.hidden
    }
    assert set(re.findall(r' name="(\w+)"', form)) ^ suited == {"shown", "lang", "executor"}


def test_a_file_of_several_trees_is_a_question_with_a_button(visitor):
    page = visitor.run(visitor.root + "data", pasted="((a,b),(c,d));\r\n((a,c),(b,d,e));\r\n")
    remedy = re.search(r'name="remedy" value="([^"]*)"', page.text)[1]
    page = visitor.run(page.path + "/again", remedy=remedy)
    assert '<form id="draw"' in page.raw
    assert 'name="tree" value="1"' in page.raw


def test_a_remedy_about_the_picture_only_draws_the_saved_tree(visitor):
    reading = visitor.run(visitor.root + "data", example="primates.fasta")
    page = visitor.run(reading.path + "/jobs/quick", width="30mm", font_size="12")
    remedy = re.search(r'name="remedy" value="([^"]*Width[^"]*)"', page.text)[1]
    page = visitor.run(page.path + "/again", remedy=remedy)
    assert re.search(r"phylocah draw primates-tree\.nex .*--width", page.text)
    assert "data-branch" in page.raw


def test_the_pages_show_letters_and_short_numbers(visitor):
    gaps = "-" * 70
    reading = visitor.run(visitor.root + "data", pasted=f">a\n{gaps}ACGTTG\n>b\n{gaps}ACGTCA\n")
    assert ">ACGTTG" in reading.raw
    assert "<td>0.33333</td>" in visitor.run(reading.path + "/jobs/distances", model="p").raw


def test_no_data_and_two_files_of_one_name_are_refused(visitor):
    assert str(Message("app.no-data")) in visitor.post(visitor.root + "data", pasted=" ").text
    twice = visitor.post(visitor.root + "data", [("data", "x.fa", b">a\nA\n")] * 2)
    assert str(Message("app.same-name", name="x.fa")) in twice.text


@pytest.mark.parametrize("path", sorted(FOLDER.glob("templates/*")), ids=lambda path: path.name)
def test_a_template_has_no_words_of_its_own(path):
    html = re.sub(r"\{([{%#]).*?[}%#]\}", "", path.read_text("utf-8"), flags=re.DOTALL)
    labels = re.findall(r'(?:title|placeholder|aria-label|alt)="([^"]*)"', html)
    text = " ".join([re.sub(r"<[^>]*>", " ", html), *labels])
    assert set(re.findall(r"[^\W\d]+", text)) <= {"phylocah"}


def test_the_examples_are_those_that_the_data_folder_credits(examples):
    for source in (examples / "primates.fasta", examples.parent / "cours" / "six_points.csv"):
        assert (FOLDER / "examples" / source.name).read_bytes() == source.read_bytes()
