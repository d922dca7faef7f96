"""The options that decide what is built: a tree, clusters, pairs or a comparison."""

from phylocah.api.request.declaring import MEASURING, Group, Option
from phylocah.api.request.forms import (
    ANYTHING,
    DISTANCE,
    DISTANCES,
    FILE,
    FLAG,
    TEXT,
    list_meanings,
    list_names,
    one_of,
    whole_number,
)
from phylocah.choices import Root
from phylocah.phylo.methods import METHODS, Support


class TreeOptions(Group):
    title, verbs = "Tree", "tree"

    method = Option(
        "--method NAME",
        one_of(list_names(METHODS)),
        "upgma",
        f"One of {', '.join(row.name for row in METHODS)}. The default, upgma, assumes a molecular "
        "clock; me and ml do not. For outbreaks, use single.",
        verbs=MEASURING,
        table=list(list_meanings(METHODS)),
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
