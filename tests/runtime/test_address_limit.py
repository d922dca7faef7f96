"""`ulimit -v` refuses only what would not fit, and the message names it."""

import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces this limit")

# The limit is counted from what the process has mapped, which differs between machines.
_START = """
import resource, sys, numpy, psutil
from phylocah.cli import main
from phylocah.runtime import memory
limit = psutil.Process().memory_info().vms + int(sys.argv[1]) * 10**6
resource.setrlimit(resource.RLIMIT_AS, (limit, limit))
"""


def run(megabytes, code):
    command = [sys.executable, "-c", _START + code, str(megabytes)]
    return subprocess.run(command, capture_output=True, text=True, timeout=60)


def test_what_fits_beside_the_compiler_is_allowed():
    code = "memory.require(200e6, 'runtime.input-too-large')"
    assert run(500, code).returncode == 0
    assert "ulimit -v" in run(300, code).stderr


def test_a_compiler_that_cannot_be_loaded_is_no_bug_to_report():
    code = "main.command.invoke = lambda _: __import__('numba'); sys.exit(main.run(['tree']))"
    result = run(40, code)
    assert result.returncode == 1
    assert "ulimit -v" in result.stderr and "report" not in result.stderr
