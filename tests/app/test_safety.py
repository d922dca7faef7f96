"""Each promise of the manual's "Safety", against a server of the test's own."""

import os
import re
import signal
import subprocess
import sys
import time
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, build_opener

import psutil
import pytest

from phylocah.app.server import open_app
from phylocah.app.steps import make_file_name
from phylocah.errors import PhylocahError
from phylocah.messages import Message

FASTA = b">a\nACGTACGTAC\n>b\nACGTACGTAA\n>c\nACGTTTGTCC\n"


def list_workers():
    # Unlike cmdline(), this passes over a child of an earlier test that has just ended.
    children = [
        p for p in psutil.process_iter(["ppid", "cmdline"]) if p.info["ppid"] == os.getpid()
    ]
    return [p for p in children if "spawn_main" in " ".join(p.info["cmdline"] or ())]


def test_it_answers_only_with_its_token_host_and_origin(visitor):
    root, port = visitor.root, urlsplit(visitor.address).port
    sockets = psutil.Process().net_connections()
    assert {each.laddr.ip for each in sockets if each.laddr.port == port} == {"127.0.0.1"}
    assert visitor.ask(root).status == 200
    assert visitor.ask(root, Host=f"localhost:{port}").status == 200
    assert visitor.ask(root, Origin=f"http://{visitor.host}").status == 200
    refused = [
        *map(
            visitor.ask,
            ["/", "/static/app.js", root[:-2] + "/", "/%C3%A9/", "/" + root[1:-1] + "x"],
        ),
        visitor.ask(root, Host=f"other.invalid:{port}"),
        visitor.ask(root + "data", b"", Origin="http://other.invalid"),
        visitor.ask(root + "data", b"", Origin="http://127.0.0.1:1"),
        visitor.ask(root + "data", b"", Origin="null"),
    ]
    assert {reply.status for reply in refused} == {403}
    assert not any(root[1:-1] in reply.raw + str(reply.headers) for reply in refused)
    with open_app(0, "en") as other:
        assert urlsplit(other).path != root


def test_a_port_that_is_taken_is_an_error(visitor):
    with pytest.raises(PhylocahError) as error, open_app(urlsplit(visitor.address).port, "en"):
        pass
    assert error.value.code == "app.port-taken"


def test_an_upload_past_the_stated_size_is_refused(visitor):
    assert "2,000 MB" in visitor.ask(visitor.root).text
    form = "multipart/form-data; boundary=x"
    reply = visitor.ask(visitor.root + "data", b"", Content_Length="2000000001", Content_Type=form)
    assert reply.status == 413
    assert "2,000 MB" in reply.text


@pytest.mark.parametrize(
    ("given", "kept"),
    [
        ("Élan d'Amérique (2).fa", "Élan d'Amérique (2).fa"),
        ("../../x.fa", "_._.._x.fa"),
        ("C:\\x.fa", "C__x.fa"),
        ("..", "__"),
        ("-o", "_o"),
        ("NUL.txt", "_NUL.txt"),
        ("é" * 300 + ".fa", "é" * 98 + ".fa"),
    ],
)
def test_a_file_name_is_one_plain_name(given, kept):
    assert make_file_name(given) == kept


def test_it_reads_only_uploads_and_shows_names_as_text(visitor, tmp_path):
    (private := tmp_path / "private.csv").write_text("name,secret\na,hunter2\n")
    files = [("data", "../a&b<i>.fa", FASTA.replace(b">c", b"><script>c"))]
    reading = visitor.run(visitor.root + "data", files)
    assert "<script>c" in reading.text
    assert "<script>c" not in reading.raw
    [stored] = tmp_path.rglob("*.fa")
    assert stored.parent.name == reading.path.split("/")[-1]

    job = reading.path + "/jobs/distances"
    page = visitor.run(job, exclude=str(private))
    assert str(Message("app.not-uploaded", path=str(private))) in page.text
    assert "hunter2" not in page.text

    # Python would import this in place of its own module, if the job's folder were on its path.
    module = [("metadata", "numpy.py", b"name,raise SystemExit\na,1\n")]
    paths = {"mask": str(private), "samples": str(tmp_path / "out.tsv"), "outputs": "/../out.csv"}
    page = visitor.run(job, module, executor="nowhere", **paths)
    command = re.search(r'id="command">(.*)</pre>', page.text)[1]
    assert not re.search("private|out\\.|nowhere", command)
    assert "--samples" in command
    assert not list(tmp_path.rglob("out.*"))
    for name in ("numpy.py", "..%2F..%2F..%2Fprivate.csv"):
        assert visitor.ask(f"{page.path}/files/{name}").status == 404


def test_a_job_that_dies_or_is_cancelled_leaves_the_server_running(visitor, monkeypatch):
    reading = visitor.run(visitor.root + "data", example="primates.fasta")
    monkeypatch.setattr("phylocah.app.pages._SECONDS_BEFORE_PROGRESS", 0)
    for code in ("app.died", "app.cancelled"):
        step = visitor.post(reading.path + "/jobs/quick", bootstrap="9999999").headers["Location"]
        assert "/cancel" in visitor.ask(step).raw
        [worker] = list_workers()
        if code == "app.died":
            worker.kill()
        else:
            while "ootstrap" not in (news := visitor.ask(step + "/progress").raw):
                assert '"ended":false' in news
            visitor.post(step + "/cancel")
        assert str(Message(code)) in visitor.wait_for(step).text
        assert not worker.is_running()


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send Ctrl-C to one process")
def test_stopping_the_command_ends_its_jobs_and_removes_its_files(tmp_path):
    server = subprocess.Popen(
        [sys.executable, "-m", "phylocah", "app", "--no-browser", "--lang", "en"],
        env={**os.environ, "TMPDIR": str(tmp_path)},
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    try:
        address = re.search(r"http://127\.0\.0\.1:\d+/\S+/", server.stderr.readline())[0]
        post = build_opener(ProxyHandler({})).open
        reading = post(address + "data", b"example=primates.fasta").url
        post(reading + "/jobs/quick", b"bootstrap=9999999")
        family = psutil.Process(server.pid).children(recursive=True)
        assert family
        assert list(tmp_path.rglob("primates.fasta"))
        server.send_signal(signal.SIGINT)
        assert server.communicate(timeout=60)[1] == ""
    finally:
        server.terminate()
    assert list(tmp_path.iterdir()) == []
    deadline = time.monotonic() + 30
    while any(p.is_running() and p.status() != psutil.STATUS_ZOMBIE for p in family):
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_the_help_loads_neither_the_app_nor_numpy():
    code = "import sys, phylocah.cli.main; print({*sys.argv} & {*sys.modules})"
    command = [sys.executable, "-c", code, "flask", "phylocah.app", "numpy"]
    assert subprocess.check_output(command, text=True).strip() == "set()"
