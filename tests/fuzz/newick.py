"""Feed damaged tree files to the reader: python tests/fuzz/newick.py SECONDS [SEED].

Only PhylocahError may come out, and a tree that is read must survive writing, rooting and pruning.
"""

import random
import sys
import tempfile
import time
import warnings
from contextlib import suppress
from pathlib import Path

from phylocah.cah.results.tree_levels import dendrogram_of
from phylocah.errors import PhylocahError, PhylocahWarning
from phylocah.io.trees.newick import to_newick, to_nhx
from phylocah.io.trees.nexus import to_nexus
from phylocah.io.trees.phyloxml import to_phyloxml
from phylocah.io.trees.reader import read_newick
from phylocah.phylo.rooting import root_at_midpoint, root_on_outgroup

STARTS = [
    "((a:1,b:2.5e-3)95:1,c:0,(d:1,e:9,f:-1)70.5:2);",
    "[&R] (('it''s':1,\"q r\":2)x:1[&&NHX:S=y:B=80],((Être humain:1):2):3):0;\n",
    "(a,(b,(c,(d,e)[note [nested]])),f);",
    "((a:0,b:0):0,(c:0,d:0):0);",
    "a;",
    "(a,b,((c,d)N3/9.5/100,(e,f)N4//49)N2/1000/)N1;\n(a,b);",
    "3 1\n((a #1,b)'90:Apes':1:5,(c,d)'[pp1=0.5;q=1]',(e,f)'7');",
    "((a:1,b:1)'Great apes':1[80],(c:1,d:1)91.7/92:1,(e:1,f:1)Mice:1)Mammals;",
    "#NEXUS\nbegin taxa; taxlabels a 'b c' d; end; begin trees; translate 1 a, 2 'b c', 3 d;\n"
    'tree t = [&U] ((1:1,2[&r={1,2}]:1)[&prob=0.9,label="x"]:1,3:2); end;',
    "<phyloxml><phylogeny rooted='true'><clade><clade branch_length='1'><name>a</name></clade>"
    "<clade><confidence type='x'>9</confidence><clade><name>b</name></clade>"
    "<clade><name>c</name></clade></clade></clade></phylogeny></phyloxml>",
]
PIECES = [
    *"()[],:;'\" \n\r\t\0\\_-+.e09é人\ufeff\u2028\x1c٣",
    "''",
    "1e308",
    "1e-320",
    "nan",
    ":B=",
]
PIECES += ["/", "=", "&", "95/100", "<clade>", "</clade>", "tree", "translate"]
PIECES += ["[&U]", "[&&NHX", "#NEXUS", "(x:1,y:1)", "(" * 2000, "9" * 5000, "z" * 11_000]


def damaged(rng):
    text = rng.choice(STARTS)
    for _ in range(rng.choice([1, 1, 2, 3, 8])):
        start, other = rng.randint(0, len(text)), rng.choice(STARTS)
        piece = rng.choice(["", rng.choice(PIECES), other[rng.randrange(len(other)) :][:9]])
        text = text[:start] + piece + text[start + rng.choice([0, 0, 1, 2, 7]) :]
    return text


def exercise(source, rng):
    """Return whether `source` was a tree."""
    try:
        tree = read_newick(source)
    except PhylocahError:
        return False
    for write in (to_newick, to_nhx, to_nexus):
        assert write(read_newick(write(tree))) == write(tree)
    outgroup = rng.sample(tree.names, rng.randint(1, len(tree)))
    to_newick(tree.take([tree.names.index(name) for name in outgroup]))
    uses = [to_phyloxml, root_at_midpoint, lambda t: root_on_outgroup(t, outgroup)]
    for use in [*uses, lambda t: dendrogram_of(t).tree]:
        with suppress(PhylocahError):
            use(tree)
    return True


def main(seconds, seed):
    warnings.simplefilter("error")
    warnings.simplefilter("ignore", PhylocahWarning)
    rng, end, tried, trees = random.Random(seed), time.monotonic() + seconds, 0, 0
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "tree.nwk")
        while time.monotonic() < end:
            source = text = damaged(rng)
            if rng.random() < 0.1 or not text.startswith(("(", "#NEXUS\n", "<phyloxml")):
                path.write_bytes(text.encode(rng.choice(["utf-8", "utf-16", "cp1252"]), "replace"))
                source = path
            try:
                trees += exercise(source, rng)
            except Exception:
                print(f"seed {seed}, text {text!r}", file=sys.stderr)
                raise
            tried += 1
    print(f"seed {seed}: {tried:,} texts, of which {trees:,} were trees; no fault")


if __name__ == "__main__":
    main(float(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else random.randrange(10**9))
