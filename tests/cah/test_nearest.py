import numpy as np
import pytest

from phylocah.cah.items.nearest import nearest_among


@pytest.mark.parametrize("count", [1, 5, 30])
def test_the_nearest_are_those_of_a_stable_sort(count):
    random = np.random.default_rng(count)
    square = random.integers(200, size=(1100, 1100)).astype(float)
    square[random.random(square.shape) < 0.3] = square[7] = square[8, 3:] = np.nan
    every = np.arange(1100)
    places, lengths = nearest_among(lambda r, c: square[np.ix_(r, c)], every, every, count)
    np.fill_diagonal(square, np.nan)
    expected = square.argsort(axis=1, kind="stable")[:, :count]
    np.testing.assert_array_equal(lengths, np.take_along_axis(square, expected, axis=1))
    np.testing.assert_array_equal(places, np.where(np.isnan(lengths), -1, expected))
