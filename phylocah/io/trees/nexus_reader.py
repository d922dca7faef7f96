"""Read the tree of a NEXUS file, as MrBayes, BEAST, FigTree, PAUP and ape write it."""

from phylocah.cah.results.tree import Tree
from phylocah.errors import PhylocahError
from phylocah.io.trees.builder import TreeBuilder
from phylocah.io.trees.newick_reader import read_nodes, unexpected
from phylocah.io.trees.tokens import NEWICK, NEXUS, Tokens


def nexus_tree(text: str) -> Tree:
    tokens, builder = Tokens(text, NEXUS), TreeBuilder()
    tokens.take()  # "#NEXUS"
    block, titles, rooted = "", list[str](), None
    taxa: list[str] = []
    translation: dict[str, str] = {}
    while tokens.kind != "end":
        command = tokens.take().lower() if tokens.at_name else ""
        if command == "begin":
            block = tokens.take().lower()
        elif command == "taxlabels":
            taxa = _words(tokens)
        elif block == "trees" and command == "translate" and not titles:
            translation = _translation(tokens)
        elif block == "trees" and command in ("tree", "utree"):
            titles.append(" ".join(_words(tokens)))
            if len(titles) == 1:
                rooted = _read_tree(tokens, builder)
                rooted = False if command == "utree" else rooted
            # MrBayes may write its consensus again, without the probabilities.
            elif titles[1:] != titles[:1] or not titles[0].startswith("con_"):
                raise tokens.error(
                    "a second tree starts",
                    "give one tree in each file: sum up a sample of trees with MrBayes's sumt "
                    "or BEAST's TreeAnnotator",
                )
        while tokens.kind not in (";", "end"):
            tokens.take()
        tokens.take()
        tokens.take_comments()
    if not titles:
        raise PhylocahError(
            "this NEXUS file has no tree; to build one from its data, use `phylocah tree`"
        )
    if not translation:
        # A tip may be called by its place among the taxa, unless that number is a taxon's name.
        translation = {str(place): name for place, name in enumerate(taxa, 1)}
        translation |= {name: name for name in taxa}
    builder.names = [translation.get(name, name) for name in builder.names]
    return builder.tree(rooted)


def _words(tokens: Tokens) -> list[str]:
    words = []
    while tokens.at_name:
        words.append(tokens.take())
    return words


def _translation(tokens: Tokens) -> dict[str, str]:
    translation = {}
    while tokens.kind not in (";", "end"):
        words = _words(tokens)
        if len(words) != 2 or words[0] in translation or tokens.kind == "=":
            raise tokens.error(
                "TRANSLATE needs a new number and one name before the mark",
                "put commas between the pairs, and names with spaces or = in single quotes",
            )
        translation[words[0]] = words[1]
        if tokens.kind == ",":
            tokens.take()
    return translation


def _read_tree(tokens: Tokens, builder: TreeBuilder) -> bool | None:
    if tokens.kind != "=":
        raise tokens.error("a tree's title is not followed by '='", "write TREE title = (...);")
    tokens.grammar = NEWICK
    tokens.take()
    rooted = read_nodes(tokens, builder)
    if tokens.kind != ";":
        raise unexpected(tokens, "the final ';'")
    tokens.grammar = NEXUS
    return rooted
