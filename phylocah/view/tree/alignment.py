"""The letters to draw beside a tree's rows."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from phylocah.cah.results.tree import Tree
from phylocah.errors import PhylocahError
from phylocah.runtime.arrays import Bytes, Ints
from phylocah.seq.distance.sample_pairs import sample_pairs_of
from phylocah.seq.sequences import Sequences

_SHORT = 100  # sites
_MOST_SITES = 1500  # on a page, more would be thinner than a printer's dot


class Letters(NamedTuple):
    table: Bytes  # (rows, sites), in ASCII, with a space for what is missing
    usual: Bytes  # the commonest letter of each of these sites
    sites: Ints  # their numbers, as mutations have them
    variable: int  # of all the alignment's sites
    length: int
    is_protein: bool


def pick_letters(tree: Tree, rows: Sequence[Ints]) -> Letters:
    """Return all of a short alignment, or else its variable sites, from the most variable.

    A row of several tips has their commonest letters.
    """
    measured = sample_pairs_of(tree.pairs)
    if not (measured and isinstance(given := measured.given, Sequences)):
        raise PhylocahError("view.no-alignment")
    places = {name: place for place, name in enumerate(given.names)}
    sequences = given.take(np.array([places[tree.names[leaf]] for leaf in np.concatenate(rows)]))
    plain = sequences.alphabet.plain.replace("T", "U" if sequences.is_rna else "T")
    counts = np.zeros((len(plain), sequences.sites), dtype=np.int64)
    for codes in sequences.codes():
        counts += _count_letters(codes, len(plain))
    unusual, sites = counts.sum(axis=0) - counts.max(axis=0), np.arange(sequences.sites)
    variable = int(np.count_nonzero(unusual))
    if sequences.sites > _SHORT:
        # Multiples of the golden ratio spread equally variable sites along the alignment.
        sites = np.sort(np.lexsort((sites * 0.618034 % 1, -unusual))[: min(variable, _MOST_SITES)])
    codes = np.concatenate([batch[:, sites] for batch in sequences.codes()])
    parts = np.split(codes, np.cumsum([len(row) for row in rows[:-1]], dtype=np.int64))
    table = np.array([_find_commonest(_count_letters(part, len(plain)), plain) for part in parts])
    usual, is_protein = _find_commonest(counts[:, sites], plain), given.holds == "protein"
    return Letters(table, usual, given.site_numbers[sites], variable, given.sites, is_protein)


def _count_letters(codes: Bytes, states: int) -> Ints:
    return np.array([(codes == 2 * k + 1).sum(axis=0, dtype=np.int32) for k in range(states)])


def _find_commonest(counts: Ints, plain: str) -> Bytes:
    letters = np.frombuffer(f" {plain}".encode(), dtype=np.uint8)
    return letters[counts.any(axis=0) * (1 + counts.argmax(axis=0))]
