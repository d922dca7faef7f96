"""What the columns of an alignment hold: letter frequencies, coverage, constant sites."""

import numpy as np

from phylocah.runtime.arrays import Ints
from phylocah.seq.packed import Packed, unpack

_FEWEST_SNPS = 15  # as in a small outbreak
_TWO_STATE_SHARE = 0.9


def letter_shares(sequences: Packed) -> tuple[float, ...]:
    """Return the share of each plain letter among all those of the alignment."""
    unlisted = len(sequences) - np.bincount(sequences.words, minlength=len(sequences.reference))
    totals = [
        int(np.bitwise_count(_holding(sequences.bits, state).view(np.uint64)).sum())
        + int(np.bitwise_count(_holding(sequences.reference, state).view(np.uint64)) @ unlisted)
        for state in range(len(sequences.alphabet.plain))
    ]
    return tuple(total / max(1, sum(totals)) for total in totals)


def has_variable_sites_only(sequences: Packed) -> bool:
    """Tell an alignment of SNPs: enough sites, none constant, nearly all with two states."""
    # Two shifted sequences may differ at every site for a while; three seldom look like SNPs.
    fewest = _FEWEST_SNPS if len(sequences) > 2 else 3 * _FEWEST_SNPS
    if sequences.sites < fewest or sequences.alphabet.name != "dna":
        return False
    # Most alignments show a constant site in their first word, which spares reading the rest.
    first = sequences.bits[sequences.words == 0]
    if len(first) < len(sequences):
        first = np.concatenate([first, sequences.reference[:1]])
    if (_states_seen(_letters_seen(first[:, None]), min(64, sequences.sites)) == 1).any():
        return False
    states = states_by_site(sequences)
    return bool((states != 1).all() and (states == 2).mean() >= _TWO_STATE_SHARE)


def states_by_site(sequences: Packed) -> Ints:
    """Return how many of the four bases each site shows."""
    seen = np.zeros((4, len(sequences.reference)), dtype=np.int64)
    for planes in sequences.planes():
        seen |= _letters_seen(planes)
    return _states_seen(seen, sequences.sites)


def _letters_seen(planes: Ints) -> Ints:
    return np.array([np.bitwise_or.reduce(_holding(planes, state)) for state in range(4)])


def _states_seen(letters_seen: Ints, sites: int) -> Ints:
    return unpack(letters_seen, sites).sum(axis=0, dtype=np.int64)


def _holding(planes: Ints, state: int) -> Ints:
    """Return the mask of the sites that hold one letter, for words with planes on the last axis."""
    mask = planes[..., 0]
    for plane in range(1, planes.shape[-1]):
        mask = mask & (planes[..., plane] if state >> (plane - 1) & 1 else ~planes[..., plane])
    return mask
