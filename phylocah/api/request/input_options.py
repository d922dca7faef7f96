"""The options that decide what is read, and how."""

from phylocah.api.request.declaring import EVERY_VERB, MEASURING, READING, Group, Option
from phylocah.api.request.forms import (
    ANYTHING,
    FILE,
    FLAG,
    NAMING,
    SHARE,
    TEXT,
    file_to_write,
    one_of,
    several,
    whole_number,
)
from phylocah.cah.items.metrics import POINT_METRICS, WORD_METRICS
from phylocah.choices import Align, Kind
from phylocah.seq.alphabets import ALPHABETS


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
        verbs=READING,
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
    title, verbs = "Sequences", READING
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
    title, verbs = "Genomes", READING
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
    title, verbs = "Tables", READING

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
