"""Set the threads, the memory and the machines that a job may use."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from phylocah.api.options import Options
from phylocah.errors import PhylocahError
from phylocah.runtime import memory, workers

_SECONDS_TO_CONNECT = 10


@contextmanager
def resources_of(options: Options) -> Iterator[None]:
    with ExitStack() as stack:
        executor = options.get("executor")
        if isinstance(executor, str):
            executor = stack.enter_context(_dask_client(executor))
        stack.enter_context(workers.using(options.get("threads"), executor))
        stack.enter_context(memory.limited_to(options.get("max_memory")))
        yield


def _dask_client(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise PhylocahError(
            'a scheduler needs Dask; run pip install ".[dask]" in the clone'
        ) from None
    try:
        return Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise PhylocahError(
            f"no Dask scheduler answers at {address}; start one with `dask scheduler`"
        ) from error
