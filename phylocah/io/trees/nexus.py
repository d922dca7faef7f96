"""Write a tree as NEXUS (Maddison, Swofford and Maddison 1997)."""

import re

from phylocah.cah.results.dendrogram import Dendrogram
from phylocah.cah.results.tree import Tree
from phylocah.io.trees.newick import quote_name, write_newick

KINDS = "supports: "

# NEXUS has more punctuation than Newick, and reads a bare underscore as a space.
_PLAIN_WORD = re.compile(r"[A-Za-z][A-Za-z0-9.]*")


def to_nexus(tree: Tree | Dendrogram) -> str:
    """Return a TAXA and a TREES block, with supports as inner labels and [&R] or [&U]."""
    tree = tree.tree
    names = [tree.names[leaf] for leaf in tree.leaf_order.tolist()]
    words = list(map(_spell_word, names))
    # Numbers stand for the names inside the tree, where several readers cannot take quotes.
    newick = write_newick(tree, map(str, (tree.starts[: len(tree)] + 1).tolist()), _spell_clade)
    lines = [
        "#NEXUS",
        "BEGIN TAXA;",
        f"\tDIMENSIONS NTAX={len(tree)};",
        "\tTAXLABELS",
        *(f"\t\t{word}" for word in words),
        "\t;",
        "END;",
        "BEGIN TREES;",
        "\tTRANSLATE",
        ",\n".join(f"\t\t{number} {word}" for number, word in enumerate(words, 1)),
        "\t;",
        *_list_kinds(tree),
        f"\tTREE tree1 = [&{'R' if tree.rooted else 'U'}] {newick}",
        "END;",
    ]
    return "\n".join(lines)


def _spell_word(name: str) -> str:
    return name if _PLAIN_WORD.fullmatch(name) else quote_name(name)


def _list_kinds(tree: Tree) -> list[str]:
    """Return a comment that says which support is which, if that is known."""
    kinds = "/".join(re.sub(r"[\[\]/']", " ", each.kind) for each in tree.supports)
    return [f"\t[{KINDS}{kinds}]"] if any(each.is_named for each in tree.supports) else []


def _spell_clade(name: str, supports: str, length: str) -> str:
    if not name:
        return supports + length
    value = f'"{supports}"' if "/" in supports else supports
    return _spell_word(name) + (supports and f"[&support={value}]") + length
