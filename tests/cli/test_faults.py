"""When things go wrong around the command: signals, full disks, closed pipes, bad caches."""

import errno
import os
import resource
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from phylocah.view.tree import child

COMMAND = [sys.executable, "-m", "phylocah"]


@pytest.fixture
def fasta(tmp_path, related, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(count):
        Path("in.fa").write_text("".join(f">{n}\n{s}\n" for n, s in related(count, 200).items()))
        return "in.fa"

    return write


def run(*arguments, **settings):
    return subprocess.run([*COMMAND, *arguments], capture_output=True, text=True, **settings)


@pytest.mark.parametrize(
    ("output", "words"),
    [("link.txt", "also an input"), ("nowhere/t.nwk", "does not exist"), ("folder", "is a folder")],
)
def test_a_bad_output_is_refused_before_reading(phylocah, output, words):
    Path("in.fa").write_text(">a\n!")
    Path("link.txt").symlink_to("in.fa")
    Path("folder").mkdir()
    result = phylocah("tree", "in.fa", "-o", output)
    assert result.code == 1 and words in result.err


def test_an_output_that_another_program_holds_is_refused_before_reading(phylocah, monkeypatch):
    def rename_as_on_windows(source, target):
        error = PermissionError(errno.EACCES, "The process cannot access the file")
        error.winerror = 32
        raise error

    Path("in.fa").write_text(">a\n!")
    Path("d.csv").write_text("earlier")
    monkeypatch.setattr(Path, "rename", rename_as_on_windows)
    result = phylocah("dist", "in.fa", "-o", "d.csv")
    assert result.code == 1 and "d.csv: it is open in another program" in result.err
    assert Path("d.csv").read_text() == "earlier" and not list(Path().glob(".*.part"))


def test_a_matrix_past_the_limit_on_files_names_that_limit(fasta):
    result = run(
        *("tree", fasta(700), "--model", "p", "--max-memory", "0.1MB"),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000)),
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
    )
    assert result.returncode == 1 and "raise ulimit -f" in result.stderr
    assert "unexpected" not in result.stderr


def test_qt_starts_from_any_folder_in_any_locale(fasta):
    installed = Path(pytest.importorskip("PyQt5").__file__).parent
    folder = Path("Téléchargements", "Łukasz").resolve()
    folder.mkdir(parents=True)
    shutil.copytree(installed, folder / "PyQt5", copy_function=os.symlink)
    path = os.pathsep.join([str(folder), *sys.path])
    settings = os.environ | {"LC_ALL": "C", "PYTHONPATH": path}
    assert run("tree", fasta(5), "-o", "t.pdf", env=settings).returncode == 0
    assert Path("t.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize(
    ("limit", "words"),
    [("_SECONDS_TO_LOAD", "had not started"), ("_SECONDS_TO_PAINT", "had not drawn")],
)
def test_a_painter_past_its_time_ends_in_an_error(phylocah, fasta, monkeypatch, limit, words):
    monkeypatch.setattr(child, limit, 0.0001)
    result = phylocah("tree", fasta(60), "-o", "t.png")
    assert result.code == 1 and words in result.err and not Path("t.png").exists()


def test_a_full_disk_leaves_the_earlier_file(fasta):
    Path("d.tsv").write_text("earlier")
    result = run(
        *("dist", fasta(60), "-o", "d.tsv"),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000)),
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
    )
    assert result.returncode == 1 and "Cannot write d.tsv" in result.stderr
    assert Path("d.tsv").read_text() == "earlier" and len(list(Path().iterdir())) == 2


@pytest.mark.parametrize(
    ("number", "code"), [(signal.SIGINT, 130), (signal.SIGTERM, 143), (signal.SIGKILL, -9)]
)
def test_a_signal_while_writing_leaves_the_earlier_file(fasta, number, code):
    Path("d.tsv").write_text("earlier")
    with subprocess.Popen(
        [*COMMAND, "dist", fasta(2500), "--long", "-q", "-o", "d.tsv"],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while process.poll() is None and not list(Path().glob(".*.part")):
            time.sleep(0.01)
        process.send_signal(number)
        assert (process.wait(), process.stderr.read()) == (code, b"")
    assert Path("d.tsv").read_text() == "earlier"
    assert number == signal.SIGKILL or not list(Path().glob(".*.part"))


def test_a_closed_pipe_is_quiet(fasta):
    command = [*COMMAND, "dist", fasta(200)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.read(10)
        process.stdout.close()
        assert (process.wait(), process.stderr.read()) == (141, b"")


def test_dev_stdout_appends_and_stdin_is_read(fasta):
    Path("log").write_text("earlier\n")
    with Path(fasta(5)).open() as source, Path("log").open("a") as log:
        subprocess.run(
            [*COMMAND, "tree", "-", "-o", "/dev/stdout"], stdin=source, stdout=log, check=True
        )
    assert Path("log").read_text() == "earlier\n" + run("tree", "in.fa").stdout


def test_a_job_past_the_memory_limit_is_refused_with_its_size(fasta):
    result = run(
        *("tree", fasta(30_000), "--model", "p", "--method", "ward"),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (2 * 10**9, 2 * 10**9)),
    )
    assert (
        result.returncode == 1
        and "needs 3.6 GB" in result.stderr
        and "--method single" in result.stderr
    )


def test_two_first_runs_a_damaged_cache_and_no_cache_all_work(tmp_path):
    code = (
        "import numpy as np, phylocah as pc; from phylocah.runtime import progress;"
        "progress.listeners.append(print);"
        "print(pc.DistanceMatrix(np.arange(499500.0))['2', '3'])"
    )

    def start(cache=tmp_path / "cache", prefix=""):
        environment = os.environ | {"NUMBA_CACHE_DIR": str(cache)}
        command = [sys.executable, "-c", prefix + code]
        return subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True)

    def compiled_in(process):
        said = process.communicate()[0]
        assert said.endswith("999.0\n")
        return "compiling" in said

    assert any([compiled_in(process) for process in [start(), start()]])  # noqa: C419
    assert not compiled_in(start())
    for file in tmp_path.rglob("*.nbc"):
        content = bytearray(file.read_bytes())
        content[len(content) // 4] ^= 0xFF
        file.write_bytes(content)
    assert compiled_in(start())
    assert not compiled_in(start())
    # Root may write anywhere, so a read-only install and home are what Numba is told it has.
    assert compiled_in(
        start(prefix="from numba.core import caching; caching.CacheImpl._locator_classes = [];")
    )


def test_a_cache_folder_is_not_tried_with_tempfile_which_may_spin_on_windows(tmp_path, monkeypatch):
    from phylocah.runtime.jit.cache import KernelCache

    monkeypatch.setattr("numba.config.CACHE_DIR", str(tmp_path / "new"))
    monkeypatch.setattr("tempfile.TemporaryFile", lambda **_: pytest.fail("tempfile was asked"))
    folder = Path(KernelCache(run).cache_path)
    assert folder.is_relative_to(tmp_path) and list(folder.iterdir()) == []
