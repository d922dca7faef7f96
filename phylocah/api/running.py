"""Do what a request asks: check its files, run its job within its means, and write its results."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from phylocah.api.formats import PICTURE
from phylocah.api.outcome import Outcome
from phylocah.api.request.request import Request
from phylocah.errors import PhylocahError, located
from phylocah.io.outputs import PathLike, check_outputs
from phylocah.messages import phrase
from phylocah.runtime import memory, workers

_SECONDS_TO_CONNECT = 10


def perform(request: Request, data: object) -> Outcome[Any]:
    paths = data if isinstance(data, list | tuple) else [data]
    inputs = [path for path in paths if isinstance(path, str | Path)]
    check_outputs(request.list_files(written=True), inputs + request.list_files(written=False))
    place = ", ".join(phrase("standard input") if path == "-" else path for path in request.inputs)
    with limit_resources(request):
        with located(place):
            outcome = _find_job(request.verb)(data, request)
        _write_files(outcome)
    return outcome


def _find_job(verb: str) -> Callable[[Any, Request], Outcome[Any]]:
    """Load one job alone, since loading takes longer than a small one runs."""
    if verb == "tree":
        from phylocah.api.jobs.tree import run_tree

        return run_tree
    if verb == "dist":
        from phylocah.api.jobs.dist import run_dist

        return run_dist
    if verb == "cluster":
        from phylocah.api.jobs.cluster import run_cluster

        return run_cluster
    if verb == "explain":
        from phylocah.api.jobs.explain import run_explain

        return run_explain
    from phylocah.api.jobs.tree_files import run_compare, run_draw

    return run_draw if verb == "draw" else run_compare


def _write_files(outcome: Outcome[Any]) -> None:
    """Write every file that can be, pictures last, since they need more of the system."""
    request = outcome.request
    contents = outcome.contents
    if request.samples:
        from phylocah.api.samples import list_samples

        contents = contents | {request.samples: lambda: list_samples(outcome.result)}
    if request.methods:
        from phylocah.api.pages import write_methods

        text = str(write_methods(outcome.result, request))
        contents = contents | {request.methods: text.encode}
    if not (paths := list(dict.fromkeys([*request.paths, *filter(None, contents)]))):
        return
    from phylocah.api.saving import plan_pictures, write_name_map, write_result

    contents = contents | plan_pictures(outcome)
    if request.name_map:
        write_name_map(outcome.result.names, request.name_map)
    failures: dict[PathLike, PhylocahError] = {}
    for path in sorted(paths, key=lambda path: Path(path).suffix[1:].lower() in PICTURE):
        try:
            content = contents[path]() if path in contents else outcome.result
            write_result(content, path, request, outcome.order)
        except PhylocahError as error:
            failures[path] = error
    if paths == ["-"] and failures:  # no file is concerned
        raise failures["-"]
    if failures:
        raise PhylocahError(
            "jobs.not-written",
            len(failures) < len(paths) and "jobs.others-written",
            paths=list(failures),
            reason=(first := next(iter(failures.values()))),
        ) from first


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
