"""What the command says on stderr: notes, the summary, and progress bars on a terminal."""

import re
import sys
import time
import warnings
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from typing import Any

import click

from phylocah.api.request.request import find_locale_language, spell_as_flag
from phylocah.errors import PhylocahWarning
from phylocah.messages import Message, phrase
from phylocah.messages.language import get_language, speaking, translate
from phylocah.runtime import progress

_SECONDS_BEFORE_BAR = 0.5


@contextmanager
def follow_language(arguments: Sequence[str]) -> Iterator[None]:
    """Follow --lang, or else the locale, from before Click reads the arguments."""
    for module in (click.core, click.exceptions, click.formatting, click.parser):
        vars(module).update(  # Click would look for its words in a compiled catalogue
            _=translate, ngettext=lambda one, more, count: translate(one if count == 1 else more)
        )
    asked = re.findall(r"\0--lang[=\0](\w+)", "\0".join(["", *arguments]))
    with speaking(find_locale_language()), speaking(asked and asked[-1]):
        yield


def render(message: object) -> str:
    return message.render(spell_as_flag) if isinstance(message, Message) else str(message)


def say(message: str) -> None:
    # A name from a file must not reach the terminal as an escape sequence.
    plain = "".join(c if c >= " " else repr(c)[1:-1] for c in message)
    with suppress(OSError):  # the results are still wanted if nobody reads this
        print(f"phylocah: {plain}", file=sys.stderr, flush=True)


@contextmanager
def report(quiet: bool) -> Iterator[None]:
    """Show what the work inside reports. Warnings about the data show even if `quiet`."""
    say_once = cache(say)  # each replicate or kernel would repeat it

    @speaking(get_language())  # even from within what is always written in English
    def show_note(message: object, *_: Any, **__: Any) -> None:
        say_once(phrase("note: {text}", text=render(message)))

    with ExitStack() as stack:
        stack.enter_context(warnings.catch_warnings())
        warnings.simplefilter("ignore")
        warnings.simplefilter("always", PhylocahWarning)
        warnings.showwarning = show_note
        if not quiet:
            progress.listeners.append(say_once)
            stack.callback(progress.listeners.remove, say_once)
            if sys.stderr.isatty():
                stack.callback(progress.reporter.reset, progress.reporter.set(_show_bar))
        yield


@contextmanager
def _show_bar(title: str, total: float | None) -> Iterator[progress.Advance]:
    """Show a bar once a stage has lasted a moment; a quick one never loads Rich."""
    due, done, bars = time.monotonic() + _SECONDS_BEFORE_BAR, 0.0, list[Any]()
    with ExitStack() as stack:

        def advance(amount: float) -> None:
            nonlocal done
            done += amount
            if not bars and time.monotonic() > due:
                from rich.console import Console
                from rich.progress import Progress

                bar = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
                bars.append(stack.enter_context(bar))
                bar.add_task(title, total=total)
            for bar in bars:
                bar.update(bar.task_ids[0], completed=done)

        yield advance
