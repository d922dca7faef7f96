"""Write a tree as phyloXML. The XML libraries recurse, so deep trees need it written by lines."""

import re
from html import escape

from phylocah.cah.results.dendrogram import Dendrogram
from phylocah.cah.results.supports import number_texts
from phylocah.cah.results.tree import Tree
from phylocah.errors import PhylocahError

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# Indenting all the way down would make a ladder's file quadratic.
_DEEPEST_INDENT = 30


def to_phyloxml(tree: Tree | Dendrogram) -> str:
    """Return a phyloXML document, to be saved as UTF-8, with supports as confidences."""
    tree = tree.tree
    lengths = [*number_texts(tree.length[:-1]), ""]
    supports = [(escape(each.kind), number_texts(each.values)) for each in tree.supports]
    unit = f' branch_length_unit="{escape(tree.unit)}"' if tree.unit else ""
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<phyloxml xmlns="http://www.phyloxml.org">',
        f' <phylogeny rooted="{"true" if tree.rooted else "false"}"{unit}>',
    ]
    pending: list[tuple[int | None, int]] = [(tree.root, 2)]  # None closes a clade
    while pending:
        node, depth = pending.pop()
        indent = " " * min(depth, _DEEPEST_INDENT)
        if node is None:
            lines.append(f"{indent}</clade>")
            continue
        # The schema fixes the order: name, length, confidence, clades.
        length = lengths[node] and f"<branch_length>{lengths[node]}</branch_length>"
        if node < len(tree):
            lines.append(
                f"{indent}<clade><name>{_escape_name(tree.names[node])}</name>{length}</clade>"
            )
            continue
        confidences = "".join(
            f'<confidence type="{kind}">{texts[node]}</confidence>'
            for kind, texts in supports
            if texts[node]
        )
        label = tree.clade_names.get(node, "")
        # A name that is a number would pass for a support.
        number = f"<node_id>{label}</node_id>" if label.isdecimal() else ""
        name = label and f"<name>{_escape_name(label)}</name>"
        lines.append(f"{indent}<clade>{name}{length}{confidences}{number}")
        pending += [(None, depth), *((child, depth + 1) for child in reversed(tree.children[node]))]
    return "\n".join([*lines, " </phylogeny>", "</phyloxml>"])


def _escape_name(name: str) -> str:
    if found := _NOT_IN_XML.search(name):
        raise PhylocahError("trees.name-not-for-xml", name=name, character=found[0])
    return escape(name, quote=False)
