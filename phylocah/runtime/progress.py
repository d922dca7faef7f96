"""Long work says how far it is; whoever wants to show that sets `reporter`."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar

from phylocah.messages.language import translate

Advance = Callable[[float], None]
Reporter = Callable[[str, float | None], AbstractContextManager[Advance]]


def _silent(title: str, total: float | None) -> AbstractContextManager[Advance]:
    return nullcontext(lambda amount: None)


reporter: ContextVar[Reporter] = ContextVar("reporter", default=_silent)
# These hear of a pause that is no part of the job, whichever thread meets it.
listeners: list[Callable[[str], None]] = []


def announce(message: str) -> None:
    for listener in listeners:
        listener(translate(message))


@contextmanager
def stage(title: str, total: float | None = None) -> Iterator[Advance]:
    """Yield a function to call with each amount done, out of `total` if that is known."""
    with reporter.get()(translate(title), total) as advance:
        outer = reporter.set(_silent)  # the stages of each of 1,000 replicates are not worth a bar
        try:
            yield advance
        finally:
            reporter.reset(outer)
