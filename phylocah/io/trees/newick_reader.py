"""Read one Newick tree.

Biopython, DendroPy and ete3 each recurse, garble some quoted name or pass over broken text.
"""

import re
from math import isnan, nan

from phylocah.cah.results.tree import Tree
from phylocah.errors import PhylocahError, quoted
from phylocah.io.trees.builder import TreeBuilder, number_in
from phylocah.io.trees.tokens import NEWICK, Tokens

ONE_TREE = "give one tree in each file, such as the best tree or the consensus"

# Read as it stands, this would be a whole length and then a tip with a number and no length.
_DECIMAL_COMMA = re.compile(r"-?[0-9]++,[0-9]++(?:[eE]-?[0-9]++)?[,)]")


def newick_tree(text: str) -> Tree:
    tokens, builder = Tokens(text, NEWICK), TreeBuilder()
    rooted = read_nodes(tokens, builder)
    # Only its final ';' tells a lone name from any other text.
    if tokens.kind != ";" and (tokens.kind != "end" or len(builder.names) == 1):
        raise unexpected(tokens, "the final ';'")
    while tokens.kind == ";":
        tokens.take()
    if tokens.kind == "(":
        raise tokens.error("a second tree starts", ONE_TREE)
    if tokens.kind != "end":
        raise unexpected(tokens, "nothing more")
    return builder.tree(rooted)


def read_nodes(tokens: Tokens, builder: TreeBuilder) -> bool | None:
    """Read up to the final ';', and return whether the tree is rooted, if it says so."""
    marks = {comment.upper() for comment in tokens.take_comments()} & {"&R", "&U"}
    if tokens.kind in ("end", ";"):
        raise PhylocahError("there is no tree")
    clades: list[list[int]] = []  # the children so far of each open bracket
    while True:
        while tokens.kind == "(":
            clades.append([])
            tokens.take()
        if not tokens.at_name or not tokens.value:
            raise unexpected(tokens, "a tip's name")
        builder.add_tip(tokens.take())
        _read_branch(tokens, builder)
        while clades and tokens.kind == ")":
            builder.add_clade([*clades.pop(), builder.last])
            tokens.take()
            if tokens.at_name:
                builder.add_label(tokens.take())
            _read_branch(tokens, builder)
        if not clades:
            return "&R" in marks if marks else None
        if tokens.kind != ",":
            raise unexpected(tokens, "',' or ')'")
        clades[-1].append(builder.last)
        tokens.take()


def unexpected(tokens: Tokens, expected: str) -> PhylocahError:
    if tokens.kind == "end":
        return tokens.error(f"the text ends without {expected}", "is it a whole Newick tree?")
    if tokens.kind == "other" and tokens.value in "'\"":
        return tokens.error("a quote is never closed", "close it")
    return tokens.error(
        f"Newick needs {expected}, not {quoted([tokens.value])},",
        "check the brackets, and put names with ( ) [ ] : ; or , in single quotes",
    )


def _read_branch(tokens: Tokens, builder: TreeBuilder) -> None:
    builder.add_length(_length(tokens))
    builder.add_comments(tokens.take_comments())


def _length(tokens: Tokens) -> float:
    if tokens.kind != ":":
        return nan
    tokens.take()
    if tokens.kind in (",", ")", ";"):
        return nan
    if tokens.kind != "word" or isnan(number_in(tokens.value)):
        raise unexpected(tokens, "a branch length")
    if _DECIMAL_COMMA.match(tokens.text, tokens.place):
        raise tokens.error("a length seems to have a decimal comma", "write 0.5, not 0,5")
    return float(tokens.take())
