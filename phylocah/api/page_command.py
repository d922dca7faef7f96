"""The command that gives a page's clusters, in the parts that do not depend on the cut."""

import os
import re
import shlex
import subprocess
from collections.abc import Iterable, Iterator
from pathlib import Path

from phylocah.api.clusters import ClusterTable
from phylocah.api.request.request import Request
from phylocah.cah.results.dendrogram import Dendrogram
from phylocah.seq.distance.sample_pairs import sample_pairs_of

_OF_THE_DATA = ("Input", "Sequences", "Genomes", "Tables", "Distances")


def describe_command(
    request: Request, tree: Dendrogram, table: ClusterTable | None
) -> dict[str, object]:
    if request.inputs:
        inputs = [re.sub("^(-$|/dev/.*|/proc/.*)", "INPUT", path) for path in request.inputs]
        words, earlier = [*inputs, *_spell_options(request)], str(request.previous)
        remark = "INPUT stands for what came through a pipe." if "INPUT" in inputs else ""
    else:
        words, earlier = ["INPUT" if tree.method else "TREE"], "PREVIOUS"
        words += ["--metadata", "METADATA"] if request.metadata else []
        remark = "Put your files in place of the capitals, and add this run's other options."
    if (measured := sample_pairs_of(tree.pairs)) and "--model" not in words:
        words += ["--model", measured.model.name]  # a threshold needs its unit
    words += ["--method", tree.method] if tree.method else ["-o", "clusters.tsv"]
    previous = ["--previous", earlier] if table and table.changes else []
    if not remark and any(Path(word).is_absolute() for word in [*words, *previous]):
        remark = "Files are named without their folders."
    return {
        "start": _join(["phylocah", "cluster" if tree.method else "draw", *words]),
        "previous": _join(previous),
        "silhouette": bool(table and table.silhouettes),
        "remark": remark,
    }


def _spell_options(request: Request) -> Iterator[str]:
    """Yield what was typed that decides a table of clusters, short of the method and the cut."""
    for option, _ in request.given():
        decides = option.group in _OF_THE_DATA and option.name != "save_alignment"
        if decides or (request.verb == "draw" and option.group == "Tree"):
            typed = request.typed[option.name]
            for value in typed if option.form.repeats else [typed]:
                yield from option.spell(value)


def _join(words: Iterable[str]) -> str:
    """A page is mailed, so it does not tell where files are kept."""
    shown = [Path(word).name if Path(word).is_absolute() else word for word in words]
    return subprocess.list2cmdline(shown) if os.name == "nt" else shlex.join(shown)
