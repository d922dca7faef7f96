import http.client
import tempfile
import time
from html import unescape
from io import BytesIO
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
from werkzeug.datastructures import FileStorage, MultiDict
from werkzeug.test import encode_multipart

from phylocah.app.server import open_app


class Visitor:
    """Talks to one app over HTTP, as a browser with no script would."""

    def __init__(self, address):
        self.address = address
        self.host, self.root = urlsplit(address)[1:3]

    def ask(self, path, body=None, **headers):
        connection = http.client.HTTPConnection(self.host, timeout=60)
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        connection.request("GET" if body is None else "POST", path, body, headers)
        reply = connection.getresponse()
        raw = reply.read().decode(errors="replace")
        connection.close()
        return SimpleNamespace(
            status=reply.status, headers=reply.headers, raw=raw, text=unescape(raw)
        )

    def post(self, path, files=(), **fields):
        """`files` are (field, name, bytes)."""
        uploads = [(field, FileStorage(BytesIO(data), name)) for field, name, data in files]
        boundary, body = encode_multipart(MultiDict([*fields.items(), *uploads]))
        return self.ask(path, body, Content_Type=f"multipart/form-data; boundary={boundary}")

    def run(self, path, files=(), **fields):
        """Send a form, and return the page of the step once it has ended."""
        step = self.post(path, files, **fields).headers["Location"]
        return self.wait_for(step)

    def wait_for(self, step):
        deadline = time.monotonic() + 120
        while '"ended":true' not in self.ask(f"{step}/progress").raw:
            assert time.monotonic() < deadline
        page = self.ask(step)
        assert page.status == 200
        page.path = step
        return page


@pytest.fixture
def visitor(tmp_path, monkeypatch):
    """A visitor of an app of its own, whose temporary files are in `tmp_path / "temporary"`."""
    (tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temporary"))
    with open_app(0, "en") as address:
        yield Visitor(address)


@pytest.fixture
def page(chromium, visitor):
    """The app's first page. The test fails if a page logs an error or asks for another site."""
    context = chromium.new_context(
        permissions=["clipboard-read", "clipboard-write"], reduced_motion="reduce"
    )
    context.set_default_timeout(60_000)
    page, faults = context.new_page(), []
    own = (visitor.address, "data:", "blob:")
    context.on("request", lambda asked: asked.url.startswith(own) or faults.append(asked.url))
    context.on("console", lambda line: line.type == "error" and faults.append(line.text))
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.goto(visitor.address)
    yield page
    context.close()
    assert not faults
