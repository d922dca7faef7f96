"""The options that several verbs share, each declared once, and the kinds of value they take."""

import re
from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any, get_args

import click

from phylocah.api.formats import Formats, format_of, listed
from phylocah.api.options import DEFAULT_MAX_MISSING, locale_language
from phylocah.cah.items.metrics import POINT_METRICS, WORD_METRICS
from phylocah.choices import Align, Gaps, Language, Naming, Root, Undefined
from phylocah.cli.help import Option
from phylocah.errors import PhylocahError
from phylocah.io.kinds import KINDS
from phylocah.phylo.methods import METHODS, Method
from phylocah.seq.alphabets import ALPHABETS
from phylocah.seq.distance.models import MODELS, Model

Decorator = Callable[[Any], Any]
FILE = click.Path(readable=False)  # whoever opens it says what is wrong


def group(title: str) -> Callable[..., Decorator]:
    """Return the way to declare an option under this title: its flags and any VALUE, its help."""

    def option(flags: str, help: str | None = None, **settings: Any) -> Decorator:
        names = [word for word in flags.split() if not word[0].isupper()]
        metavar = next((word for word in flags.split() if word[0].isupper()), None)
        return click.option(*names, cls=Option, group=title, metavar=metavar, help=help, **settings)

    return option


def together(*decorators: Decorator) -> Decorator:
    return lambda verb: reduce(lambda result, add: add(result), reversed(decorators), verb)


def one_of(values: Any) -> "click.Choice[str]":
    """Take the values of a `Literal`, or the keys of a table."""
    return click.Choice(get_args(values) or list(values), case_sensitive=False)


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

    def __init__(self, formats: Formats, advice: str = "") -> None:
        super().__init__(readable=False, allow_dash=True)
        self.formats, self.advice, self.name = formats, advice, "file"

    def convert(self, value: Any, param: Any, ctx: Any) -> Any:
        try:
            format_of(value, self.formats)
        except PhylocahError as error:
            self.fail(f"{error}. {self.advice}" if self.advice else str(error), param, ctx)
        return value


def outputs(formats: Formats, default: str, advice: str = "") -> Decorator:
    help_text = (
        f"Write FILE; may be repeated. Its extension picks the format: {listed(formats)}. "
        f"Without it, {default} goes to stdout. {advice}"
    ).strip()
    kind = OutputFile(formats, advice)
    return output("-o --output outputs", help_text, type=kind, multiple=True)


def _from_table(rows: Sequence[Method | Model]) -> dict[str, Any]:
    """Return the settings of an option whose choices are these rows."""
    table = []
    for row in rows:
        only = f" [{row.suits[0]}]" if isinstance(row, Model) and len(row.suits) == 1 else ""
        also = f" (also {', '.join(row.aliases)})" if row.aliases else ""
        table.append((row.name, row.meaning + only + also))
    return {"type": one_of(n for row in rows for n in (row.name, *row.aliases)), "table": table}


def method(title: str, wanted: Callable[[Method], object] = bool, advice: str = "") -> Decorator:
    choices = _from_table([row for row in METHODS if wanted(row)])
    # The others get as far as the function, which says why they do not suit.
    choices["type"] = _from_table(METHODS)["type"]
    names = ", ".join(name for name, _ in choices["table"])
    help_text = f"One of {names}. The default is upgma. {advice}".strip()
    return group(title)("--method NAME", help_text, default="upgma", **choices)


def max_missing(title: str, effect: str) -> Decorator:
    help_text = f"A sample that lacks more of its sites or loci {effect}."
    settings = {"type": share, "default": DEFAULT_MAX_MISSING, "show_default": True}
    return group(title)("--max-missing SHARE", help_text, **settings)


def lang(title: str) -> Decorator:
    help_text = "The language of the words; the locale's by default."
    return group(title)("--lang", help_text, type=one_of(Language), default=locale_language)


output, _input, _distance, _running = map(group, ("Output", "Input", "Distances", "Running"))
_sequences, _genomes, _tables = map(group, ("Sequences", "Genomes", "Tables"))
_FLAG: dict[str, Any] = {"is_flag": True, "default": None}

safe_names = output(
    "--safe-names",
    "Write plain names, and their map in a .names.tsv file beside the first output.",
    is_flag=True,
)

rooting = together(
    group("Tree")("--root", "Root halfway along the longest path.", type=one_of(Root)),
    group("Tree")("--outgroup NAME[,NAME]", "Root on the branch to these tips."),
)

selecting = together(
    _input(
        "--only WHO",
        "Keep these alone: NAME[,NAME], a file of names, or COLUMN=VALUE of --metadata.",
        multiple=True,
        callback=lambda context, option, values: values or None,
    ),
    _input(
        "--exclude WHO",
        "Leave these out, named in the same ways.",
        multiple=True,
        callback=lambda context, option, values: values or None,
    ),
)
metadata = _input(
    "--metadata FILE", "A table with a row for each name, and columns such as species.", type=FILE
)

reading = together(
    click.argument("inputs", metavar="INPUT...", nargs=-1, required=True, type=FILE),
    selecting,
    _input(
        "--input-kind kind", "What INPUT holds, if its content leaves a doubt.", type=one_of(KINDS)
    ),
    _tables(
        "--similarity/--no-similarity",
        "Whether a matrix holds similarities, read as 100 - s or 1 - s.",
        default=None,
    ),
    _tables("--half", "Read only this half of a square matrix.", type=one_of(["lower", "upper"])),
    _tables("--columns A,B", "The features of points, by title (else by number); all by default."),
    _tables("--transpose", "The points are in columns, and the features in rows.", **_FLAG),
    _genomes("--per-file", "Each file is one sample, in any number of contigs.", **_FLAG),
    _sequences(
        "--concatenate", "Each file is one gene: align each, then join them by name.", **_FLAG
    ),
    _sequences("--alphabet", "Told from the letters by default.", type=one_of(ALPHABETS)),
    _sequences(
        "--align",
        "auto, the default, aligns sequences if they need it. anyway: even unrelated ones, or "
        "parts of them.",
        type=one_of(Align),
    ),
    _sequences(
        "--reference FILE",
        "Align each sequence to this one, and number sites as it does.",
        type=FILE,
    ),
    _sequences("--mask FILE", "Leave out the sites that this BED file lists.", type=FILE),
    _sequences("--trim-ends N", "Leave out this many sites at each end.", type=click.IntRange(0)),
    _sequences("--save-alignment FILE", "Keep the alignment, as FASTA.", type=FILE),
    _sequences(
        "--names PART",
        "Which part of a header is the name: auto (the default), id, header or species.",
        type=one_of(Naming),
    ),
)

measuring = together(
    _distance(
        "--model NAME",
        f"One of {', '.join(model.name for model in MODELS)}. The default is jc69; snp if every "
        "site is variable, alleles for profiles, and mash for a folder.",
        **_from_table(MODELS),
    ),
    _genomes("--kmer-size K", "For mash; by default, from the genomes' length.", type=int),
    _genomes("--sketch-size N", "For mash: the hashes kept of each genome.", type=int),
    _distance("--gamma ALPHA", "Let rates vary across sites, with this shape.", type=number),
    _distance(
        "--gaps",
        "Leave a gap's site out for its pairs (the default), or for all.",
        type=one_of(Gaps),
    ),
    _distance(
        "--min-coverage SHARE",
        "Keep the sites where this share of the sequences has a letter.",
        type=share,
    ),
    _distance(
        "--min-overlap N",
        "The sites that a pair must share: 100 bases or 30 residues by default, or a quarter of "
        "the shorter sequence if that is less.",
        type=click.IntRange(1),
    ),
    _distance(
        "--undefined",
        "If a pair is saturated or shares too little: stop (the default), drop the sequences "
        "at fault, or cap at twice the largest distance.",
        type=one_of(Undefined),
    ),
    _tables(
        "--metric NAME",
        f"For points: {', '.join(POINT_METRICS)}. For words: {', '.join(WORD_METRICS)}. "
        "The first is the default.",
        type=one_of(POINT_METRICS | WORD_METRICS),
    ),
    _tables("--standardize", "Give each feature of points mean 0 and variance 1.", is_flag=True),
    _tables("--weights COLUMN", "Weigh points by this column, or all by 1/n."),
)

talking = together(
    _running("-q --quiet", "Show no progress and no summary.", is_flag=True),
    _running("--debug", "Show an error's traceback.", is_flag=True, expose_value=False),
)

running = together(
    _running("--threads N", "All the cores by default.", type=click.IntRange(1)),
    _running(
        "--max-memory SIZE",
        "Put a matrix larger than this (8G, say) in a temporary file.",
        type=size,
    ),
    _running(
        "--scheduler executor ADDRESS", "Compute distances and replicates on this Dask cluster."
    ),
    talking,
)
