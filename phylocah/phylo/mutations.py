"""The substitutions on each branch of a tree."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from phylocah.cah.results.tree import Tree
from phylocah.display import Tabular
from phylocah.errors import counted
from phylocah.phylo.parsimony import choose_letters, weigh_letters
from phylocah.runtime.arrays import Bools, Ints
from phylocah.runtime.jit.kernels import Kernel
from phylocah.runtime.progress import stage
from phylocah.seq.distance.sample_pairs import sample_pairs_of
from phylocah.seq.packed import unpack
from phylocah.seq.sequences import Sequences

_LANES = 64  # sites in a word


@dataclass(frozen=True, eq=False, repr=False)
class Mutations(Tabular):
    """One history with the fewest changes, sorted by node and then by site."""

    tree: Tree
    nodes: Ints  # below the branch of each
    sites: Ints  # from 1, along the reference or the alignment before any site was left out
    before: str  # a letter for each
    after: str
    ambiguous: Bools  # whether another history, as short, lacks this very change on this branch

    def __len__(self) -> int:
        return len(self.nodes)

    def __repr__(self) -> str:
        return f"<{counted(len(self), 'mutation')}, {self.ambiguous.sum():,} ambiguous>"

    def rows(self) -> Iterator[tuple[int | str, ...]]:
        """Yield the table, from the root down. A clade runs from its first tip to its last."""
        tree, nodes = self.tree, self.nodes
        yield "site", "from", "to", "clade", "tips", "ambiguous"
        starts, sizes = tree.starts[nodes], tree.sizes[nodes]
        order = np.lexsort((-sizes, starts))
        ends = tree.leaf_order[starts], tree.leaf_order[starts + sizes - 1]
        columns = np.column_stack([np.arange(len(self)), self.sites, *ends, sizes, self.ambiguous])
        for k, site, first, last, size, is_ambiguous in map(np.ndarray.tolist, columns[order]):
            clade = tree.names[first] + (f" .. {tree.names[last]}" if size > 1 else "")
            yield site, self.before[k], self.after[k], clade, size, "yes" if is_ambiguous else "no"


def find_sequences(tree: Tree) -> Sequences | None:
    """Return the alignment that a tree was built from, whose row i is tip i, if there is one."""
    pairs = sample_pairs_of(tree.pairs)
    return pairs.samples if pairs and isinstance(pairs.samples, Sequences) else None


def find_mutations(tree: Tree, sequences: Sequences) -> Mutations:
    """Place the changes by parsimony. Row i of `sequences` is tip i; N or a gap is any
    letter, and a code such as R is any of its own.
    """
    variable = np.union1d(find_variable_sites(sequences), sequences.ambiguities[:, 1])
    plain = sequences.alphabet.plain
    letters = plain.replace("T", "U") if sequences.is_rna else plain
    nodes, tips = len(tree.parent), len(tree)
    bounds = np.searchsorted(tree.parent[tree.siblings], np.arange(tips, nodes + 1))
    steps = 5 * nodes * len(letters) * (len(variable) // _LANES + 1)
    weigh, choose = weigh_letters.sized(steps), choose_letters.sized(steps)
    best, near = np.zeros((2, nodes, len(letters)), np.int64)
    changed, doubtful = np.zeros((2, nodes), np.int64)
    counts, found = np.zeros((64, len(letters)), np.int64), [np.zeros((5, 0), np.int32)]
    with stage("Placing mutations", len(variable)) as advance:
        for sites, sets in _read_sets(sequences, variable):
            best[:tips] = near[:tips] = sets
            weigh(tree.siblings, bounds, counts, best, near)
            choose(tree.parent, best, near, changed, doubtful)
            hit = np.flatnonzero(changed)
            which, lanes = np.nonzero(changed[hit, None] >> np.arange(len(sites)) & 1)
            below, above = hit[which], tree.parent[hit[which]]
            old, new = ((best[end] >> lanes[:, None] & 1).argmax(axis=1) for end in (above, below))
            doubts = (doubtful[above] | doubtful[below]) >> lanes & 1
            found.append(np.array([below, sites[lanes], old, new, doubts], np.int32))
            advance(len(sites))
    table = np.concatenate(found, axis=1)
    below, sites, old, new, doubts = table[:, np.argsort(table[0], kind="stable")]
    before, after = (np.frombuffer(letters.encode(), np.uint8)[k].tobytes() for k in (old, new))
    numbers = sequences.site_numbers[sites]
    return Mutations(
        tree, below.astype(np.int64), numbers, before.decode(), after.decode(), doubts > 0
    )


def find_variable_sites(sequences: Sequences) -> Ints:
    """Return the places of the sites that show two plain letters or more."""
    ones, zeros = np.zeros((2, *sequences.reference.shape), np.int64)
    for planes in sequences.planes():
        ones |= np.bitwise_or.reduce(planes)
        zeros |= np.bitwise_or.reduce(planes[..., :1] & ~planes)
    return np.flatnonzero(unpack(np.bitwise_or.reduce(ones & zeros, axis=1), sequences.sites))


def _read_sets(sequences: Sequences, variable: Ints) -> Iterator[tuple[Ints, Ints]]:
    """Yield 64 of these sites at a time, with the letters that each row may have there."""
    terms = np.argsort(sequences.words, kind="stable")
    bounds = np.searchsorted(sequences.words[terms], np.arange(len(sequences.reference) + 1))
    rows = np.repeat(np.arange(len(sequences)), np.diff(sequences.starts))[terms]
    flips = sequences.bits[terms]
    flips ^= sequences.reference[sequences.words[terms]]
    ambiguities = sequences.ambiguities[np.argsort(sequences.ambiguities[:, 1])]
    columns, plain = ambiguities[:, 1].astype(np.int64), sequences.alphabet.plain
    ruled_out = np.zeros((256, len(plain)), bool)
    for code, meaning in sequences.alphabet.ambiguous:
        ruled_out[ord(code)] = [letter not in meaning for letter in plain]
    gather = _gather.sized(flips.shape[1] * np.diff(bounds)[variable // _LANES].sum())
    for first in range(0, len(variable), _LANES):
        sites = variable[first : first + _LANES]
        usual = sequences.reference[sites // _LANES] >> (sites[:, None] % _LANES ^ 7) & 1
        word = np.bitwise_or.reduce(usual << np.arange(len(sites))[:, None])
        planes = np.repeat(word[:, None], len(sequences), axis=1)
        gather(sites, bounds, rows, flips, planes)
        sets = np.full((len(plain), len(sequences)), -1)
        for letter, holders in enumerate(sets):
            for bit, plane in enumerate(planes[1:]):
                holders &= plane if letter >> bit & 1 else ~plane
        sets |= ~planes[0]
        own = ambiguities[slice(*columns.searchsorted([sites[0], sites[-1] + 1]))]
        which, letters = np.nonzero(ruled_out[own[:, 2]])
        lanes = sites.searchsorted(own[which, 1])
        np.bitwise_and.at(sets, (letters, own[which, 0]), ~(1 << lanes))
        yield sites, sets.T


@Kernel
def _gather(sites: Ints, bounds: Ints, rows: Ints, flips: Ints, planes: Ints) -> None:
    for lane in range(len(sites)):
        word, bit = sites[lane] >> 6, (sites[lane] & 63) ^ 7
        for term in range(bounds[word], bounds[word + 1]):
            for plane in range(len(planes)):
                planes[plane, rows[term]] ^= (flips[term, plane] >> bit & 1) << lane
