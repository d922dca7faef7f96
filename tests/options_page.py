"""Write docs/reference/options.md from the declarations: `python tests/options_page.py`."""

import re
from itertools import groupby
from pathlib import Path

from phylocah.api.formats import list_extensions
from phylocah.api.request.declaring import OPTIONS
from phylocah.api.request.verbs import VERBS
from phylocah.cli.main import command

PAGE = Path(__file__).parents[1] / "docs/reference/options.md"
OPENING = """\
<!-- Written by tests/options_page.py. Edit the options in phylocah/api/request. -->
# Options

`phylocah VERB --help-all` shows the same text. Each section names the verbs that take its options,
and an option with other verbs lists them in brackets. The Python keyword of an option is its name
with `_` for `-`, unless another is shown.
"""


def mark_code(text):
    """Put flags and quoted examples in backticks, so that Markdown leaves them alone."""
    text = re.sub(r"(?<!\w)'([^']+)'", r"`\1`", text)
    return re.sub(r"(?<![\w`-])--?[a-z][\w-]*", r"`\g<0>`", text).replace("*", r"\*")


def list_verbs(option):
    return ", ".join(v for v in VERBS if option.is_for(v) and v not in option.hidden.split())


def describe_option(option, usual_verbs):
    usage = option.usage
    if not option.placeholder and option.form.choices:
        usage += " " + "|".join(option.form.choices)
    remarks = [list_verbs(option)] if list_verbs(option) != usual_verbs else []
    if f"--{option.name.replace('_', '-')}" not in usage and option.name != "k":
        remarks.append(f"in Python `{option.name}`")
    remark = f" ({'; '.join(remarks)})" if remarks else ""
    yield f"- `{usage}`{remark}: {mark_code(option.help)}"
    for choice, meaning in option.table:
        yield f"  - `{choice}`: {mark_code(meaning)}"
    if option.name == "outputs":
        for verb in filter(lambda verb: verb.formats, VERBS.values()):
            yield f"  - {verb.name}: `{list_extensions(verb.formats)}`. {mark_code(verb.printed)}"


def describe_click_options(verb):
    """Yield the options that only the command line has."""
    for option in command.commands[verb].params:
        if option.name not in {"inputs", "help_all", *OPTIONS}:
            usage = " ".join(filter(None, [*option.opts, option.metavar]))
            yield f"- `{usage}`: {option.help}"


def make_page():
    lines = [OPENING]
    lines += [f"- `phylocah {name}`: {verb.short_help}" for name, verb in command.commands.items()]
    for title, group in groupby(OPTIONS.values(), lambda option: option.group):
        options = list(group)
        verbs = [list_verbs(option) for option in options]
        usual = max(verbs, key=verbs.count)
        lines += ["", f"## {title}", "", f"For {usual}.", ""]
        lines += [line for option in options for line in describe_option(option, usual)]
    lines += ["", "## Messages", "", f"For {', '.join(VERBS)}.", ""]
    lines += describe_click_options("tree")
    lines += ["", "## The app", "", *describe_click_options("app")]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(make_page(), "utf-8")
