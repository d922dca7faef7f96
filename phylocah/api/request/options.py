"""The options that decide a result: what is read, how it is measured, and what is built."""

from collections.abc import Sequence
from dataclasses import replace

from phylocah.api.request.declaring import Group, Option
from phylocah.api.request.forms import (
    ANYTHING,
    BYTES,
    DISTANCE,
    DISTANCES,
    FILE,
    FLAG,
    NAMING,
    NUMBER,
    SHARE,
    TEXT,
    file_to_write,
    one_of,
    several,
    whole_number,
)
from phylocah.cah.items.metrics import POINT_METRICS, WORD_METRICS
from phylocah.choices import Align, Gaps, Kind, Root, Undefined
from phylocah.phylo.likelihood.models import MATRICES
from phylocah.phylo.methods import METHODS, Method, Support
from phylocah.seq.alphabets import ALPHABETS
from phylocah.seq.distance.models import MODELS, Model

MEASURING = "tree dist cluster explain"  # the verbs that start from data, and not from a tree
EVERY_VERB = f"{MEASURING} draw compare"
_READING = f"{MEASURING} read"


def _list_names(rows: Sequence[Method | Model]) -> list[str]:
    return [name for row in rows for name in (row.name, *row.aliases)]


def _list_meanings(rows: Sequence[Method | Model]) -> list[tuple[str, str]]:
    table = []
    for row in rows:
        only = f" [{row.suits[0]}]" if isinstance(row, Model) and len(row.suits) == 1 else ""
        also = f" (also {', '.join(row.aliases)})" if row.aliases else ""
        table.append((row.name, row.meaning + only + also))
    return table


def _read_model(given: object) -> str:
    """Only the first part of a name is known here. The request checks the rest."""
    _MODEL_NAMES.convert(str(given).partition("+")[0])
    return str(given).lower()


_LIKELIHOOD_MODELS = (
    f"{', '.join(row.name for row in MATRICES)}; add +i for invariant sites, and +f for the "
    "alignment's amino-acid frequencies. By default, it is chosen."
)
_MODEL_NAMES = one_of([*_list_names(MODELS), *(row.name for row in MATRICES)])
_MODEL = replace(_MODEL_NAMES, convert=_read_model)


class TreeOptions(Group):
    title, verbs = "Tree", "tree"

    method = Option(
        "--method NAME",
        one_of(_list_names(METHODS)),
        "upgma",
        f"One of {', '.join(row.name for row in METHODS)}. The default, upgma, assumes a molecular "
        "clock; me and ml do not. For outbreaks, use single.",
        verbs=MEASURING,
        table=_list_meanings(METHODS),
    )
    root = Option(
        "--root",
        one_of(Root),
        None,
        "Root the tree halfway along its longest path (midpoint), or where it best fits --dates.",
        verbs="tree draw",
        excludes="outgroup",
    )
    outgroup = Option(
        "--outgroup NAME[,NAME]",
        ANYTHING,
        None,
        "Root the tree on the branch that leads to these tips.",
        verbs="tree draw",
    )
    dates = Option(
        "--dates COLUMN",
        TEXT,
        "",
        "The sampling dates, in --metadata or between the bars of the headers, as field:3. Report "
        "the rate, the root's date and the outliers. The default method is then minimum evolution.",
        verbs="tree draw",
    )
    bootstrap = Option(
        "--bootstrap N",
        whole_number(0),
        0,
        "Compute branch supports, in percent, from N bootstrap replicates.",
    )
    support: Option[Support, Support] = Option(
        "--support KIND",
        one_of(Support),
        "felsenstein",
        "felsenstein (the default) counts the replicates that have the very branch. transfer also "
        "credits those that miss it by a few tips, which suits large trees.",
        needs="bootstrap",
    )
    seed = Option("--seed S", whole_number(0), 1, "The seed of the bootstrap; 1 by default.")


class ClusterOptions(Group):
    title, verbs = "Clusters", "cluster draw"

    k = Option(
        "-k K",
        whole_number(1),
        None,
        "Cut into K clusters.",
        verbs="cluster draw explain",
        excludes="threshold elbow",
    )
    threshold = Option(
        "--threshold T[,T...]",
        DISTANCES,
        (),
        "Cut where the closest clusters are further apart than T; each T gives a column.",
        excludes="elbow",
    )
    elbow = Option("--elbow", FLAG, False, "Cut where the curve of merge levels bends.")
    min_size = Option(
        "--min-size N",
        whole_number(1),
        1,
        "Clusters of fewer than N items are noise, numbered 0.",
        needs="k threshold elbow",
    )
    with_silhouettes = Option(
        "--silhouette", FLAG, False, "Add each item's silhouette to the table.", verbs="cluster"
    )


class PairOptions(Group):
    title, verbs = "Pairs", "dist"

    long = Option(
        "--long",
        FLAG,
        False,
        "List pairs, with their distance, differences and sites compared.",
        excludes="order safe_names",
    )
    max_distance = Option(
        "--max-distance D",
        DISTANCE,
        None,
        "List only the pairs within the distance D, and build no matrix.",
        excludes="order safe_names group_by",
    )
    against = Option(
        "--against FILE",
        FILE,
        None,
        "List INPUT's samples against those of this file or folder. Sequences may be raw.",
        excludes="order safe_names group_by",
    )
    nearest = Option(
        "--nearest N",
        whole_number(1),
        None,
        "List each sample's N best hits, with their --metadata.",
        excludes="order safe_names group_by",
    )
    order = Option(
        "--order",
        one_of(["input", "tree"]),
        "input",
        "Keep the input's order (the default), or sort the matrix as the tree of --method.",
        excludes="group_by",
    )


class ComparisonOptions(Group):
    title, verbs = "Comparison", "compare"

    rooted = Option("--rooted", FLAG, False, "Compare clades, so that the root counts.")
    all_splits = Option("--all-splits", FLAG, False, "Never cut the list of splits short.")


class InputOptions(Group):
    title, verbs = "Input", f"{EVERY_VERB} read"

    only = Option(
        "--only WHO",
        several(TEXT),
        (),
        "Keep only these samples: NAME[,NAME], a file of names, or COLUMN=VALUE of --metadata.",
    )
    exclude = Option(
        "--exclude WHO", several(TEXT), (), "Leave out these samples, named as for --only."
    )
    metadata = Option(
        "--metadata FILE",
        FILE,
        None,
        "A table with a row for each name, to choose, colour, label or group them.",
        verbs=f"{EVERY_VERB} read save",
    )
    kind = Option(
        "--input-kind",
        one_of(Kind),
        None,
        "What INPUT holds, if its content leaves a doubt.",
        verbs=_READING,
    )
    tree = Option(
        "--tree N",
        ANYTHING,
        None,
        "Which tree to take from a file that has several, counting from 1. To compare two files "
        "that both do, give 1,2.",
        verbs="draw compare",
    )
    max_missing = Option(
        "--max-missing SHARE",
        SHARE,
        0.5,
        "A sample that lacks more of its sites or loci is marked in a tree, and unassigned in "
        "clusters. The default is 0.5.",
        verbs="tree cluster draw save",
        hidden="draw",
    )


class SequenceOptions(Group):
    title, verbs = "Sequences", _READING
    kinds, reads = "sequences", True

    concatenate = Option(
        "--concatenate",
        FLAG,
        False,
        "Each file is one gene: align each, then join them by name.",
        excludes="reference mask trim_ends against per_file",
    )
    alphabet = Option(
        "--alphabet",
        one_of(ALPHABETS),
        None,
        "Whether the sequences are DNA or protein. By default, their letters decide.",
    )
    align: Option[Align, Align] = Option(
        "--align",
        one_of(Align),
        "auto",
        "With auto (the default), the sequences are aligned if they need it. With always, they "
        "lose their gaps and are aligned again; with anyway, even if they look unrelated. With "
        "never, they are taken as they are.",
        moot="never",
    )
    reference = Option(
        "--reference FILE",
        FILE,
        None,
        "Align each sequence to this one, and number the sites as it does.",
    )
    mask = Option("--mask FILE", FILE, None, "Leave out the sites that this file lists.")
    trim_ends = Option(
        "--trim-ends N", whole_number(0), 0, "Leave out this many sites at each end."
    )
    save_alignment = Option(
        "--save-alignment FILE", file_to_write(), None, "Write the alignment, as FASTA."
    )
    names = Option(
        "--names PART",
        NAMING,
        "auto",
        "Which part of a header is the name: auto (the default), id, header, species, a field "
        "between bars such as field:2, or a pattern such as '_(.+)'.",
        kinds="sequences genomes",
    )


class GenomeOptions(Group):
    title, verbs = "Genomes", _READING
    kinds, reads = "genomes", True

    per_file = Option(
        "--per-file", FLAG, False, "Each file is one sample, in any number of contigs."
    )
    kmer_size = Option(
        "--kmer-size K",
        whole_number(1),
        None,
        "The length of k-mers for mash, from 7 to 31. By default, it suits the genomes' length.",
    )
    sketch_size = Option(
        "--sketch-size N",
        whole_number(1),
        None,
        "For mash: how many hashes are kept of each genome.",
    )


class TableOptions(Group):
    title, verbs = "Tables", _READING

    similarity = Option(
        "--similarity/--no-similarity",
        FLAG,
        None,
        "Whether a matrix holds similarities, read as 100 - s or 1 - s.",
        kinds="matrix pairs",
        reads=True,
        moot=False,
    )
    half = Option(
        "--half",
        one_of(["lower", "upper"]),
        None,
        "Read only this half of a square matrix.",
        kinds="matrix pairs",
        reads=True,
    )
    columns = Option(
        "--columns A,B",
        ANYTHING,
        None,
        "The features of points, by title or by number; all by default.",
        kinds="points",
        reads=True,
    )
    transpose = Option(
        "--transpose",
        FLAG,
        False,
        "The items are in columns, and not in rows.",
        kinds="points profiles",
        reads=True,
    )
    header = Option(
        "--header/--no-header",
        FLAG,
        None,
        "Whether a first row of numbers holds the titles of the columns.",
        kinds="points",
        reads=True,
    )
    metric = Option(
        "--metric NAME",
        one_of(POINT_METRICS | WORD_METRICS),
        None,
        f"For points: {', '.join(POINT_METRICS)}. For words: {', '.join(WORD_METRICS)}. "
        "The first is the default.",
        kinds="points words",
        verbs=MEASURING,
    )
    standardize = Option(
        "--standardize",
        FLAG,
        False,
        "Give each feature of points mean 0 and variance 1.",
        verbs=MEASURING,
        kinds="points",
    )
    weights = Option(
        "--weights COLUMN",
        ANYTHING,
        None,
        "Weigh points by this column, or all by 1/n.",
        verbs=MEASURING,
        kinds="points",
    )


class DistanceOptions(Group):
    title, verbs = "Distances", MEASURING
    kinds = "sequences genomes profiles"

    model = Option(
        "--model NAME",
        _MODEL,
        None,
        f"One of {', '.join(model.name for model in MODELS)}. The default is jc69; snp if every "
        "site is variable, alleles for profiles, and mash for a folder.",
        table=[*_list_meanings(MODELS), ("(ml)", _LIKELIHOOD_MODELS)],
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
        verbs=_READING,
    )


class RunningOptions(Group):
    title, verbs = "Running", _READING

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
