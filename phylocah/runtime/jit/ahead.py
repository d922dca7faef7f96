"""On a first run, let a second process compile a job's later kernels into the cache.

Numba compiles one kernel at a time, and only once it is called. The second process therefore
rehearses the later steps on made-up data, while the job itself compiles the earlier ones.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from subprocess import DEVNULL, Popen

from phylocah.runtime import workers
from phylocah.runtime.children import copy_environment, spell_command

_SECONDS_BETWEEN_LOOKS = 0.02

# Each hears the module of a kernel that the cache lacks, and can ask whether it is there yet.
listeners: list[Callable[[str, Callable[[], bool]], None]] = []


@contextmanager
def compiling_ahead(packages: tuple[str, ...], rehearsal: str, *words: object) -> Iterator[None]:
    """Leave the kernels of `packages` to the module `rehearsal`, if any other has to be compiled.

    If the rehearsal fails or skips a kernel, the job compiles that one itself.
    """
    started: list[Popen[bytes]] = []
    has_spare_core = workers.thread_count() > 1

    def hear(module: str, is_cached: Callable[[], bool]) -> None:
        if module.startswith(packages):
            while started and started[0].poll() is None and not is_cached():
                time.sleep(_SECONDS_BETWEEN_LOOKS)
        elif has_spare_core and not started:
            command, none = spell_command(rehearsal, *words), DEVNULL
            variables = {**copy_environment(), "OPENBLAS_NUM_THREADS": "1"}
            with suppress(OSError):  # no more processes are allowed
                started.append(Popen(command, stdin=none, stdout=none, stderr=none, env=variables))

    listeners.append(hear)
    try:
        yield
    finally:
        listeners.remove(hear)
        for child in started:
            child.kill()
            child.wait()
