"""Listen on this computer alone, answer only its user, and leave nothing behind."""

import logging
import secrets
import socket
import tempfile
import threading
import time
import webbrowser
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from wsgiref.types import StartResponse, WSGIEnvironment

from flask import Flask, Response, render_template, request
from flask.typing import ResponseReturnValue as Page
from werkzeug.serving import make_server

from phylocah.app import forms
from phylocah.app.jobs import JOBS
from phylocah.app.pages import Desk, pages
from phylocah.errors import PhylocahError
from phylocah.messages import Message
from phylocah.messages.language import speaking
from phylocah.runtime.failures import explain_failure
from phylocah.version import __version__

HOST = "127.0.0.1"
MOST_MEGABYTES, _MOST_FILES = 2000, 20_000

_POLICY = (
    "default-src 'none'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'self'; "
)
_OWN_PAGE = "script-src 'self'; connect-src 'self'; frame-src 'self'"
_RESULT_PAGE = "script-src 'unsafe-inline'"  # a report or a lesson is one file


def serve(port: int, opens_browser: bool, lang: str, say: Callable[[str], None]) -> None:
    """Serve until the process is interrupted."""
    with open_app(port, lang) as address:
        say(str(Message("app.running", address=address)))
        if opens_browser:
            webbrowser.open(address)
        while True:
            time.sleep(60)  # on Windows, Ctrl-C ends a sleep but not a wait on a lock


@contextmanager
def open_app(port: int, lang: str) -> Iterator[str]:
    """Serve in a thread, and yield the address. Port 0 is any that is free."""
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        raise PhylocahError("app.port-taken", port=str(port)) from error
    port, token = listener.getsockname()[1], secrets.token_urlsafe(24)
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    temporary = tempfile.TemporaryDirectory(prefix="phylocah-", ignore_cleanup_errors=True)
    with listener, temporary as folder:
        desk = Desk(Path(folder), lang)
        app = _make_app(desk, port, token)
        server = make_server(
            HOST, port, partial(_answer, app, desk), threaded=True, fd=listener.fileno()
        )
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://{HOST}:{port}/{token}/"
        finally:
            server.shutdown()
            for step in list(desk.steps.values()):
                step.cancel()


def _answer(
    app: Flask, desk: Desk, environ: WSGIEnvironment, start: StartResponse
) -> Iterable[bytes]:
    with speaking(desk.lang):
        return app(environ, start)


def _make_app(desk: Desk, port: int, token: str) -> Flask:
    # The token is in the path, since a cookie would go to every other port of this computer.
    app = Flask(__name__, static_url_path=f"/{token}/static")
    app.register_blueprint(pages, url_prefix=f"/{token}")
    app.extensions["desk"] = desk
    most = MOST_MEGABYTES * 10**6
    app.config.update(
        MAX_CONTENT_LENGTH=most, MAX_FORM_MEMORY_SIZE=most, MAX_FORM_PARTS=_MOST_FILES
    )
    app.jinja_options = {"autoescape": True, "trim_blocks": True, "lstrip_blocks": True}
    too_large = Message("app.too-large", most=MOST_MEGABYTES, files=_MOST_FILES)
    app.jinja_env.globals.update(say=Message, forms=forms, jobs=JOBS, desk=desk)
    app.jinja_env.globals.update(version=__version__, most=MOST_MEGABYTES, too_large=too_large)

    @app.before_request
    def refuse_strangers() -> Response | None:
        host = request.headers.get("Host")
        if (
            secrets.compare_digest(request.path.split("/")[1].encode(), token.encode())
            and host in (f"{HOST}:{port}", f"localhost:{port}")
            and request.headers.get("Origin", f"http://{host}") == f"http://{host}"
        ):
            return None
        # Not one of our pages, whose links would give the token away.
        return Response(str(Message("app.refused")), 403, mimetype="text/plain")

    @app.after_request
    def restrict_page(response: Response) -> Response:
        is_result = request.endpoint == "pages.send_result"
        response.headers.update({
            "Content-Security-Policy": _POLICY + (_RESULT_PAGE if is_result else _OWN_PAGE),
            "Referrer-Policy": "same-origin",
            "X-Content-Type-Options": "nosniff",
        })  # fmt: skip
        return response

    def show_refusal(message: Message, status: int) -> Page:
        return render_template("refusal.html.j2", message=message), status

    app.register_error_handler(PhylocahError, lambda error: show_refusal(error, 400))
    app.register_error_handler(404, lambda _: show_refusal(Message("app.not-found"), 404))
    app.register_error_handler(413, lambda _: show_refusal(too_large, 413))
    app.register_error_handler(
        500, lambda error: show_refusal(explain_failure(error.original_exception), 500)
    )
    return app
