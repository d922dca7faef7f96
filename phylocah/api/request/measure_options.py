"""The options that decide how distances are measured, and with what means."""

from dataclasses import replace

from phylocah.api.request.declaring import MEASURING, READING, Group, Option
from phylocah.api.request.forms import (
    ANYTHING,
    BYTES,
    NUMBER,
    SHARE,
    list_meanings,
    list_names,
    one_of,
    whole_number,
)
from phylocah.choices import Gaps, Undefined
from phylocah.phylo.likelihood.models import MATRICES
from phylocah.seq.distance.models import MODELS


def _read_model(given: object) -> str:
    """Only the first part of a name is known here. The request checks the rest."""
    _MODEL_NAMES.convert(str(given).partition("+")[0])
    return str(given).lower()


_LIKELIHOOD_MODELS = (
    f"{', '.join(row.name for row in MATRICES)}; add +i for invariant sites, and +f for the "
    "alignment's amino-acid frequencies. By default, it is chosen."
)
_MODEL_NAMES = one_of([*list_names(MODELS), *(row.name for row in MATRICES)])
_MODEL = replace(_MODEL_NAMES, convert=_read_model)


class DistanceOptions(Group):
    title, verbs = "Distances", MEASURING
    kinds = "sequences genomes profiles"

    model = Option(
        "--model NAME",
        _MODEL,
        None,
        f"One of {', '.join(model.name for model in MODELS)}. The default is jc69; snp if every "
        "site is variable, alleles for profiles, and mash for a folder.",
        table=[*list_meanings(MODELS), ("(ml)", _LIKELIHOOD_MODELS)],
    )
    gamma = Option(
        "--gamma ALPHA",
        NUMBER,
        None,
        "Let rates vary across sites, by a gamma distribution with this shape.",
    )
    gaps: Option[Gaps, Gaps] = Option(
        "--gaps",
        one_of(Gaps),
        "pairwise",
        "Compare each pair at the sites that both have (pairwise, the default), or only at those "
        "that all sequences have (complete).",
    )
    min_coverage = Option(
        "--min-coverage SHARE",
        SHARE,
        None,
        "Keep the sites where this share of the sequences has a letter.",
    )
    min_overlap = Option(
        "--min-overlap N",
        whole_number(1),
        None,
        "The sites that a pair must share: 100 bases or 30 residues by default, or a quarter of "
        "the shorter sequence if that is less.",
    )
    undefined = Option(
        "--undefined",
        one_of(Undefined),
        None,
        "If a pair is saturated or shares too few sites: stop (error), leave out the samples at "
        "fault (drop), or give it twice the largest distance (cap). By default, a tree estimates "
        "the distance and a matrix stops.",
        verbs=READING,
    )


class RunningOptions(Group):
    title, verbs = "Running", READING

    threads = Option(
        "--threads N",
        whole_number(1),
        None,
        "How many threads to use; one for each core by default.",
    )
    max_memory = Option(
        "--max-memory SIZE", BYTES, None, "Put a matrix larger than this (8G, say) on disk."
    )
    executor = Option(
        "--scheduler ADDRESS",
        ANYTHING,
        None,
        "Compute distances and replicates on this Dask cluster.",
    )
