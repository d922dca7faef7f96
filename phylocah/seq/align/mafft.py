"""Run MAFFT in a child process, in the mode that suits the job.

Its C code prints, ends the process on an error and cannot be interrupted; a child can be killed.
It gets one thread: in this build, more of them print through Python without its lock, and crash.
"""

import subprocess
import sys
import tempfile
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from subprocess import DEVNULL, PIPE
from typing import Literal

import numpy as np

from phylocah.cah.items.history import Step
from phylocah.errors import PhylocahError
from phylocah.runtime.memory import require
from phylocah.runtime.progress import stage
from phylocah.seq.align.filling import Filled, fill_missing_runs
from phylocah.seq.align.plan import TooBigToAlign
from phylocah.seq.alphabets import DNA, Alphabet
from phylocah.seq.kmers import kmers

Mode = Literal["FFT-NS-1", "FFT-NS-2", "L-INS-i"]

MAX_CELLS = 2 * 10**11
# MAFFT cuts close sequences at anchors. Distant ones fill a table of every site against every site.
LONGEST_IN_ONE_TABLE = 12_000
_BYTES_A_CELL, _BYTES_A_CELL_IN_PORT = 8, 12
# L-INS-i aligns every pair, which takes some seconds at these limits.
_ACCURATE_SEQUENCES, _ACCURATE_LENGTH, _ACCURATE_LETTERS = 200, 3000, 30_000
_FEW_LETTERS = 8000  # and here so little time that close sequences get it too
_KATOH = "Katoh and Standley (2013). Mol. Biol. Evol. 30:772–780"

_START = """
import ctypes, signal, sys
if sys.platform == "linux":
    ctypes.CDLL(None).prctl(1, signal.SIGKILL)  # PR_SET_PDEATHSIG: end with a killed parent
folder, kind, mode, memory = sys.argv[1:]
trees, rounds = (1, 2) if mode == "L-INS-i" else (int(mode[-1]), 0)
"""
_ORIGINAL = """
from itaxotools import _mafft
from itaxotools.mafftpy import MultipleSequenceAlignment

# The wrapper knows one guide tree and global pairs. These are the options of MAFFT's own script.
def with_local_pairs(pair, run=_mafft.tbfast, **options):
    del pair["A"]
    run(pair=pair | {"L": None, "g": "-0.100", "h": "0.100"}, O=None, **options)

def with_trees(run=_mafft.disttbfast, **options):
    run(**options | {"E": trees})

_mafft.tbfast, _mafft.disttbfast = with_local_pairs, with_trees
job = MultipleSequenceAlignment(folder + "/input", strategy="ginsi" if rounds else "fftns1")
job.target, job.log = folder, folder + "/log"
job.vars.seqtype, job.vars.memopt, job.vars.iterate = kind, memory, rounds
job.run()
"""
# The original has no wheel for ARM Linux. This port to Rust has, but is never frugal.
_PORT = """
import pymafft

with open(folder + "/pre", "w") as output:
    result = pymafft.align_file(
        folder + "/input",
        strategy="linsi" if rounds else "fftns2",
        maxiterate=rounds,
        retree=trees,
        seq_type="nuc" if kind == "-D" else "amino",
        threads=1,
    )
    output.write(result.to_fasta())
"""
IS_PORT = find_spec("itaxotools") is None
PROGRAM = "pymafft 0.2, a port of MAFFT" if IS_PORT else "MAFFT 7.525"
_CHILD = _START + (_PORT if IS_PORT else _ORIGINAL)


def align_by_mafft(texts: list[bytes], alphabet: Alphabet) -> tuple[list[bytes], Step]:
    """Put gaps in distinct texts, of which the fullest come first, and say how."""
    mode, frugal = _plan(texts or [b""], alphabet)
    if len(texts) > 1:
        whole = fill_missing_runs(texts, alphabet)
        rows = run_mafft([one.text for one in whole], alphabet, mode, frugal=frugal)
        texts = list(map(Filled.own_row, whole, rows))
    how = mode + ", two rounds" * (mode == "L-INS-i")
    return texts, Step(f"The sequences were aligned with {PROGRAM} ({how})", _KATOH)


def _plan(texts: list[bytes], alphabet: Alphabet) -> tuple[Mode, bool]:
    """Refuse a job that is too big. Return the mode, and whether it must save memory."""
    longest, letters = max(map(len, texts)), sum(map(len, texts))
    unshared = _count_unshared(texts, alphabet)
    distant = sum(len(t) for t, count in zip(texts, unshared, strict=True) if 2 * count > len(t))
    frugal = longest > LONGEST_IN_ONE_TABLE and distant > 0
    if frugal and distant * longest > MAX_CELLS:
        raise TooBigToAlign("align.too-long", longest=longest)
    # A table spans a stretch without anchors, and shared k-mers are such anchors.
    side = 0 if frugal else min(max(unshared), LONGEST_IN_ONE_TABLE)
    table = _BYTES_A_CELL * side**2
    if IS_PORT:
        table = _BYTES_A_CELL_IN_PORT * (longest if distant else max(unshared)) ** 2
    require(table + _BYTES_A_CELL * len(texts) ** 2, "align.memory", "align.elsewhere")
    are_few = len(texts) < _ACCURATE_SEQUENCES and letters <= _ACCURATE_LETTERS
    is_worth_it = 2 * distant > letters or letters <= _FEW_LETTERS
    if are_few and longest < _ACCURATE_LENGTH and is_worth_it and not frugal:
        return "L-INS-i", frugal
    return "FFT-NS-2" if distant and not frugal else "FFT-NS-1", frugal


def _count_unshared(texts: list[bytes], alphabet: Alphabet) -> list[int]:
    """Return how many sites of each text start no k-mer of the first."""
    states, k = len(alphabet.plain), 12 if alphabet is DNA else 5
    codes = map(alphabet.encode, texts)
    known = np.zeros(states**k + 1, dtype=bool)
    known[kmers(next(codes), states, k)] = True
    known[-1] = False
    return [0, *(len(row) - int(known[kmers(row, states, k)].sum()) for row in codes)]


def run_mafft(texts: list[bytes], alphabet: Alphabet, mode: Mode, *, frugal: bool) -> list[bytes]:
    """`frugal` trades time for memory that grows with the length instead of its square."""
    options = ["-D" if alphabet is DNA else "-P", mode, "-M -B" if frugal else " "]
    try:
        with tempfile.TemporaryDirectory(prefix="phylocah-") as folder:
            Path(folder, "input").write_bytes(b"".join(b">s\n%b\n" % text for text in texts))
            _run([sys.executable, "-P", "-c", _CHILD, folder, *options])
            output = Path(folder, "pre").read_bytes()
    except OSError as error:
        raise PhylocahError("align.failed", said=error.strerror or str(error)) from error
    rows = [b"".join(record.split()[1:]).upper() for record in output.split(b">")[1:]]
    letters = [len(row) - row.count(b"-") for row in rows]
    if letters != list(map(len, texts)) or len(set(map(len, rows))) > 1:
        raise PhylocahError("align.incomplete")
    return rows


def _run(command: list[str]) -> None:
    with (
        stage("Aligning") as advance,
        subprocess.Popen(command, stdin=DEVNULL, stdout=DEVNULL, stderr=PIPE) as child,
    ):
        try:
            while child.returncode is None:
                advance(0)  # MAFFT does not say how far it is, but a bar shows that it runs
                with suppress(subprocess.TimeoutExpired):
                    errors = child.communicate(timeout=0.2)[1]
        finally:
            child.kill()
            child.wait()
    if child.returncode:
        said = errors.decode(errors="replace").strip().rpartition("\n")[2]
        raise PhylocahError("align.failed", said=said[:200] or child.returncode)
