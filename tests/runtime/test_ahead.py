"""A first run shares its compiling with a second process."""

import subprocess

import psutil
import pytest

from phylocah.runtime import workers
from phylocah.runtime.children import copy_environment, spell_command
from phylocah.runtime.jit import ahead


@pytest.fixture
def rehearsal(tmp_path, monkeypatch):
    """A module writes a file, and then runs more code. Return the maker and that file."""
    (folder := tmp_path / "modules").mkdir()
    monkeypatch.syspath_prepend(folder)

    def make(then):
        (folder / "actor.py").write_text(f"import sys, time\nopen(sys.argv[1], 'w')\n{then}")
        return ahead.compiling_ahead(("late",), "actor", tmp_path / "done")

    return make, tmp_path / "done"


def miss(module, file):
    for listener in ahead.listeners:
        listener(module, file.exists)


def list_actors():
    return [child for child in psutil.Process().children() if "actor" in child.cmdline()]


def test_a_late_kernel_is_awaited_and_the_rehearsal_ends_with_the_job(rehearsal):
    make, done = rehearsal
    with workers.using(threads=2), make("time.sleep(600)"):
        miss("early", done)
        miss("early", done)
        miss("late.kernels", done)
        assert done.exists() and len(list_actors()) == 1
    assert not list_actors() and not ahead.listeners


def test_the_job_goes_on_when_the_rehearsal_fails(rehearsal):
    make, done = rehearsal
    with workers.using(threads=2), make("sys.exit(1)"):
        miss("early", done)
        miss("late.kernels", done.with_name("never"))
    assert done.exists()


@pytest.mark.parametrize(("threads", "module"), [(1, "early"), (2, "late.kernels")])
def test_no_rehearsal_starts_without_a_core_or_other_work(rehearsal, threads, module):
    make, done = rehearsal
    with workers.using(threads=threads), make("time.sleep(600)"):
        miss(module, done)
        assert not list_actors()


@pytest.mark.parametrize("words", ["upgma 600", "me 300", "ml dna"])
def test_each_kind_of_method_can_be_rehearsed(words):
    command = spell_command("phylocah.phylo.rehearsal", *words.split())
    done = subprocess.run(command, env=copy_environment(), capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
