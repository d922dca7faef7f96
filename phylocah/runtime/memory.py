"""Know what memory there is before taking it, and put a matrix on disk when it does not fit."""

import errno
import mmap
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from phylocah.errors import PhylocahError, warn
from phylocah.messages import phrase
from phylocah.runtime.arrays import Floats
from phylocah.runtime.workers import thread_count

# Asking the system costs more than a small job, and such a job fits wherever Python does.
_ALWAYS_FITS = 32_000_000
# What the compiler and the results need beside a matrix, and each thread for its buffers.
_HEADROOM, _HEADROOM_PER_THREAD = 240_000_000, 30_000_000
# "Available" is the system's estimate, and includes the pages of running programs.
_SHARE_TO_TAKE = 0.95
_BYTES_BETWEEN_CHECKS = 50_000_000

_Item = TypeVar("_Item")

_limit: ContextVar[float | None] = ContextVar("max_memory", default=None)


@contextmanager
def limited_to(max_memory: float | None) -> Iterator[None]:
    """Keep the large arrays made inside under `max_memory` bytes. None keeps the current limit."""
    old = _limit.set(_limit.get() if max_memory is None else max_memory)
    try:
        yield
    finally:
        _limit.reset(old)


def require(size: float, code: str, /, *more: object, **fields: Any) -> None:
    """Refuse at once, with this message, a job that needs `size` bytes more than there are."""
    if size > (room := _room(size)):
        more = (*more, size > _address_space() and "runtime.ulimit")
        raise PhylocahError(code, *more, needed=in_bytes(size), free=in_bytes(room), **fields)


def watch(
    items: Iterable[_Item], size: Callable[[_Item], int], *advice: object, times: float = 0
) -> Iterator[_Item]:
    """Yield the items of a stream, but stop one that will not fit before the system ends us.

    What is kept of a stream is copied once more, and is measured by the growth of the process. A
    reader that will need more gives that as `times` the `size` of the items, which is in bytes.
    `advice` are the codes of sentences to add to the refusal.
    """
    total = start = 0
    due = step = _BYTES_BETWEEN_CHECKS / max(1, times)
    for item in items:
        if (total := total + size(item)) > due:
            import psutil

            held = psutil.Process().memory_info().rss
            start, due = start or held, total + step
            needed = _BYTES_BETWEEN_CHECKS + max(held - start, times * total)
            require(needed, "runtime.input-too-large", *advice)
        yield item


def allocate(count: int, items: int) -> Floats:
    """Return `count` unset floats for a matrix: in memory if they fit, else in a nameless file.

    The system frees such a file however the process ends.
    """
    size = 8 * count
    if size <= (room := _room(size)):
        return np.empty(count)
    import shutil
    import tempfile

    folder = tempfile.gettempdir()
    facts = {"items": items, "needed": in_bytes(size), "free": in_bytes(room), "folder": folder}
    if size > _address_space():
        raise PhylocahError("runtime.matrix-too-large", "runtime.ulimit", "runtime.single", **facts)
    if size > (disk := 0 if _is_in_memory(folder) else shutil.disk_usage(folder).free):
        raise PhylocahError(
            "runtime.disk-too-small", "runtime.single", disk=in_bytes(disk), **facts
        )
    try:
        with tempfile.TemporaryFile() as file:
            if hasattr(os, "posix_fallocate"):
                # A disk that fills under a mapped file ends the process without a word.
                os.posix_fallocate(file.fileno(), 0, size)
            floats = np.asarray(np.memmap(file, np.float64, "r+", shape=count))
    except OSError as error:
        code = "runtime.file-limit" if error.errno == errno.EFBIG else "runtime.file-refused"
        raise PhylocahError(code, "runtime.single", reason=error.strerror, **facts) from error
    warn("runtime.matrix-on-disk", **facts)
    return floats


def how_many_fit(size: float, most: int) -> int:
    """Return how many arrays of `size` bytes, up to `most`, memory can hold at once."""
    return min(most, int(_room(size * most) // size))


def is_on_disk(array: Floats) -> bool:
    owner: Any = array
    while isinstance(owner, np.ndarray):
        owner = owner.base
    return isinstance(owner, mmap.mmap)


def spare_beside(array: Floats) -> int:
    """Return the bytes worth taking to read `array` less often: none unless it is on disk."""
    return int(_room(np.inf) / 2) if is_on_disk(array) else 0


def require_unpaged(count: int, items: int, *advice: object) -> None:
    """Refuse work that jumps all over `count` floats if the system could not cache their file."""
    with limited_to(np.inf):
        require(8 * count, "runtime.matrix-not-cached", *advice, "runtime.single", items=items)


def explain_shortage(error: Exception) -> PhylocahError | None:
    """Under `ulimit -v`, a library or a thread that cannot be loaded fails with other errors."""
    if isinstance(error, MemoryError):
        return PhylocahError(
            "runtime.out-of-memory", _address_space() < np.inf and "runtime.ulimit"
        )
    if isinstance(error, ImportError | OSError | RuntimeError) and _address_space() < _HEADROOM:
        return PhylocahError("runtime.cannot-load", "runtime.ulimit")
    return None


def in_bytes(size: float) -> str:
    return phrase("{gb:,.1f} GB" if size >= 1e9 else "{mb:.3g} MB", gb=size / 1e9, mb=size / 1e6)


def _room(wanted: float) -> float:
    limit = _limit.get() or np.inf
    if wanted <= min(_ALWAYS_FITS, limit):
        return wanted
    import psutil

    free = min(_SHARE_TO_TAKE * psutil.virtual_memory().available, *_container_room())
    return max(0, min(free - _headroom(free), _address_space(), limit))


def _headroom(free: float) -> float:
    """A small container may see all the cores of a large host, and must still run small jobs."""
    return _HEADROOM + min(_HEADROOM_PER_THREAD * thread_count(), free / 4)


def _address_space() -> float:
    import psutil

    process = psutil.Process()
    if not hasattr(process, "rlimit") or (limit := process.rlimit(psutil.RLIMIT_AS)[0]) < 0:
        return np.inf
    # An array that goes over this limit only raises an error, but the compiler ends the process.
    return max(0, limit - process.memory_info().vms - _HEADROOM * ("numba" not in sys.modules))


def _is_in_memory(folder: str) -> bool:
    import psutil

    mounts = [m for m in psutil.disk_partitions(True) if Path(folder).is_relative_to(m.mountpoint)]
    return bool(mounts) and max(mounts, key=lambda m: len(m.mountpoint)).fstype == "tmpfs"


def _container_room(root: Path = Path("/")) -> Iterator[float]:
    """Yield what each control group around this process (Docker, SLURM) still allows."""
    yield np.inf
    with suppress(OSError):
        for line in (root / "proc/self/cgroup").read_text().splitlines():
            _, controller, path = line.split(":", 2)
            if controller not in ("", "memory"):
                continue
            limit, held = ("limit_in_bytes", "total_rss") if controller else ("max", "anon")
            for group in (Path(path), *Path(path).parents):
                folder = root / "sys/fs/cgroup" / controller / group.relative_to("/")
                with suppress(OSError, ValueError, KeyError):  # no such group, or no limit
                    stat = dict(map(str.split, (folder / "memory.stat").read_text().splitlines()))
                    yield int((folder / f"memory.{limit}").read_text()) - int(stat[held])
