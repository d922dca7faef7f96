"""Read the tree of a phyloXML document."""

from math import isnan
from xml.etree.ElementTree import Element, ParseError, fromstring

from phylocah.cah.results.supports import UNKNOWN
from phylocah.cah.results.tree import Tree
from phylocah.errors import PhylocahError
from phylocah.io.trees.builder import TreeBuilder
from phylocah.io.trees.labels import read_number
from phylocah.io.trees.newick_reader import check_choice

# Where a tip's name may be, from the most usual.
_NAMES = ("{*}name", "{*}taxonomy/{*}scientific_name", "{*}taxonomy/{*}code", "{*}sequence/{*}name")
_READ = {"clade", "name", "branch_length", "confidence", "node_id"}


def read_phyloxml(text: str, number: int | None) -> Tree:
    try:
        document = fromstring(text.lstrip())
    except ParseError as error:
        raise PhylocahError("trees.broken-xml", line=error.position[0]) from error
    if _read_tag(document) != "phyloxml":
        raise PhylocahError("trees.not-phyloxml")
    phylogenies = document.findall("{*}phylogeny[{*}clade]")
    check_choice(number, len(phylogenies))
    phylogeny, builder = phylogenies[(number or 1) - 1], TreeBuilder()
    clades = phylogeny.findall(".//{*}clade")
    fullest = max((clade.findall("{*}confidence") for clade in clades), key=len)
    # The last is the one that `Tree.support` gives.
    builder.kinds = sorted(dict.fromkeys(map(_read_kind, fullest)), key="bootstrap".__eq__)
    for clade in builder.walk(clades[0], lambda clade: clade.findall("{*}clade"), _read_tip_name):
        if length := clade.findtext("{*}branch_length") or clade.get("branch_length"):
            builder.add_length(_read_number(length))
        if clade.find("{*}clade") is not None and (name := clade.findtext("{*}name", "").strip()):
            # Converters put Newick's supports here, but then the file has no confidence.
            is_name = fullest or name == clade.findtext("{*}node_id")
            (builder.add_name if is_name else builder.add_label)(name)
        found = [
            (_read_kind(c), _read_number(c.text or "")) for c in clade.findall("{*}confidence")
        ]
        if len(builder.kinds) < len(fullest):  # a type comes twice, so only their places tell
            builder.add_supports([value for _, value in found])
        else:
            for kind, value in found:
                builder.add_supports([value], kind)
        builder.unused_keys |= set(map(_read_tag, clade)) - _READ
    rooted = phylogeny.get("rooted")
    return builder.build(None if rooted is None else rooted in ("true", "1"))


def _read_tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _read_kind(confidence: Element) -> str:
    return confidence.get("type", UNKNOWN)


def _read_tip_name(clade: Element) -> str:
    names = (clade.findtext(path, "").strip() for path in _NAMES)
    return next(filter(None, names), "")


def _read_number(text: str) -> float:
    if isnan(number := read_number(text.strip())):
        raise PhylocahError("trees.not-a-number", text=text)
    return number
