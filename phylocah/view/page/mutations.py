"""A tree's mutations for the scripts, which also work out from them how two tips differ."""

import zlib
from base64 import b64encode

import numpy as np

from phylocah.cah.results.tree import Tree
from phylocah.phylo.mutations import find_mutations
from phylocah.runtime.arrays import Ints
from phylocah.seq.distance.sample_pairs import sample_pairs_of
from phylocah.seq.sequences import Sequences

_MOST_STORED = 500_000  # mutations, and as many ends of missing stretches: about 2 MB each


def pack_mutations(tree: Tree, place: Ints, leaves: Ints) -> dict[str, object] | None:
    """`place` numbers the nodes as the page does, and `leaves` lists the tips from the top.

    Without the key `changes` they were too many, and without `missing` so were the missing sites.
    """
    if not (pairs := sample_pairs_of(tree.pairs)) or not isinstance(pairs.samples, Sequences):
        return None
    sequences = pairs.samples
    # The tree's length tells of a far larger number before any time is spent on it.
    expected = np.nansum(tree.length) * (sequences.sites if pairs.model.per_site else 1)
    if expected > 2 * _MOST_STORED or len(found := find_mutations(tree, sequences)) > _MOST_STORED:
        return {}
    order = np.argsort(place[found.nodes], kind="stable")
    before, after = (np.frombuffer(text.encode(), np.uint8) for text in (found.before, found.after))
    table = np.array([place[found.nodes], found.sites, before, after, found.ambiguous])
    missing = _find_missing(sequences, np.argsort(leaves), np.unique(found.sites))
    return {
        "changes": _compress(table[:, order]),
        "missing": None if missing is None else _compress(missing),
    }


def _find_missing(sequences: Sequences, rank: Ints, mutated: Ints) -> Ints | None:
    """Return the tips and the mutated sites at which a stretch without letters starts or ends."""
    following = np.searchsorted(mutated, sequences.site_numbers)
    found, first, room = [], 0, _MOST_STORED
    for planes in sequences.planes():
        known = np.ascontiguousarray(planes[..., 0]).view(np.uint8)
        previous = np.pad(known[:, :-1], ((0, 0), (1, 0)), constant_values=1) << 7 | known >> 1
        rows, octets = np.nonzero(edges := known ^ previous)
        which, bits = np.nonzero(np.unpackbits(edges[rows, octets, None].astype(np.uint8), axis=1))
        sites = 8 * octets[which] + bits
        ends = following[np.minimum(sites, sequences.sites - 1)]
        keys = rank[first + rows[which]] * len(mutated) + ends
        # The two ends of a stretch that holds no mutated site cancel out.
        keys, times = np.unique(
            keys[(sites < sequences.sites) & (ends < len(mutated))], return_counts=True
        )
        found.append(keys[times % 2 == 1])
        first, room = first + len(planes), room - len(found[-1])
        if room < 0:
            return None
    tips, ends = np.divmod(np.sort(np.concatenate(found)), max(len(mutated), 1))
    return np.array([tips, mutated[ends]])


def _compress(columns: Ints) -> str:
    """The first two columns rise, so their steps are stored. Like bytes are put together."""
    table = np.ascontiguousarray(columns, "<i4")
    table[:2] = np.diff(table[:2], prepend=0)
    return b64encode(zlib.compress(table.reshape(-1, 1).view(np.uint8).T.tobytes(), 3)).decode()
