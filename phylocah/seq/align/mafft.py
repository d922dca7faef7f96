"""Run MAFFT in a child process.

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

from phylocah.errors import PhylocahError
from phylocah.runtime.progress import stage
from phylocah.seq.alphabets import DNA, Alphabet

Mode = Literal["FFT-NS-1", "FFT-NS-2", "L-INS-i"]

_START = """
import ctypes, signal, sys
if sys.platform == "linux":
    ctypes.CDLL(None).prctl(1, signal.SIGKILL)  # PR_SET_PDEATHSIG: end with a killed parent
folder, kind, mode, memory, turn = sys.argv[1:]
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
job.vars.set_adjust_direction(int(turn))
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
        adjust_direction=turn == "1",
        threads=1,
    )
    output.write(result.to_fasta())
"""
IS_PORT = find_spec("itaxotools") is None
PROGRAM = "pymafft 0.2, a port of MAFFT" if IS_PORT else "MAFFT 7.525"
_CHILD = _START + (_PORT if IS_PORT else _ORIGINAL)


def run_mafft(
    texts: list[bytes], alphabet: Alphabet, mode: Mode, *, turn: bool, frugal: bool
) -> tuple[list[bytes], list[bool]]:
    """Return each text with gaps put in, and whether it was turned round, which `turn` allows.

    `frugal` trades time for memory that grows with the length instead of its square.
    """
    options = ["-D" if alphabet is DNA else "-P", mode, "-M -B" if frugal else " ", str(int(turn))]
    try:
        with tempfile.TemporaryDirectory(prefix="phylocah-") as folder:
            Path(folder, "input").write_bytes(b"".join(b">s\n%b\n" % text for text in texts))
            _run([sys.executable, "-P", "-c", _CHILD, folder, *options])
            output = Path(folder, "pre").read_bytes()
    except OSError as error:
        raise PhylocahError("align.failed", said=error.strerror or str(error)) from error
    records = [record.partition(b"\n") for record in output.split(b">")[1:]]
    rows = [b"".join(letters.split()).upper() for _, _, letters in records]
    letters = [len(row) - row.count(b"-") for row in rows]
    if letters != list(map(len, texts)) or len(set(map(len, rows))) > 1:
        raise PhylocahError("align.incomplete")
    return rows, [name.startswith(b"_R_") for name, _, _ in records]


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
