"""The command that gives a page's clusters, in the parts that do not depend on the cut."""

import os
import shlex
import subprocess
from pathlib import Path
from typing import Any

from phylocah.view.page.report import Clustering, Report


def command_data(report: Report, clustering: Clustering) -> dict[str, Any]:
    method = clustering.dendrogram.method
    typed = report.command or {
        "inputs": ["INPUT" if method else "TREE"],
        "options": ["--metadata", "METADATA"] if report.columns.metadata else [],
        "previous": "PREVIOUS",
    }
    inputs = ["INPUT" if _is_stream(path) else str(path) for path in typed["inputs"]]
    options = list(typed["options"])
    if report.measured and "--model" not in options:
        options += ["--model", report.measured.model.name]  # a threshold needs its unit
    options += ["--method", method] if method else ["-o", "clusters.tsv"]
    words = ["phylocah", "cluster" if method else "draw", *inputs, *options]
    previous = ["--previous", str(typed["previous"])] if clustering.highest else []
    remark = ""
    if not report.command:
        remark = "Put your files in place of the capitals, and add this run's other options."
    elif "INPUT" in inputs:
        remark = "INPUT stands for what came through a pipe."
    elif any(Path(word).is_absolute() for word in [*words, *previous]):
        remark = "Files are named without their folders."
    return {
        "start": _line(words),
        "previous": _line(previous),
        "silhouette": clustering.silhouettes,
        "remark": remark,
    }


def _is_stream(path: object) -> bool:
    return path == "-" or str(path).startswith(("/dev/", "/proc/"))


def _line(words: list[str]) -> str:
    """A page is mailed, so it does not tell where files are kept."""
    shown = [Path(word).name if Path(word).is_absolute() else word for word in words]
    return subprocess.list2cmdline(shown) if os.name == "nt" else shlex.join(shown)
