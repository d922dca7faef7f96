"""The `phylocah` command: its verbs, and the one place where failures become exit codes."""

import gc
import glob
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NoReturn

import click

from phylocah.api.request.verbs import VERBS
from phylocah.cli import console
from phylocah.cli.app import start_app
from phylocah.cli.commands import make_command
from phylocah.cli.help import Verbs
from phylocah.messages import phrase
from phylocah.runtime.failures import explain_failure
from phylocah.version import __version__

_INTERRUPTED, _PIPE_CLOSED = 130, 141
_STOPS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


@click.group(
    "phylocah",
    cls=Verbs,
    commands=[*map(make_command, VERBS.values()), start_app],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="""
    phylocah tree genes.fasta -o tree.nwk -o tree.pdf
    phylocah tree assemblies/ --method nj -o tree.html
    phylocah draw tree.nwk --outgroup Lemur --width 85mm -o figure.pdf
    phylocah cluster genomes.fasta --model snp --method single --threshold 12
    phylocah cluster cgmlst.tsv --method single --threshold 7 --previous old.tsv
    phylocah dist barcodes.fasta --model k80 --group-by species -o gap.svg
    phylocah explain distances.csv --lang fr
    phylocah app
    phylocah tree --help
    """,
)
@click.option("--lang", expose_value=False, hidden=True)  # `run` has read it
@click.version_option(__version__, message="%(prog)s %(version)s")
def command() -> None:
    """Trees and clusters from sequences, genomes, profiles or tables.

    It also works out a hierarchical clustering (CAH) step by step, in English or French.
    """


def run(arguments: Sequence[str]) -> int:
    """Run one command line and return its exit code."""
    with console.follow_language(arguments):
        return _run(arguments)


def _run(arguments: Sequence[str]) -> int:
    try:
        with command.make_context("phylocah", list(arguments)) as context:
            command.invoke(context)
    except click.exceptions.Exit as stop:
        return stop.exit_code
    except click.ClickException as error:
        with suppress(OSError):  # nobody reads stderr
            error.show()
        return error.exit_code
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        return _PIPE_CLOSED
    except Exception as error:
        if "--debug" in arguments:
            raise
        console.say(phrase("error: {text}", text=console.render(explain_failure(error))))
        return 1
    return 0


def main() -> NoReturn:
    # phylocah runs its own threads, and BLAS's only slow NumPy's import.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(100_000)  # importing makes many objects and no garbage
    if "_PHYLOCAH_COMPLETE" in os.environ:
        command.main(prog_name="phylocah")
    if sys.stderr is None:  # it is closed, and `print` would fall back on stdout
        sys.stderr = open(os.devnull, "w", encoding="utf-8")  # noqa: PTH123, SIM115
    sys.unraisablehook = _stop_if_interrupted
    try:
        for number in _STOPS:
            if signal.getsignal(number) == signal.SIG_DFL:  # nohup ignores SIGHUP
                signal.signal(number, _stop)
        code = run(expand_wildcards(sys.argv[1:]) if os.name == "nt" else sys.argv[1:])
    except SystemExit as stop:
        code = stop.code if isinstance(stop.code, int) else 1
    if "--scheduler" in sys.argv or "--debug" in sys.argv:
        sys.exit(code)
    # Every file is closed. Tearing Python down would take longer than a small job, and after
    # Ctrl-C it would wait for busy threads.
    os._exit(code)


def expand_wildcards(arguments: Sequence[str]) -> list[str]:
    """Replace *.fasta by the files that it matches, which no Windows shell does.

    Only * and ? are wildcards there.
    """
    expanded = []
    for argument in arguments:
        matches = []
        if "*" in argument or "?" in argument:
            matches = glob.glob(argument.replace("[", "[[]"))  # noqa: PTH207
        expanded += sorted(matches) or [argument]
    return expanded


def _stop(number: int, _: object) -> NoReturn:
    """Leave by an exception, which removes drafts and ends child processes."""
    for each in _STOPS:
        signal.signal(each, lambda *_: None)  # a second signal would cut that short
    sys.exit(128 + number)


def _stop_if_interrupted(unraisable: Any) -> None:
    # The compiler's callbacks swallow exceptions, Ctrl-C and SIGTERM's among them.
    if isinstance(stop := unraisable.exc_value, SystemExit) and isinstance(stop.code, int):
        os._exit(stop.code)
    if issubclass(unraisable.exc_type, KeyboardInterrupt):
        os._exit(_INTERRUPTED)
    sys.__unraisablehook__(unraisable)
