"""Number the k-mers of a row of codes: their letters are the digits, the first the highest.

`roll` serves kernels, a letter at a time. `kmers` gives the same numbers for a whole row, by NumPy.
"""

import numpy as np

from phylocah.runtime.arrays import Bytes, Ints
from phylocah.runtime.jit.kernels import helper
from phylocah.seq.alphabets import DNA, MISSING

MAX_K = 31  # for DNA: two bits a letter, in a signed 64-bit integer

_COMPLEMENT = DNA.encode("NTNCNGNA")


@helper
def roll(forward: int, reverse: int, run: int, code: int, k: int) -> tuple[int, int, int]:
    """Take in one more code of DNA. Start from three zeros, and pass back what is returned.

    `run` counts the plain letters since the last missing one. Once it reaches k, `forward` is the
    number of the last k letters and `reverse` that of their reverse complement.
    """
    if code == MISSING:
        return 0, 0, 0
    digit = (int(code) - 1) // 2
    top = 2 * (k - 1)
    forward = ((forward & ((1 << top) - 1)) << 2) | digit
    reverse = (reverse >> 2) | ((3 - digit) << top)  # in the order AGCT, complements add up to 3
    return forward, reverse, run + 1


def kmers(codes: Bytes, states: int, k: int) -> Ints:
    """Return a number for the k letters from each site on: `states ** k` where one is missing."""
    count = max(0, len(codes) - k + 1)
    digits, missing = codes >> 1, codes == MISSING
    numbers = np.zeros(count, dtype=np.int64)
    broken = np.zeros(count, dtype=bool)
    for offset in range(k):
        numbers *= states
        numbers += digits[offset : offset + count]
        broken |= missing[offset : offset + count]
    numbers[broken] = states**k
    return numbers


def other_strand(codes: Bytes) -> Bytes:
    """Return the codes of the reverse complement of DNA."""
    return _COMPLEMENT[codes[::-1]]
