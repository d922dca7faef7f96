"""The jobs that a person chooses among: a verb, good settings, and the options that matter."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

Settings = Mapping[str, str | bool | tuple[str, ...]]  # as they would be typed

_FIGURE = ".nwk .svg .png .pdf"


def list_values(setting: str | bool | tuple[str, ...]) -> tuple[str | bool, ...]:
    return setting if isinstance(setting, tuple) else (setting,)


@dataclass(frozen=True)
class AppJob:
    verb: str
    title: str  # the code of a message, as are the next two
    about: str
    action: str
    kinds: str = ""  # of input that it is offered for
    formats: str = ""  # that it always writes
    shown: str = ""  # the options that are in sight at first
    settings: Settings = field(default_factory=dict)
    suffix: str = ""  # of its files' names


_QUICK = AppJob(
    "tree", "app.quick", "app.quick-about", "app.build", "sequences genomes profiles matrix pairs",
    f"{_FIGURE} .nex .html", "method model outgroup", {"method": "nj"}, "tree",
)  # fmt: skip
_OUTBREAK = AppJob(
    "cluster", "app.outbreak", "app.outbreak-about", "app.find", "genomes profiles matrix pairs",
    f".tsv .xlsx {_FIGURE} .html", "threshold model metadata previous", {"method": "single"},
    "clusters",
)  # fmt: skip

JOBS = {
    "read": AppJob("read", "app.reading", "app.reading-about", "app.read-again"),
    "quick": _QUICK,
    "dendrogram": replace(
        _QUICK, kinds="points words", shown="method metric standardize", settings={}
    ),
    "paper": replace(
        _QUICK, title="app.paper", about="app.paper-about", kinds="sequences",
        shown="bootstrap outgroup metadata", settings={"method": "ml", "bootstrap": "100"},
    ),
    "outbreak": _OUTBREAK,
    "snp-outbreak": replace(
        _OUTBREAK, kinds="sequences", settings={"method": "single", "model": "snp"}
    ),
    "classes": replace(
        _OUTBREAK, title="app.classes", about="app.classes-about", kinds="points words",
        shown="k method metric standardize", settings={"k": "2"},
    ),
    "distances": AppJob(
        "dist", "app.distances", "app.distances-about", "app.compute",
        "sequences genomes profiles points words pairs", ".tsv .csv", "model metric", {},
        "distances",
    ),
    "correction": AppJob(
        "explain", "app.correction", "app.correction-about", "app.work-out",
        "sequences profiles matrix pairs points words", ".html .pdf .tex",
        "method model metric k", {}, "correction",
    ),
    "draw": AppJob(
        "draw", "app.draw", "app.draw-about", "app.redraw", "tree", _FIGURE,
        "layout outgroup width font_size italic ladderize colour_by label_by metadata", {},
        "figure",
    ),
}  # fmt: skip

EXAMPLES = {
    "primates.fasta": "app.example-primates",
    "outbreak.tsv": "app.example-outbreak",
    "matrix.csv": "app.example-matrix",
    "six_points.csv": "app.example-points",
}
