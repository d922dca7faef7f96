"""Run independent tasks on threads, or on the user's executor, and get the results in order."""

import os
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from itertools import chain, islice
from typing import Any, TypeVar

from phylocah.errors import PhylocahError, warn
from phylocah.messages.language import get_language, speaking

Task = TypeVar("Task")
Shared = TypeVar("Shared")
Result = TypeVar("Result")

_SECONDS_BETWEEN_COUNTS = 1.0  # of a cluster's workers

_threads: ContextVar[int | None] = ContextVar("threads", default=None)
_executor: ContextVar[Any] = ContextVar("executor", default=None)


@contextmanager
def using(threads: int | None = None, executor: Any = None) -> Iterator[None]:
    """Set the workers of everything inside. None keeps what is already set."""
    if threads is not None and threads < 1:
        raise PhylocahError("runtime.threads", given=threads)
    old_threads = _threads.set(threads or _threads.get())
    old_executor = _executor.set(_executor.get() if executor is None else executor)
    try:
        yield
    finally:
        _threads.reset(old_threads)
        _executor.reset(old_executor)


def thread_count() -> int:
    allowed = getattr(os, "sched_getaffinity", None)
    return _threads.get() or (len(allowed(0)) if allowed else os.cpu_count() or 1)


def has_executor() -> bool:
    return _executor.get() is not None


def on_threads(function: Callable[[Task], Result], tasks: Iterable[Task]) -> Iterator[Result]:
    """Yield `function(task)` for each task, in order."""
    threads, rest = thread_count(), iter(tasks)
    first = list(islice(rest, 2))
    if threads == 1 or len(first) < 2:
        yield from map(function, chain(first, rest))
        return
    from concurrent.futures import ThreadPoolExecutor

    pool, lang = ThreadPoolExecutor(threads), get_language()
    try:
        futures = (pool.submit(_alone, lang, function, task) for task in chain(first, rest))
        yield from _in_order(futures, lambda: threads)
    finally:
        pool.shutdown(wait=False)  # Ctrl-C does not wait for a long task


def anywhere(
    function: Callable[[Shared, Task], Result], shared: Shared, tasks: Iterable[Task]
) -> Iterator[Result]:
    """Like `on_threads` with `function(shared, task)`, but on the user's executor if there is one.

    `function` must be defined at the top of a module, and all that it gets must pickle.
    """
    executor = _executor.get()
    if executor is None:
        return on_threads(lambda task: function(shared, task), tasks)
    slots = thread_count
    if hasattr(executor, "nthreads"):
        # A Dask client: send the data once, as a task, which the scheduler can redo if it is lost.
        shared = executor.submit(_Parcel(shared), pure=False)
        slots = _Census(executor).slots
    lang = get_language()
    return _in_order((executor.submit(_alone, lang, function, shared, t) for t in tasks), slots)


class _Census:
    """Counts a Dask cluster's threads again and again, since workers come and go.

    A job waits for them without limit: some clusters start workers only once there are tasks, and
    those may stand in a queue for hours.
    """

    def __init__(self, client: Any) -> None:
        self._client = client
        self._threads: int | None = None
        self._next_count = time.monotonic()

    def slots(self) -> int:
        if time.monotonic() >= self._next_count:
            before, self._threads = self._threads, sum(self._client.nthreads().values())
            self._next_count = time.monotonic() + _SECONDS_BETWEEN_COUNTS
            if self._threads == 0 and before != 0:
                warn("runtime.no-dask-worker", address=self._client.scheduler.address)
        return max(thread_count(), self._threads or 0)


class _Parcel:
    """Keeps Dask from looking inside the data for tasks of its own."""

    def __init__(self, content: Any) -> None:
        self.content = content

    def __call__(self) -> Any:
        return self.content


def _alone(lang: str, function: Callable[..., Result], *arguments: object) -> Result:
    """Run a task in its job's language, with no threads of its own: the cores are taken."""
    _executor.set(None)  # a forked worker inherits its parent's
    with using(threads=1), speaking(lang):
        return function(*arguments)


def _in_order(futures: Iterator[Any], slots: Callable[[], int]) -> Iterator[Any]:
    """Yield each future's result, with two submitted for each slot, which bounds their memory."""
    pending: deque[Any] = deque()
    try:
        while True:
            pending.extend(islice(futures, max(0, 2 * slots() - len(pending))))
            if not pending:
                return
            with suppress(TimeoutError):
                pending[0].exception(_SECONDS_BETWEEN_COUNTS)  # waits, and fetches no result
            if pending[0].done():
                yield pending.popleft().result()
    finally:
        for future in pending:
            future.cancel()
