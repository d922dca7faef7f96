import gc
import os
import shutil
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest

ROOT = Path(__file__).parent.parent
# The tests read English, whatever the locale of whoever runs them.
os.environ["LC_MESSAGES"] = "C"
os.environ.pop("LC_ALL", None)
# Without bytecode, each of the many child processes would compile the package again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
# As in the command: idle BLAS threads spin, and compiling kernels makes many objects.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
gc.set_threshold(100_000)


@pytest.fixture(scope="session")
def examples():
    """The folder of the example FASTA files."""
    return ROOT / "data" / "fasta"


@pytest.fixture(scope="session")
def shared():
    """The folder of reference files, which is not part of the project."""
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the reference files are not beside this checkout")
    return folder


@pytest.fixture
def phylocah(capfd, monkeypatch, tmp_path):
    """Run a command line in this process, in an empty folder."""
    from phylocah.cli.main import run

    monkeypatch.chdir(tmp_path)

    def command(*arguments):
        capfd.readouterr()
        code = run([str(argument) for argument in arguments])
        return SimpleNamespace(code=code, **capfd.readouterr()._asdict())

    return command


@pytest.fixture
def uncompiled(monkeypatch):
    """Run every kernel as Python, which is sooner done than compiling one for a single test."""
    monkeypatch.setattr("phylocah.runtime.jit.kernels.Kernel.sized", lambda own, _: own.source)


@pytest.fixture(scope="session")
def rscript():
    """Run R code with ape loaded, and return what it prints."""
    command = ["Rscript", "-e", "suppressMessages(library(ape))"]
    if not shutil.which("Rscript") or subprocess.run(command, capture_output=True).returncode:
        pytest.skip("R with ape is not installed")
    return lambda code: subprocess.check_output([*command, "-e", code], text=True)


@pytest.fixture(scope="module")
def playwright():
    sync_api = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
    with sync_api.sync_playwright() as running:
        yield running


@pytest.fixture(scope="module")
def chromium(playwright):
    """The Chromium on PATH."""
    if not (program := shutil.which("chromium")):
        pytest.skip("there is no chromium on PATH")
    running = playwright.chromium.launch(executable_path=program)
    yield running
    running.close()


@pytest.fixture(scope="session")
def related():
    """Make {name: letters}, each a mutated copy of an earlier one, with missing stretches."""
    import numpy as np  # after BLAS has its setting

    def make(count, sites, seed=0, rate=0.03, letters="ACGT", missing="N-"):
        random = np.random.default_rng(seed)
        rows = [random.choice(list(letters), sites)]
        for _ in range(count - 1):
            row = rows[random.integers(len(rows))].copy()
            hit = random.random(sites) < rate
            row[hit] = random.choice(list(letters), hit.sum())
            rows.append(row)
        for row in rows if missing else ():
            start = random.integers(sites)
            row[start : start + random.integers(1 + sites // 10)] = random.choice(list(missing))
        return {f"s{number}": "".join(row) for number, row in enumerate(rows)}

    return make
