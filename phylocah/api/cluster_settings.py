"""The settings that a cluster table records, so that `previous` can refuse another kind of run."""

from phylocah.api.request.request import Request
from phylocah.api.stages.measuring import find_measure
from phylocah.cah.items.history import checksum
from phylocah.cah.items.matching import loose
from phylocah.cah.items.pairs import Items, Pairs
from phylocah.cah.items.points import has_asked_weights
from phylocah.io.tables.cluster_table import Settings
from phylocah.phylo.methods import linkage_named
from phylocah.seq.distance.models import model_named
from phylocah.seq.distance.sample_pairs import sample_pairs_of
from phylocah.seq.samples import Samples


def describe_settings(items: Items, request: Request) -> Settings:
    source = items.source if isinstance(items, Pairs) else items
    measure = _measure_words(source, request)
    others = measure and _option_words(source, request)
    levels = tuple(f"{level:.12g}" for level in request.threshold)
    return Settings(measure, linkage_named(request.method).name, levels, others)


def _option_words(source: Items, request: Request) -> str:
    """Return the other options that change distances, in one spelling for each effect."""
    words = dict(source.history.options)
    if source.kind == "genomes" and not words:
        return ""  # they are not sketched yet
    measured = sample_pairs_of(source) if isinstance(source, Pairs) else None
    asked = measured.asked if measured else find_measure(request)
    if coverage := asked.coverage:
        words["min-coverage"] = f"{coverage:g}"
    if overlap := asked.min_overlap:
        words["min-overlap"] = str(overlap)
    if (measured.given if measured else source).holds == "protein":
        words["alphabet"] = "protein"
    weights = request.weights
    weights = getattr(source, "asked_weights", None) if weights is None else weights
    if isinstance(weights, str):
        words["weights"] = checksum(loose(weights))
    return ",".join(f"{name}:{word}" for name, word in sorted(words.items())) or "none"


def _measure_words(source: Items, request: Request) -> str:
    """Return what gives a threshold its unit."""
    model, gamma = request.model or source.history.model, request.gamma
    if not model and isinstance(source, Samples):
        model = source.default_model[0]
    if model:
        gamma = gamma or getattr(source, "gamma", None)
        measure = f"model={model_named(model).name}"
        return f"{measure} gamma={gamma:g}" if gamma else measure
    metric = request.metric or getattr(source, "metric", "")
    standardized = request.standardize or getattr(source, "standardized", False)
    weighted = request.weights is not None or (
        isinstance(source, Pairs) and has_asked_weights(source)
    )
    how = (" standardized" if standardized else "") + (" weighted" if weighted else "")
    return metric and f"metric={metric.lower()}{how}"
