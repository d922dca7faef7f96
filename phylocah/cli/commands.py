"""A command for each verb, made from the tables of verbs and options."""

from functools import partial
from typing import Any

import click

from phylocah.api.formats import list_extensions
from phylocah.api.request.declaring import OPTIONS, Option
from phylocah.api.request.request import Request
from phylocah.api.request.verbs import Verb
from phylocah.cli import console
from phylocah.cli.help import GroupedOption, VerbCommand
from phylocah.errors import PhylocahError
from phylocah.messages.language import get_language

_FILE = click.Path(readable=False)  # whoever opens it says what is wrong


def make_command(verb: Verb) -> VerbCommand:
    shown = " ".join(["TREE"] * verb.trees) or "INPUT..."
    inputs = click.Argument(["inputs"], True, metavar=shown, nargs=verb.trees or -1, type=_FILE)
    options = [_make_option(each, verb) for each in OPTIONS.values() if each.is_for(verb.name)]
    flag = partial(GroupedOption, group="Running", is_flag=True)
    quiet = flag(["-q", "--quiet"], help="Show no progress and no summary.")
    debug = flag(["--debug"], help="Show an error's traceback.", expose_value=False)
    return VerbCommand(verb, [inputs, *options, quiet, debug], partial(_run, verb))


def _make_option(option: Option[Any, Any], verb: Verb) -> GroupedOption:
    """Click only splits the words. The request checks them, as it does for Python."""
    form, text = option.form, option.help
    if option.name == "outputs":
        text += f"\n{list_extensions(verb.formats)}.\n{verb.printed}"
    return GroupedOption(
        [*option.flags, option.name],
        group=option.group,
        table=option.table,
        help=text,
        metavar=option.placeholder or (f"[{'|'.join(form.choices)}]" if form.choices else None),
        type=_FILE if form.is_file else None,
        is_flag=form.is_flag or None,
        default=None,
        multiple=form.repeats,
        hidden=verb.name in option.hidden.split(),
        shell_complete=partial(_complete, form.choices) if form.choices else None,
    )


def _complete(choices: tuple[str, ...], _: click.Context, __: object, start: str) -> list[str]:
    return [choice for choice in choices if choice.startswith(start.lower())]


def _run(verb: Verb, inputs: str | tuple[str, ...], quiet: bool, **given: object) -> None:
    paths = (inputs,) if isinstance(inputs, str) else inputs
    given["lang"] = given["lang"] or get_language()
    from phylocah.api.running import perform

    with console.report(quiet):
        try:
            outcome = perform(Request(verb.name, given, paths), paths)
        except PhylocahError as error:
            if not error.code.startswith("options."):
                raise
            error.place = ""
            raise click.UsageError(console.render(error)) from None
        for line in outcome.report:
            console.say(line)
        if not quiet and outcome.read_as:
            console.say(outcome.read_as)
        if not quiet and (summary := outcome.summarise()):
            console.say(summary)
        if not quiet and (advice := outcome.advise()):
            console.say(console.render(advice))
