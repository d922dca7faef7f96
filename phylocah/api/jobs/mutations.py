"""The mutations of any tree, from its own alignment or another."""

import numpy as np

from phylocah.api.any_tree import AnyTree, as_tree
from phylocah.api.rendering import as_drawn
from phylocah.cah.items.matching import pair_names
from phylocah.errors import PhylocahError, warn
from phylocah.phylo import mutations
from phylocah.seq.sequences import Sequences


def list_mutations(tree: AnyTree, sequences: Sequences | None = None) -> mutations.Mutations:
    """Place the substitutions on the branches, by parsimony.

    A tree that `build_tree` did not return needs its `sequences`, from `read_sequences`. An
    unrooted tree is read from its midpoint, as it is drawn.
    """
    given = as_tree(tree).tree
    if sequences is not None:
        spelled = pair_names(sequences.names, given.names)
        rows = {name: row for row, name in enumerate(sequences.names)}
        if lacking := [name for name in given.names if spelled.get(name, name) not in rows]:
            raise PhylocahError("dates.no-sequence-for", names=lacking)
        sequences = sequences.take(np.array([rows[spelled.get(n, n)] for n in given.names]))
    elif (sequences := mutations.find_sequences(given)) is None:
        raise PhylocahError("dates.no-sequences")
    if (rooted := as_drawn(given).tree) is not given:
        warn("dates.from-midpoint")
    return mutations.find_mutations(rooted, sequences)
