"""The command that starts the app. It loads the app only when it runs."""

import click

from phylocah.api.request.declaring import OPTIONS
from phylocah.cli import console
from phylocah.cli.help import Command
from phylocah.messages.language import get_language


@click.command("app", Command, short_help="Do all this in a web browser, with no more typing.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=0,
    metavar="N",
    help="Listen on this port of 127.0.0.1; any free one by default.",
)
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@click.option("--lang", type=click.Choice(OPTIONS["lang"].form.choices), help=OPTIONS["lang"].help)
def start_app(port: int, no_browser: bool, lang: str | None) -> None:
    """Open phylocah in a web browser. It runs on this computer, and needs no network.

    Ctrl-C stops it, and removes the files that were not downloaded.
    """
    from phylocah.app.server import serve

    serve(port, not no_browser, lang or get_language(), console.say)
