"""The options that several verbs share, each declared once, and the kinds of value they take."""

import re
from collections.abc import Callable, Iterable
from functools import partial, reduce
from typing import Any, get_args

import click

from phylocah import choices
from phylocah.api.formats import Formats, format_of, listed
from phylocah.api.options import DEFAULT_MAX_MISSING, locale_language
from phylocah.cah.items.metrics import POINT_METRICS, WORD_METRICS
from phylocah.cli.help import Option
from phylocah.errors import PhylocahError
from phylocah.io.kinds import KINDS
from phylocah.phylo.methods import METHODS, Method
from phylocah.seq.alphabets import ALPHABETS
from phylocah.seq.distance.models import MODELS

Decorator = Callable[[Any], Any]


def option(group: str, *names: str, **settings: Any) -> Decorator:
    return click.option(*names, cls=Option, group=group, **settings)


def together(*decorators: Decorator) -> Decorator:
    return lambda verb: reduce(lambda result, add: add(result), reversed(decorators), verb)


def one_of(*values: str) -> "click.Choice[str]":
    return click.Choice(values, case_sensitive=False)


def number(text: Any) -> float:
    """Read 0.5, or 0,5 as the French write it."""
    try:
        return float(str(text).replace(",", "."))
    except ValueError:
        raise ValueError(f"{text!r} is not a number") from None


def share(text: Any) -> float:
    """Read 0.9 or 90%."""
    value = number(text[:-1]) / 100 if str(text).endswith("%") else number(text)
    if not 0 <= value <= 1:
        raise ValueError(f"{text!r} is not a share; write it as 0.9 or as 90%")
    return value


def size(text: str) -> float:
    """Read 8G, 500MB or 1.5GB."""
    if not (match := re.fullmatch(r"([\d.,]+) ?([MGT])i?[BO]?", text.upper().replace("I", "i"))):
        raise ValueError(f"{text!r} is not a size such as 500M or 8G")
    return number(match[1]) * 1000 ** (2 + "MGT".index(match[2]))


class OutputFile(click.Path):
    """A file to write, whose extension must be one of some formats."""

    def __init__(self, formats: Formats) -> None:
        super().__init__(readable=False, allow_dash=True)
        self.formats, self.name = formats, "file"

    def convert(self, value: Any, param: Any, ctx: Any) -> Any:
        try:
            format_of(value, self.formats)
        except PhylocahError as error:
            self.fail(str(error), param, ctx)
        return value


def outputs(formats: Formats, default: str) -> Decorator:
    return option(
        "Output",
        "-o",
        "--output",
        "outputs",
        type=OutputFile(formats),
        multiple=True,
        help=f"Write FILE; may be repeated. Its extension picks the format: {listed(formats)}. "
        f"Without it, {default} goes to stdout.",
    )


def _from_table(group: str, name: str, rows: Iterable[Any], **settings: Any) -> Decorator:
    """Declare an option whose choices are `rows` of (name, aliases, meaning)."""
    rows = list(rows)
    return option(
        group,
        name,
        type=one_of(*(choice for own, aliases, _ in rows for choice in (own, *aliases))),
        metavar="NAME",
        table=[(own, m + (f" (also {', '.join(more)})" if more else "")) for own, more, m in rows],
        **settings,
    )


def method(group: str, wanted: Callable[[Method], object] = bool) -> Decorator:
    rows = [(row.name, row.aliases, row.meaning) for row in METHODS if wanted(row)]
    help_text = "One of the methods below; upgma by default."
    return _from_table(group, "--method", rows, default="upgma", help=help_text)


_input, _distance = partial(option, "Input"), partial(option, "Distances")
_running = partial(option, "Running")

reading = together(
    click.argument(
        "inputs", metavar="INPUT...", nargs=-1, required=True, type=click.Path(readable=False)
    ),
    _input(
        "--input-kind",
        "kind",
        type=one_of(*KINDS),
        help="What INPUT holds, if its content leaves a doubt.",
    ),
    _input(
        "--similarity/--no-similarity",
        default=None,
        help="Whether a matrix holds similarities, read as 100 - s or 1 - s.",
    ),
    _input("--alphabet", type=one_of(*ALPHABETS), help="Told from the letters by default."),
    _input(
        "--align",
        type=one_of(*get_args(choices.Align)),
        help="By default, sequences are aligned if they need it.",
    ),
    _input(
        "--save-alignment",
        type=click.Path(readable=False),
        metavar="FILE",
        help="Keep the alignment, as FASTA.",
    ),
    _input(
        "--names",
        type=one_of(*get_args(choices.Naming)),
        help="Which part of a header names its sequence.",
    ),
)

measuring = together(
    _from_table(
        "Distances",
        "--model",
        (
            (m.name, m.aliases, f"{m.meaning} [{m.suits[0]}]" if len(m.suits) == 1 else m.meaning)
            for m in MODELS
        ),
        help="One of the models below; jc69 by default, snp if every site is variable.",
    ),
    _distance("--gamma", type=number, metavar="ALPHA", help="Let rates vary across sites."),
    _distance(
        "--gaps",
        type=one_of(*get_args(choices.Gaps)),
        help="Leave a gap's site out for its pairs (the default), or for all.",
    ),
    _distance(
        "--min-coverage",
        type=share,
        metavar="SHARE",
        help="Keep the sites where this share of the sequences has a letter.",
    ),
    _distance(
        "--undefined",
        type=one_of(*get_args(choices.Undefined)),
        help="If a pair is saturated or shares no site: stop (the default), drop the sequences "
        "at fault, or cap at twice the largest distance.",
    ),
    _distance(
        "--metric",
        type=one_of(*POINT_METRICS | WORD_METRICS),
        metavar="NAME",
        help=f"For points: {', '.join(POINT_METRICS)}. For words: {', '.join(WORD_METRICS)}. "
        "The first is the default.",
    ),
    _distance(
        "--standardize", is_flag=True, help="Give each feature of points mean 0 and variance 1."
    ),
)


def max_missing(group: str, effect: str) -> Decorator:
    return option(
        group,
        "--max-missing",
        type=share,
        default=DEFAULT_MAX_MISSING,
        show_default=True,
        metavar="SHARE",
        help=f"A sequence that lacks more of its sites {effect}.",
    )


def lang(group: str) -> Decorator:
    return option(
        group,
        "--lang",
        type=one_of(*get_args(choices.Language)),
        default=locale_language,
        help="The language of the words; the locale's by default.",
    )


safe_names = option(
    "Output",
    "--safe-names",
    is_flag=True,
    help="Write plain names, and their map in a .names.tsv file beside the first output.",
)

talking = together(
    _running("-q", "--quiet", is_flag=True, help="Show no progress and no summary."),
    _running("--debug", is_flag=True, expose_value=False, help="Show an error's traceback."),
)

running = together(
    _running("--threads", type=click.IntRange(1), metavar="N", help="All the cores by default."),
    _running(
        "--max-memory",
        type=size,
        metavar="SIZE",
        help="Put a matrix larger than this (8G, say) in a temporary file.",
    ),
    _running(
        "--scheduler",
        "executor",
        metavar="ADDRESS",
        help="Compute distances and replicates on this Dask cluster.",
    ),
    talking,
)
