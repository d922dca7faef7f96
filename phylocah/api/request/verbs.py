"""The table of verbs: what each does, and which formats it writes."""

from dataclasses import dataclass, field

from phylocah.api import formats
from phylocah.api.formats import Formats


@dataclass(frozen=True)
class Verb:
    name: str
    summary: str
    description: str
    examples: str
    essentials: str = ""  # the options that the short help explains, if not all
    formats: Formats = field(default_factory=dict)
    printed: str = ""  # a sentence on what goes to standard output if no file is named
    trees: int = 0  # how many tree files it reads, if it reads no data


_ROWS = (
    Verb(
        "tree",
        "Build a tree, and write it as Newick, a picture or a web page.",
        "Build a tree from INPUT. Keep it with -o tree.nwk, and `phylocah draw` can restyle it.",
        """
        phylocah tree data/fasta/primates.fasta -o primates.nwk -o primates.svg
        phylocah tree data/fasta/globins.fasta --method me --bootstrap 100 -o tree.pdf
        phylocah tree data/fasta/woodmouse.fasta --model k80 --heatmap -o tree.png -o report.html
        """,
        "outputs method model bootstrap outgroup names metadata width",
        formats.TREE,
        "Without it, the Newick is printed.",
    ),
    Verb(
        "dist",
        "Write distances: a matrix, pairs, best hits or the barcode gap.",
        "Write the distances between the items of INPUT: a matrix, pairs, or figures by group.",
        """
        phylocah dist data/fasta/primates.fasta --model k80 -o distances.csv
        phylocah dist data/fasta/woodmouse.fasta --model snp --order tree
        phylocah dist data/fasta/woodmouse.fasta --model snp --max-distance 5
        """,
        "outputs model long max_distance against nearest group_by metadata",
        {**formats.MATRIX, **formats.PICTURE},
        "Without it, the table is printed. A picture needs --group-by.",
    ),
    Verb(
        "cluster",
        "Put samples or points into clusters, and write their table.",
        "Cluster the items of INPUT, and stop where -k, --threshold or --elbow says.\n\n"
        "Clusters are numbered from 1, largest first, or as in the table of --previous.",
        """
        phylocah cluster data/fasta/primates.fasta -k 3 -o clusters.tsv -o dendrogram.svg
        phylocah cluster data/fasta/woodmouse.fasta --model snp --method single --threshold 3,6,9
        phylocah cluster data/fasta/primates.fasta --elbow --silhouette --plot-levels levels.png
        """,
        "k threshold elbow outputs method model previous summary metadata",
        formats.CLUSTERS,
        "Without it, the table is printed.",
    ),
    Verb(
        "explain",
        "Print the worked solution, merge by merge.",
        "Work through INPUT as a student would by hand: the distances, each merge, the tree.",
        """
        phylocah explain data/fasta/exercice.fasta --lang fr
        phylocah explain data/fasta/exercice.fasta --method nj -o solution.md
        phylocah explain data/fasta/exercice.fasta --model snp -k 2 -o corrige.pdf -o lesson.html
        """,
        "outputs method k lang model metric",
        formats.LESSON,
        "Without it, the text is printed.",
    ),
    Verb(
        "draw",
        "Draw or restyle a tree file from any program, or convert it.",
        "Draw or convert TREE: Newick, NHX, NEXUS or phyloXML. Nothing is computed again.\n\n"
        "TREE may be compressed, and - is stdin. A .tsv, .csv or .xlsx output lists a cut's "
        "clusters.",
        """
        phylocah tree data/fasta/primates.fasta --bootstrap 100 -o primates.nwk
        phylocah draw primates.nwk -k 3 -o primates.svg -o primates.html
        phylocah draw primates.nwk --outgroup Lemur_catta -o rooted.nex
        """,
        "outputs outgroup root width italic unit min_support metadata k",
        {**formats.TREE, **formats.CLUSTERS},
        "Without it, the tree is drawn in text.",
        trees=1,
    ),
    Verb(
        "compare",
        "Say how far two trees differ.",
        "Write the Robinson-Foulds distance of two trees, then the splits that only one has.\n\n"
        "A TREE is Newick, NHX, NEXUS or phyloXML.",
        """
        phylocah tree data/fasta/woodmouse.fasta -o upgma.nwk
        phylocah tree data/fasta/woodmouse.fasta --method nj -o nj.nwk
        phylocah compare upgma.nwk nj.nwk
        """,
        trees=2,
    ),
)
VERBS = {verb.name: verb for verb in _ROWS}
