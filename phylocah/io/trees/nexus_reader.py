"""Read the tree of a NEXUS file, as MrBayes, BEAST, FigTree, PAUP and ape write it."""

from dataclasses import replace

from phylocah.cah.results.tree import Tree
from phylocah.errors import PhylocahError
from phylocah.io.trees.builder import TreeBuilder
from phylocah.io.trees.newick_reader import check_choice, read_nodes, refuse_token
from phylocah.io.trees.nexus import KINDS
from phylocah.io.trees.tokens import NEWICK, NEXUS, Tokens


def read_nexus(text: str, number: int | None) -> Tree:
    tokens, builder = Tokens(text, NEXUS), TreeBuilder()
    title, count, rooted, is_utree = "", 0, None, False
    taxa: list[str] = []
    translation: dict[str, str] = {}
    for block, command in tokens.walk_commands():
        for comment in tokens.take_comments():
            if comment.startswith(KINDS):
                builder.kinds = comment.removeprefix(KINDS).split("/")
        if command == "taxlabels":
            taxa = tokens.take_names()
        elif block == "trees" and command == "translate" and count < (number or 1):
            translation = _read_translation(tokens)
        elif block == "trees" and command in ("tree", "utree"):
            before, title = title, " ".join(tokens.take_names())
            # MrBayes may write its consensus again, without the probabilities.
            if title != before or not title.startswith("con_"):
                count += 1
                if count == (number or 1):
                    rooted, is_utree = _read_tree(tokens, builder), command == "utree"
    if not count:
        raise PhylocahError("trees.nexus-without-tree")
    check_choice(number, count)
    if not translation:
        # A tip may be called by its place among the taxa, unless that number is a taxon's name.
        translation = {str(place): name for place, name in enumerate(taxa, 1)}
        translation |= {name: name for name in taxa}
    builder.names = [translation.get(name, name) for name in builder.names]
    tree = builder.build(rooted)
    # UTREE means unrooted, but programs that date trees write it too.
    return replace(tree, rooted=False) if is_utree and not tree.tips_line_up() else tree


def _read_translation(tokens: Tokens) -> dict[str, str]:
    translation = {}
    while tokens.kind not in (";", "end"):
        words = tokens.take_names()
        if len(words) != 2 or words[0] in translation or tokens.kind == "=":
            raise tokens.error("trees.bad-translation")
        translation[words[0]] = words[1]
        if tokens.kind == ",":
            tokens.take()
    return translation


def _read_tree(tokens: Tokens, builder: TreeBuilder) -> bool | None:
    if tokens.kind != "=":
        raise tokens.error("trees.no-equals-sign")
    tokens.grammar = NEWICK
    tokens.take()
    rooted = read_nodes(tokens, builder)
    if tokens.kind != ";":
        raise refuse_token(tokens, "trees.needs-semicolon")
    tokens.grammar = NEXUS
    return rooted
