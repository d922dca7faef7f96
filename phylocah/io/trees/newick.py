"""Write a tree as Newick, which is also the core of NEXUS, or as NHX: tags in comments."""

import re
from collections.abc import Callable, Iterable

import numpy as np

from phylocah.cah.results.dendrogram import Dendrogram
from phylocah.cah.results.supports import number_texts
from phylocah.cah.results.tree import Tree

# The grammar's own marks, and those that NEXUS-minded readers such as DendroPy split on.
_NEEDS_QUOTES = re.compile(r"""[\s()\[\]':;,{}="\\]""")


def to_newick(tree: Tree | Dendrogram) -> str:
    """Return the tree on one line that ends in ";", with supports and labels after the `)`."""
    return write_newick(tree.tree, map(spell_name, tree.names), _spell_newick_clade)


def to_nhx(tree: Tree | Dendrogram) -> str:
    """Return the tree on one line, with supports as B tags.

    NHX has no mark for a root: it takes a tree as rooted if the top node has two children.
    """
    return write_newick(tree.tree, map(spell_name, tree.names), _spell_nhx_clade)


def _spell_newick_clade(name: str, supports: str, length: str) -> str:
    if not name:
        return supports + length
    # The name has the supports' place, so they go where RAxML puts them.
    return _spell_clade_name(name) + length + (supports and f"[{supports}]")


def _spell_nhx_clade(name: str, supports: str, length: str) -> str:
    last = supports.rpartition("/")[2]
    tags = (last and f":B={last}") + (f":support={supports}" if last != supports else "")
    return _spell_clade_name(name) + length + (tags and f"[&&NHX{tags}]")


def _spell_clade_name(name: str) -> str:
    """Quotes keep a name from being read as supports."""
    return quote_name(name) if name.isdecimal() or "/" in name else spell_name(name)


def spell_name(name: str) -> str:
    return quote_name(name) if _NEEDS_QUOTES.search(name) else name


def quote_name(name: str) -> str:
    return "'" + name.replace("'", "''") + "'"


def write_newick(tree: Tree, tips: Iterable[str], clade: Callable[[str, str, str], str]) -> str:
    """Return Newick with `tips` as the leaves' labels.

    `clade` makes what follows a `)` from that node's name, supports and length; each may be "".
    """
    lengths = [text and f":{text}" for text in number_texts(tree.length[:-1])] + [""]
    leaves, some = len(tree), any(lengths)
    # Each inner node puts a bracket before its first leaf, and its text after its last.
    opened = np.bincount(tree.starts[leaves:], minlength=leaves)[tree.starts[:leaves]].tolist()
    texts = [
        # Among tips that have lengths, a bare number would pass for decimals: (a:1,5).
        ","
        + "(" * count
        + (quote_name(tip) if some and not end and tip[0].isdigit() else tip + end)
        for count, tip, end in zip(opened, tips, lengths[:leaves], strict=True)
    ]
    for node, support in enumerate(tree.support_texts[leaves:], leaves):
        texts.append(")" + clade(tree.clade_names.get(node, ""), support, lengths[node]))
    order = np.argsort(tree.starts + tree.sizes, kind="stable")
    return "".join(map(texts.__getitem__, order.tolist()))[1:] + ";"
