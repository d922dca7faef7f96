import random

import numpy as np
import pytest
from Bio.Seq import reverse_complement

from phylocah.runtime.jit.kernels import Kernel
from phylocah.seq.alphabets import DNA, PROTEIN
from phylocah.seq.kmers import MAX_K, kmers, other_strand, roll

TEXT = "".join(random.Random(1).choices("ACGTN", [20, 20, 20, 20, 1], k=400))


def coded(text, alphabet=DNA):
    return np.frombuffer(text.encode().translate(alphabet.codes), np.uint8)


def numbered(word):
    return 4 ** len(word) if "N" in word else int(word.translate(str.maketrans("AGCT", "0123")), 4)


def rolled(codes, k):
    numbers = np.full((len(codes) - k + 1, 2), 1 << 2 * k)
    forward = reverse = run = 0
    for site in range(len(codes)):
        forward, reverse, run = roll(forward, reverse, run, codes[site], k)
        if run >= k:
            numbers[site - k + 1, 0] = forward
            numbers[site - k + 1, 1] = reverse
    return numbers


@pytest.mark.parametrize("steps", [0, np.inf], ids=["plain", "compiled"])
def test_letters_are_digits_on_both_strands(steps):
    kernel = Kernel(rolled).sized(steps)
    for k in (1, 5, 16, MAX_K):
        words = [TEXT[site : site + k] for site in range(len(TEXT) - k + 1)]
        expected = [[numbered(word), numbered(reverse_complement(word))] for word in words]
        assert kernel(coded(TEXT), k).tolist() == expected
        assert kmers(coded(TEXT), 4, k).tolist() == [forward for forward, _ in expected]


def test_proteins_and_rows_shorter_than_k():
    assert kmers(coded("CAYXD", PROTEIN), 20, 2).tolist() == [20, 19, 400, 400]
    assert kmers(coded("ACG"), 4, 5).tolist() == []


def test_the_other_strand():
    assert other_strand(coded("AACGNT")).tolist() == coded("ANCGTT").tolist()
