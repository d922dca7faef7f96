"""The shape of the help: inputs, options in groups, the tables behind choices, then examples."""

import inspect
import re
from collections.abc import Callable, Iterable, Sequence
from textwrap import indent
from typing import Any

import click

from phylocah.api.request.verbs import Verb
from phylocah.messages import phrase
from phylocah.messages.language import translate

_LAST_GROUPS = ("Input", "Sequences", "Genomes", "Tables", "Distances", "Pictures", "Running")
_IN_FULL = "phylocah.help_in_full"
INPUTS = [
    ("sequences", "DNA, RNA or protein, aligned or not, in one file or several: FASTA, Clustal, "
     "PHYLIP, NEXUS, MEGA, Stockholm, GenBank or Anagène."),
    ("a folder", "A genome in each file; with --concatenate, a gene in each."),
    ("a table", "Allele profiles (cgMLST), a distance matrix, a list of pairs, points or words, "
     "as text, .xlsx or .ods."),
]  # fmt: skip


class GroupedOption(click.Option):
    """An option that knows its group in the help, and may have a table of its choices there."""

    def __init__(
        self, *args: Any, group: str, table: Sequence[tuple[str, str]] = (), **kwargs: Any
    ) -> None:
        super().__init__(*args, **kwargs)
        self.group, self.table = group, table


class _Translating(click.HelpFormatter):
    """The help is declared in English, and translated as it is written."""

    def write_heading(self, heading: str) -> None:
        self.write(phrase("{heading}:", heading=translate(heading)) + "\n")

    def write_text(self, text: str) -> None:
        super().write_text(translate(text))

    def write_dl(self, rows: Iterable[tuple[str, str]], *_: int, **__: int) -> None:
        """Write two columns. Click would break a line inside --max-tips, so it sees no hyphen."""
        start, shown = len(self.buffer), []
        for term, text in rows:
            lines = " ".join(map(translate, re.split(r"\n|  (?=\[)", text)))
            shown.append((term, lines.replace("-", "\0")))
        super().write_dl(shown, col_max=26)
        self.buffer[start:] = [text.replace("\0", "-") for text in self.buffer[start:]]


class _Context(click.Context):
    formatter_class = _Translating


class Command(click.Command):
    context_class = _Context

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        if self.epilog:
            with formatter.section(translate("Examples")):
                formatter.write(indent(inspect.cleandoc(self.epilog), "  ") + "\n")


class Verbs(Command, click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


class VerbCommand(Command):
    """If the verb has essentials, --help explains those options alone, and --help-all the rest."""

    def __init__(self, verb: Verb, params: list[click.Parameter], run: Callable[..., None]) -> None:
        texts = {"help": verb.description, "short_help": verb.summary, "epilog": verb.examples}
        super().__init__(verb.name, None, run, params, **texts)  # type: ignore[arg-type]
        self.essentials, self.reads_data = verb.essentials.split(), not verb.trees
        if self.essentials:
            settings: dict[str, Any] = {"is_flag": True, "is_eager": True, "expose_value": False}
            text = "Explain every option."
            self.params.append(
                GroupedOption(
                    ["--help-all"], group="Running", help=text, callback=_show_all, **settings
                )
            )

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        options = [each for each in self.get_params(ctx) if isinstance(each, click.Option)]
        options.sort(key=_rank)
        brief = bool(self.essentials) and not ctx.meta.get(_IN_FULL)
        by_name = {option.name: option for option in options}
        shown = [by_name[name] for name in self.essentials] if brief else options
        sections: dict[str, list[tuple[str, str]]] = {}
        if self.reads_data:
            title = translate("INPUT is one of these, compressed or not; - is stdin")
            sections[title] = [(translate(term), text) for term, text in INPUTS]
        for option in shown:
            if record := option.get_help_record(ctx):
                title = translate("Main options") if brief else _get_group(option)
                sections.setdefault(title, []).append(record)
        if brief:
            title = translate("More options, which --help-all explains")
            sections[title] = _list_flags_by_group(options, shown)
        else:
            for option in options:
                if table := getattr(option, "table", ()):
                    sections[f"{option.opts[0][2:].capitalize()}s"] = list(table)
        for title, records in sections.items():
            with formatter.section(title):
                formatter.write_dl(records)


def _show_all(ctx: click.Context, _: click.Parameter, asked: bool) -> None:
    if asked and not ctx.resilient_parsing:
        ctx.meta[_IN_FULL] = True
        click.echo(ctx.get_help())
        ctx.exit()


def _get_group(option: click.Option) -> str:
    return getattr(option, "group", "Running")  # Click makes --help itself


def _rank(option: click.Option) -> int:
    return _LAST_GROUPS.index(group) if (group := _get_group(option)) in _LAST_GROUPS else -1


def _list_flags_by_group(
    options: list[click.Option], shown: list[click.Option]
) -> list[tuple[str, str]]:
    """Return each group's title, and the flags of its options that are not shown."""
    flags: dict[str, list[str]] = {}
    for option in options:
        flag = next((flag for flag in option.opts if flag.startswith("--")), option.opts[0])
        if not (option in shown or option.hidden or flag.startswith("--help")):
            flags.setdefault(_get_group(option), []).append(flag)
    return [(translate(title), " ".join(some)) for title, some in flags.items()]
