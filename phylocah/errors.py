"""What a user can mend, and what a user should know. Their words are in `messages`."""

import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar

from phylocah.messages import Message

Choice = TypeVar("Choice")


class PhylocahError(Message, ValueError):  # type: ignore[override]  # `args` is made on demand
    """Bad data or an impossible request. The message says what was found and what to try."""


class PhylocahWarning(Message, UserWarning):  # type: ignore[override]
    """Something done on the user's behalf, such as leaving a sequence out."""


def warn(code: str, /, *more: object, **fields: Any) -> None:
    warnings.warn(PhylocahWarning(code, *more, **fields), stacklevel=3)


@contextmanager
def located(place: str) -> Iterator[None]:
    """Put `place`, such as a file's name, before an error raised inside that has none."""
    try:
        yield
    except PhylocahError as error:
        error.place = error.place or place
        raise


def look_up_choice(given: object, choices: Mapping[str, Choice], option: str) -> Choice:
    """Return the choice called `given`, whatever its case, or say what the choices are."""
    if (name := str(given).lower()) not in choices:
        raise PhylocahError(
            "options.unknown-choice", given=str(given), option=option, choices=", ".join(choices)
        )
    return choices[name]


def counted(number: int, noun: str) -> str:
    """Return '1 site' or '1,500 sites', where the text is always English. Others use `phrase`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
