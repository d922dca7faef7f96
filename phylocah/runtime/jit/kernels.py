"""One source for each hot loop: run as it is on small jobs, compiled by Numba on large ones.

Loading Numba takes longer than a whole small job, so nothing here imports it.
"""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, Generic, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])

# Python gets through about this many steps of a loop in the time that Numba takes to load.
STEPS_WORTH_COMPILING = 250_000
_STEPS_ONCE_LOADED = 20_000

HELPERS: set[Callable[..., Any]] = set()
ROUTINES: set[Callable[..., Any]] = set()
_compiling = threading.Lock()
_repeats = ContextVar("repeats", default=1)


@contextmanager
def repeated(times: int) -> Iterator[None]:
    """Say that the job inside is one of `times` alike, which together may be worth compiling."""
    old = _repeats.set(times)
    try:
        yield
    finally:
        _repeats.reset(old)


def helper(function: Function) -> Function:
    """Let kernels call `function`, which stays an ordinary function for everyone else."""
    HELPERS.add(function)
    return function


def routine(function: Function) -> Function:
    """Like `helper`, for a long function with many callers, which is called rather than copied.

    It cannot make an array. That spares counting the references to those that it is given, which
    takes time to compile and to run. A kernel that is a routine too has the same terms.
    """
    ROUTINES.add(function)
    return helper(function)


class Kernel(Generic[Function]):
    """A function that Numba can compile, without the GIL. Use it as a decorator.

    A kernel may be a closure over helpers, which gives one compiled variant for each.
    """

    def __init__(self, source: Function) -> None:
        self.source = source
        self._compiled: Function | None = None

    def sized(self, steps: float) -> Function:
        """Return the form that finishes first a whole job of `steps` turns of the inner loop."""
        if self._compiled is not None:
            return self._compiled
        loaded = "phylocah.runtime.jit.compiler" in sys.modules
        worth = min(STEPS_WORTH_COMPILING, _STEPS_ONCE_LOADED) if loaded else STEPS_WORTH_COMPILING
        if steps * _repeats.get() < worth:
            return self.source
        with _compiling:
            if self._compiled is None:
                from phylocah.runtime.jit.compiler import compile_kernel

                self._compiled = compile_kernel(self.source, HELPERS, ROUTINES)
        return self._compiled
