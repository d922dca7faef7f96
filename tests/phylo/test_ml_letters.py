"""Ambiguous letters reach the likelihood, though distances take them as missing."""

import numpy as np
import pytest

from phylocah.cah.items.names import check_names
from phylocah.seq import encoding
from phylocah.seq.alphabets import DNA
from phylocah.seq.encoding import encode


def list_ambiguous(texts):
    return [
        [row, site, ord(letter)]
        for row, text in enumerate(texts)
        for site, letter in enumerate(text.upper())
        if letter in "RYKMSWBDHV"
    ]


@pytest.fixture
def texts():
    """Close genomes, with codes that all share, that one has, and that one replaces."""
    random = np.random.default_rng(0)
    table = np.tile(random.choice(list("ACGT"), 3000), (30, 1))
    table[:, 70], table[::2, 700] = "R", "y"
    for row in table:
        row[random.integers(3000, size=2)] = random.choice(list("KMSWbdhvN-"), 2)
    table[17, 70] = "W"
    return ["".join(row) for row in table]


@pytest.mark.parametrize("batch", [1, 9000, 10**6])
def test_every_code_is_listed_once(texts, batch, monkeypatch):
    monkeypatch.setattr(encoding, "BATCH_SITES", batch)
    sequences = encode((f"s{row}", text) for row, text in enumerate(texts))
    assert sequences.ambiguities.tolist() == list_ambiguous(texts)
    as_missing = str.maketrans(dict.fromkeys("RYKMSWBDHV-", "N"))
    assert list(sequences.texts()) == [text.upper().translate(as_missing) for text in texts]


def test_codes_follow_their_rows_and_sites(texts):
    sequences = encode(((f"s{row}", text) for row, text in enumerate(texts)), DNA)
    rows, sites = np.array([17, 4, 9]), np.array([700, 70, 5, 700, *range(1000, 3000)])
    taken = sequences.take(rows).take_sites(sites)
    expected = ["".join(texts[row][site] for site in sites) for row in rows]
    assert sorted(taken.ambiguities.tolist()) == list_ambiguous(expected)
    both = taken.join(taken, check_names(list("abcdef"), 6))
    assert sorted(both.ambiguities.tolist()) == list_ambiguous(expected * 2)
