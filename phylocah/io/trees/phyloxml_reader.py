"""Read the tree of a phyloXML document."""

from math import isnan
from xml.etree.ElementTree import Element, ParseError, fromstring

from phylocah.cah.results.tree import Tree
from phylocah.errors import PhylocahError, counted, quoted
from phylocah.io.trees.builder import TreeBuilder, number_in
from phylocah.io.trees.newick_reader import ONE_TREE

# Where a tip's name may be, from the most usual.
_NAMES = ("{*}name", "{*}taxonomy/{*}scientific_name", "{*}taxonomy/{*}code", "{*}sequence/{*}name")
_READ = {"clade", "name", "branch_length", "confidence"}


def phyloxml_tree(text: str) -> Tree:
    try:
        document = fromstring(text.lstrip())
    except ParseError as error:
        raise PhylocahError(f"this XML is broken ({error}); get a new copy") from error
    if _tag(document) != "phyloxml":
        raise PhylocahError("this XML is not phyloXML; save the tree as Newick or NEXUS")
    tops = document.findall("{*}phylogeny/{*}clade")
    if len(tops) != 1:
        raise PhylocahError(f"it holds {counted(len(tops), 'tree')}; {ONE_TREE}")
    builder = TreeBuilder()
    # A tree has one kind of support: the bootstrap, or else the first.
    found = dict.fromkeys(map(_kind, document.iterfind(".//{*}clade/{*}confidence")))
    if kinds := sorted(found, key=lambda kind: kind != "bootstrap"):
        builder.support_kind = kinds[0]
        builder.unused_keys = {f"confidence ({kind})" for kind in kinds[1:]}
    for clade in builder.walk(tops[0], lambda clade: clade.findall("{*}clade"), _tip_name):
        if length := clade.findtext("{*}branch_length") or clade.get("branch_length"):
            builder.add_length(_number(length))
        if clade.find("{*}clade") is not None and (name := clade.findtext("{*}name", "").strip()):
            # Converters put Newick's supports here, but then the file has no confidence.
            (builder.add_name if kinds else builder.add_label)(name)
        kept = (each for each in clade.findall("{*}confidence") if _kind(each) == kinds[0])
        builder.add_supports([_number(each.text or "") for each in kept])
        builder.unused_keys |= set(map(_tag, clade)) - _READ
    rooted = document.findall("{*}phylogeny[{*}clade]")[0].get("rooted")
    return builder.tree(None if rooted is None else rooted in ("true", "1"))


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _kind(confidence: Element) -> str:
    return confidence.get("type", "unknown")


def _tip_name(clade: Element) -> str:
    names = (clade.findtext(path, "").strip() for path in _NAMES)
    return next(filter(None, names), "")


def _number(text: str) -> float:
    if isnan(number := number_in(text.strip())):
        raise PhylocahError(f"a length or a confidence is {quoted([text])}; write it as 0.5")
    return number
