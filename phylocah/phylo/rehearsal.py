"""Build a tree of made-up data, only so that the method's kernels are compiled and cached."""

import gc
import sys
from contextlib import AbstractContextManager

import numpy as np

from phylocah.cah.items.names import check_names
from phylocah.cah.items.pairs import Items, Pairs
from phylocah.phylo.methods import Method, method_named
from phylocah.runtime import workers
from phylocah.runtime.arrays import Floats, Ints
from phylocah.runtime.jit.ahead import compiling_ahead
from phylocah.seq.alphabets import ALPHABETS
from phylocah.seq.encoding import encode

_MOST_ITEMS = 3000  # more call for no other kernel, and take longer
_TIPS, _SITES = 8, 200  # for likelihood, whose kernels are compiled at any size


def rehearsing(method: Method, items: Items) -> AbstractContextManager[None]:
    """Compile the method's kernels beside those that align and measure, if they need it."""
    packages = ("phylocah.cah.engine", "phylocah.phylo.nj", "phylocah.phylo.minimum_evolution")
    if method.fits_model:
        return compiling_ahead(("phylocah.phylo.likelihood",), __name__, method.name, items.holds)
    return compiling_ahead(packages, __name__, method.name, min(len(items), _MOST_ITEMS))


class _Line(Pairs):
    """Points at random on a line."""

    def __init__(self, count: int) -> None:
        self.names, self._places = check_names(None, count), np.random.default_rng(0).random(count)

    def block(self, rows: Ints, columns: Ints) -> Floats:
        return abs(self._places[rows, None] - self._places[columns])


def _rehearse_likelihood(alphabet: str) -> None:
    from phylocah.phylo.likelihood.build import build_likeliest

    random, letters = np.random.default_rng(0), list(ALPHABETS[alphabet].plain)
    rows = random.choice(letters, (_TIPS, _SITES))
    rows = np.where(random.random(rows.shape) < 0.2, rows, rows[0])
    records = [(str(number), "".join(row)) for number, row in enumerate(rows)]
    build_likeliest(encode(records, ALPHABETS[alphabet]), None, None)


if __name__ == "__main__":
    # The job has loaded it too, which bears on what is worth compiling.
    import phylocah.runtime.jit.compiler  # noqa: F401

    gc.disable()
    chosen = method_named(sys.argv[1])
    with workers.using(threads=1):
        if chosen.fits_model:
            _rehearse_likelihood(sys.argv[2])
        else:
            chosen.build(_Line(int(sys.argv[2])))
