"""What a user can mend, and what a user should know."""

import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar, get_args

Choice = TypeVar("Choice")


class PhylocahError(ValueError):
    """Bad data or an impossible request. The message says what was found and what to try."""

    is_located = False


class PhylocahWarning(UserWarning):
    """Something done on the user's behalf, such as dropping a sequence."""


def warn(message: str) -> None:
    warnings.warn(message, PhylocahWarning, stacklevel=3)


@contextmanager
def located(place: str) -> Iterator[None]:
    """Put `place`, such as a file's name, before an error raised inside that has none."""
    try:
        yield
    except PhylocahError as error:
        if place and not error.is_located:
            error.args, error.is_located = (f"{place}: {error}",), True
        raise


def quoted(names: Iterable[str], most: int = 5) -> str:
    """Return the first few names for a message: 'a', 'b' and 12 more."""
    every = list(names)
    shown = ", ".join(repr(name if len(name) <= 80 else name[:77] + "...") for name in every[:most])
    return shown if len(every) <= most else f"{shown} and {len(every) - most:,} more"


def counted(number: int, noun: str) -> str:
    """Return '1 site' or '1,500 sites'."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def chosen(name: str, choices: Mapping[str, Choice], kind: str) -> Choice:
    """Return the choice called `name`, whatever its case, or say what the choices are."""
    try:
        return choices[str(name).lower()]
    except KeyError:
        raise PhylocahError(f"unknown {kind} {name!r}; choose from {', '.join(choices)}") from None


def one_among(name: str, literal: Any, kind: str) -> Any:
    """Like `chosen`, among the values of a `Literal`."""
    return chosen(name, {value: value for value in get_args(literal)}, kind)
