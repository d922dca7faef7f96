"""A step is one command, its folder and its process. It is kept, so that Back loses nothing."""

import multiprocessing
import os
import re
import shlex
import subprocess
import threading
from collections.abc import Iterable
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path

import psutil

from phylocah.api.request.declaring import OPTIONS
from phylocah.app.jobs import JOBS, Settings, list_values
from phylocah.app.worker import Answer, Command, Progress, work
from phylocah.errors import PhylocahError

_UNFIT = r'[<>:"/\\|?*\x00-\x1f]|^[-. ]|[. ]$|^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))'
_LONGEST_NAME = 200  # bytes, which leaves room for the endings of the results


def make_file_name(given: str) -> str:
    """Keep a name as it is, since it may name a sample, but for what a system would act on."""
    short = given.encode(errors="replace")[-_LONGEST_NAME:].decode(errors="ignore")
    return re.sub(_UNFIT, "_", short, flags=re.IGNORECASE)


def name_result(data: Iterable[str], ending: str) -> str:
    return f"{next(iter(data)).split('.')[0]}-{ending}"


class Step:
    """`data` are the names of the files that it starts from; `files` has those of options too."""

    def __init__(
        self,
        folder: Path,
        name: str,
        data: tuple[str, ...],
        files: Iterable[Path],
        settings: Settings,
        source: "Step | None",
    ) -> None:
        self.folder, self.name, self.data, self.settings = folder, name, data, settings
        self.job = job = JOBS[name]
        self.source = source  # the reading, or the tree that it draws
        named = [value for option, value in settings.items() if OPTIONS[option].form.is_file]
        taken = {file for value in named for file in list_values(value)}
        for path in files:
            if path.name in taken or path.name in data:
                with suppress(FileExistsError):  # a new upload takes the place of an old one
                    os.link(path, folder / path.name)
        self.files = sorted(folder.iterdir())
        endings = [*job.formats.split(), *list_values(settings.get("outputs", ()))]
        self._outputs = tuple(name_result(data, f"{job.suffix}{ending}") for ending in endings)
        inputs = tuple(file for file in data if file not in taken)
        self.command = Command(job.verb, inputs, {**settings, "outputs": self._outputs})
        self.progress, self.answer, self.ended = Progress(), Answer(), threading.Event()
        self._cancelled = False

        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe(duplex=False)
        self._process = context.Process(target=work, args=(self.command, folder, theirs))
        self._process.start()
        theirs.close()
        threading.Thread(target=self._listen, args=[ours], daemon=True).start()

    def _listen(self, pipe: Connection) -> None:
        try:
            while isinstance(news := pipe.recv(), Progress):
                self.progress = news
            self.answer = news
        except (EOFError, OSError):
            self.answer = Answer(PhylocahError("app.cancelled" if self._cancelled else "app.died"))
        pipe.close()
        self._process.join()
        self.ended.set()

    def cancel(self) -> None:
        """End the process, and those that align or paint for it."""
        self._cancelled = True
        family = []
        with suppress(psutil.NoSuchProcess):
            if not self.ended.is_set():
                child = psutil.Process(self._process.pid)
                family = [child, *child.children(recursive=True)]
        for process in family:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        self.ended.wait()

    @property
    def reading(self) -> "Step":
        return self.chain[0].source or self

    @property
    def chain(self) -> list["Step"]:
        """The steps whose commands give its files: a redrawn tree has two."""
        return [self.source, self] if self.source and self.source.source else [self]

    @property
    def results(self) -> list[Path]:
        written = {path for path in self.folder.iterdir() if path.name[0] != "."} - {*self.files}
        return sorted(written, key=lambda p: ((*self._outputs, p.name).index(p.name), p.name))

    def find_result(self, extension: str) -> Path | None:
        path = self.folder / name_result(self.data, self.job.suffix + extension)
        return path if path.exists() else None

    @property
    def line(self) -> str:
        return (subprocess.list2cmdline if os.name == "nt" else shlex.join)(self.command.spell())
