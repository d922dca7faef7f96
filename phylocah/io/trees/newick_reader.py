"""Read a Newick tree.

Biopython, DendroPy and ete3 each recurse, garble some quoted name or pass over broken text.
"""

import re
from math import isnan, nan

from phylocah.cah.results.tree import Tree
from phylocah.errors import PhylocahError
from phylocah.io.trees.builder import TreeBuilder
from phylocah.io.trees.labels import read_number
from phylocah.io.trees.tokens import NEWICK, Tokens

# PHYLIP and PAML begin with the number of trees, or of tips and trees.
_COUNTS = re.compile(r"\s*+[0-9]++(?:[ \t]++[0-9]++)?\s++(?=\()")
_BRANCH_MARK = re.compile(r"\s*[#$][0-9]+$")  # PAML's, after a name
# Read as it stands, this would be a whole length and then a tip with a number and no length.
_DECIMAL_COMMA = re.compile(r"-?[0-9]++,[0-9]++(?:[eE]-?[0-9]++)?[,)]")


def read_newick_text(text: str, number: int | None) -> Tree:
    if counts := _COUNTS.match(text):
        text = re.sub("[0-9]", " ", counts[0]) + text[counts.end() :]
    tokens, builder, count, rooted = Tokens(text, NEWICK), TreeBuilder(), 0, None
    while not count or tokens.kind == "(":
        count += 1
        if count == (number or 1):
            rooted = read_nodes(tokens, builder)
            # Only its final ';' tells a lone name from any other text.
            if tokens.kind != ";" and (tokens.kind != "end" or len(builder.names) == 1):
                raise refuse_token(tokens, "trees.needs-semicolon")
        tokens.skip_command()
    if tokens.kind != "end":
        raise refuse_token(tokens, "trees.needs-nothing-more")
    check_choice(number, count)
    if counts:
        builder.unused_labels += [
            m[0].strip() for m in map(_BRANCH_MARK.search, builder.names) if m
        ]
        builder.names = [_BRANCH_MARK.sub("", name) for name in builder.names]
    return builder.build(rooted)


def check_choice(number: int | None, count: int) -> None:
    """Refuse to guess which of a file's trees is meant."""
    if not count:
        raise PhylocahError("trees.no-tree")
    if number is None and count > 1:
        raise PhylocahError("trees.several-trees", count=count)
    if number is not None and not 1 <= number <= count:
        raise PhylocahError("trees.no-such-tree", number=number, count=count)


def read_nodes(tokens: Tokens, builder: TreeBuilder) -> bool | None:
    """Read up to the final ';', and return whether the tree is rooted, if it says so."""
    marks = {comment.upper() for comment in tokens.take_comments()} & {"&R", "&U"}
    if tokens.kind in ("end", ";"):
        raise PhylocahError("trees.no-tree")
    clades: list[list[int]] = []  # the children so far of each open bracket
    while True:
        while tokens.kind == "(":
            clades.append([])
            tokens.take()
        if not tokens.at_name or not tokens.value:
            raise refuse_token(tokens, "trees.needs-name")
        builder.add_tip(tokens.take())
        _read_branch(tokens, builder)
        while clades and tokens.kind == ")":
            builder.add_clade([*clades.pop(), builder.last])
            tokens.take()
            if tokens.at_name:
                builder.add_label(tokens.value, in_quotes=tokens.kind == "quoted")
                tokens.take()
            _read_branch(tokens, builder)
        if not clades:
            return "&R" in marks if marks else None
        if tokens.kind != ",":
            raise refuse_token(tokens, "trees.needs-comma")
        clades[-1].append(builder.last)
        tokens.take()


def refuse_token(tokens: Tokens, needed: str) -> PhylocahError:
    """`needed` is the code of the sentence that says what should stand there."""
    if tokens.kind == "end":
        return tokens.error("trees.text-ends", needed)
    if tokens.kind == "other" and tokens.value in "'\"":
        return tokens.error("trees.open-quote")
    return tokens.error("trees.unexpected", needed, "trees.check-brackets")


def _read_branch(tokens: Tokens, builder: TreeBuilder) -> None:
    if tokens.kind == ":":
        builder.add_length(_read_field(tokens))
    if tokens.kind == ":":  # extended Newick has length:support
        builder.add_supports([_read_field(tokens)])
    if tokens.comments:
        builder.add_comments(tokens.take_comments())


def _read_field(tokens: Tokens) -> float:
    tokens.take()
    if tokens.kind in (",", ")", ";", ":"):
        return nan
    if tokens.kind != "word" or isnan(number := read_number(tokens.value)):
        raise refuse_token(tokens, "trees.needs-length")
    if "." not in tokens.value and _DECIMAL_COMMA.match(tokens.text, tokens.place):
        raise tokens.error("trees.decimal-comma")
    tokens.take()
    return number
