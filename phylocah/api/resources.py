"""Set the threads, the memory and the machines that a job may use."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from phylocah.api.request.request import Request
from phylocah.errors import PhylocahError
from phylocah.runtime import memory, workers

_SECONDS_TO_CONNECT = 10


@contextmanager
def limit_resources(request: Request) -> Iterator[None]:
    with ExitStack() as stack:
        executor = request.executor
        if isinstance(executor, str):
            executor = stack.enter_context(_connect_to_dask(executor))
        stack.enter_context(workers.using(request.threads, executor))
        stack.enter_context(memory.limited_to(request.max_memory))
        yield


def _connect_to_dask(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise PhylocahError("jobs.no-dask") from None
    try:
        return Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise PhylocahError("jobs.no-scheduler", address=address) from error
