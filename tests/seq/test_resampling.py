from collections import Counter

import numpy as np
import pytest

import phylocah as pc


def columns(sequences):
    return Counter(map(bytes, np.concatenate(list(sequences.codes())).T.copy()))


@pytest.mark.parametrize("letters", ["ACGT", "ACDEFGHIKLMNPQRSTVWY"])
@pytest.mark.parametrize(("sites", "rate"), [(70, 0.2), (30_001, 0.0005), (25_600, 0)])
def test_a_replicate_holds_the_sites_that_were_drawn(related, letters, sites, rate):
    rows = related(7, sites, rate=rate, letters=letters, missing="-" if rate else "")
    original = pc.read_sequences(rows, align="never")
    replicate = original.resampler()(np.random.default_rng(4))
    naive = original.take_sites(np.random.default_rng(4).integers(sites, size=sites))
    assert columns(replicate) == columns(naive)
    every = np.arange(7)
    assert np.array_equal(replicate.counts(every, every), naive.counts(every, every))
