"""The options that decide what is written, and how it looks."""

import re
from collections.abc import Mapping

from phylocah.api import formats
from phylocah.api.request.declaring import MEASURING, Group, Option
from phylocah.api.request.forms import (
    ANYTHING,
    FILE,
    FLAG,
    LENGTH,
    TEXT,
    TEXT_FILE,
    Form,
    file_to_write,
    number_within,
    one_of,
    several,
    whole_number,
)
from phylocah.choices import Language, Layout

_TABLE, _PICTURE = file_to_write(formats.TABLE), file_to_write(formats.PICTURE)
_WITH_COMMAS = Form(lambda given: ",".join(several(TEXT).convert(given)), repeats=True)


def _read_colours(given: object) -> tuple[tuple[str, str], ...]:
    """Read {"ICU": "red"}, "ICU=red,Home=#07B" or a list of such texts."""
    from matplotlib.colors import to_hex

    if isinstance(given, Mapping):
        pairs = list(given.items())
    else:
        *parts, rest = re.split(r"=\s*([#\w:]+)\s*(?:,|$)", _WITH_COMMAS.convert(given))
        if rest:
            raise ValueError
        pairs = list(zip(parts[::2], parts[1::2], strict=True))
    return tuple((str(value).strip(), to_hex(colour).upper()) for value, colour in pairs)


_COLOURS = Form(_read_colours, "view.not-colours", repeats=True)


class OutputOptions(Group):
    title, verbs = "Output", f"{MEASURING} draw save"

    outputs = Option(
        "-o --output FILE",
        several(file_to_write()),
        (),
        "Write FILE; may be repeated. Its extension picks the format:",
    )
    safe_names = Option(
        "--safe-names",
        FLAG,
        False,
        "Write names without spaces, accents or punctuation, for programs that cannot read those. "
        "A .names.tsv file beside the first output has the real names.",
        verbs="tree dist draw save",
    )
    page_title = Option(
        "--title TEXT", TEXT, "", "The title of an HTML page.", verbs="tree cluster draw save"
    )
    lang = Option(
        "--lang",
        one_of(Language),
        None,
        "The language of messages, pictures and lessons; the locale's by default.",
        verbs=f"{MEASURING} draw compare read save",
    )


class MoreResults(Group):
    title, verbs = "More results", "cluster"

    consensus = Option(
        "--consensus FILE",
        file_to_write(formats.TREE),
        None,
        "The majority-rule consensus of the replicates.",
        verbs="tree",
        needs="bootstrap",
    )
    replicates = Option(
        "--replicates FILE",
        file_to_write(formats.TREES),
        None,
        "The replicates, in Newick, one on each line.",
        verbs="tree",
        needs="bootstrap",
    )
    samples = Option(
        "--samples FILE",
        _TABLE,
        None,
        "How many of each sample's letters were compared, and which samples were left out.",
        verbs="tree dist cluster",
        kinds="sequences",
    )
    methods = Option(
        "--methods FILE",
        TEXT_FILE,
        None,
        "The methods paragraph for a paper, with its references, as a .txt file.",
        verbs="tree dist cluster",
    )
    mutations = Option(
        "--mutations FILE",
        _TABLE,
        None,
        "The substitutions on each branch, by parsimony.",
        verbs="tree",
        kinds="sequences",
    )
    plot_dates = Option(
        "--plot-dates FILE",
        file_to_write(formats.DATES),
        None,
        "Each tip's distance from the root against its date, as a picture or a table.",
        verbs="tree draw",
        needs="dates",
    )
    summary = Option(
        "--summary FILE",
        _TABLE,
        None,
        "Each cluster's size, spread, nearest cluster and representative.",
    )
    crossing = Option(
        "--crossing FILE",
        _TABLE,
        None,
        "How the groups of --group-by fall into clusters.",
        needs="group_by",
    )
    describe = Option(
        "--describe FILE",
        _TABLE,
        None,
        "Each cluster of points: its means and its typical member.",
        kinds="points",
    )
    cophenetic = Option(
        "--cophenetic FILE",
        file_to_write(formats.MATRIX),
        None,
        "The matrix of the levels at which each two items join.",
    )
    plot_levels = Option(
        "--plot-levels FILE", _PICTURE, None, "The curve of merge levels, with its elbow."
    )
    plot_inertia = Option(
        "--plot-inertia FILE", _PICTURE, None, "The inertia that each merge loses, as bars."
    )
    plot_points = Option(
        "--plot-points FILE", _PICTURE, None, "The points, coloured by cluster.", kinds="points"
    )
    plot_linkages = Option(
        "--plot-linkages FILE", _PICTURE, None, "The dendrograms of several linkages, side by side."
    )


class PictureOptions(Group):
    title, verbs = "Pictures", "tree cluster draw save"

    layout = Option(
        "--layout SHAPE",
        one_of(Layout),
        "rectangular",
        "rectangular (the default), circular or unrooted.",
    )
    colour_by = Option(
        "--colour-by --color-by COLUMN",
        several(TEXT),
        (),
        "Colour the tips by this column of --metadata; may be repeated. By default, it is the "
        "first column with a few groups.",
    )
    colours = Option(
        "--colours --colors VALUE=COLOUR",
        _COLOURS,
        (),
        "Your own colours for values, clusters or folded clades: 'ICU=red,Home=#0077BB'.",
    )
    label_by = Option(
        "--label-by COLUMNS",
        _WITH_COMMAS,
        "",
        "Show these columns of --metadata in place of the names, such as 'name,date'.",
    )
    previous = Option(
        "--previous FILE",
        FILE,
        None,
        "An earlier cluster table. New samples are marked, and clusters keep their numbers.",
    )
    hide_names = Option("--hide-names", FLAG, False, "Draw the tips without their names.")
    group_by = Option(
        "--group-by COLUMN",
        ANYTHING,
        "",
        "A column of --metadata, or species. A tree brackets and names its groups; dist gives the "
        "distances within and between them, and a picture of the barcode gap.",
        verbs="tree cluster draw save dist",
    )
    italic = Option("--italic", FLAG, False, "The names are species: put them in italics.")
    heatmap = Option(
        "--heatmap", FLAG, False, "Draw a heat map of the distances beside the tree.", hidden="draw"
    )
    show_alignment = Option(
        "--show-alignment",
        FLAG,
        False,
        "Put the alignment beside the tips: whole if it is short, or else its variable sites.",
        kinds="sequences",
        hidden="draw",
    )
    fold = Option(
        "--fold CLADE",
        several(TEXT),
        (),
        "Draw a clade as one wedge; may be repeated. Give its name in the tree, or tips that span "
        "it: 'Apes=Homo,Pongo'.",
    )
    collapse_below = Option(
        "--collapse-below PERCENT",
        TEXT,
        None,
        "Collapse the branches whose support is lower than this.",
        hidden="cluster",
    )
    max_tips = Option("--max-tips N", whole_number(2), None, "Fold a larger tree to about N rows.")
    only_cluster = Option(
        "--only-cluster N",
        whole_number(1),
        None,
        "Draw this cluster alone.",
        hidden="tree",
        needs="k threshold elbow",
    )
    width = Option(
        "--width SIZE", LENGTH, None, "The picture's width, such as 85mm, 17cm or 3.5in."
    )
    height = Option("--height SIZE", LENGTH, None, "The picture's height, such as 230mm.")
    font_size = Option(
        "--font-size POINTS",
        number_within(4, 72),
        None,
        "The size of the names. All other text follows it.",
    )
    min_support = Option(
        "--min-support PERCENT",
        TEXT,
        None,
        "Hide the supports that are lower than this. Where a branch has two, 80/95 gives a "
        "threshold for each.",
    )
    ladderize = Option("--ladderize", FLAG, False, "Put the larger side of each fork first.")
    scale_bar = Option("--scale-bar", FLAG, False, "Draw a bar in place of the axis.")
    even_scale = Option("--even-scale", FLAG, False, "Never compress the branches of far tips.")
    unit = Option(
        "--unit TEXT", TEXT, "", "The unit of the branch lengths, such as 'substitutions per site'."
    )
