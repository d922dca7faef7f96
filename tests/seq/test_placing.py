"""One genome on one reference: the kernels against definitions."""

import numpy as np
import pytest

from phylocah.seq.align.reference import bands, gotoh
from phylocah.seq.align.reference.insertions import stack_insertions
from phylocah.seq.align.reference.placing import Reference
from phylocah.seq.align.reference.scores import STRICT
from phylocah.seq.alphabets import DNA

MATCH, MISMATCH, OPEN, _, JUMP, _ = STRICT


def dna(length, seed=0):
    return "".join(np.random.default_rng(seed).choice(list("ACGT"), length))


def placed(genome, reference, letters=0):
    return Reference(DNA.encode(reference), letters).place(DNA.encode(genome))


def gap_cost(letters, sites):
    return min(JUMP, sum(OPEN + length for length in (letters, sites) if length))


def best_score(letters, sites):
    """Try every pair of letters as the one before every other."""
    scores = {(-1, -1): 0}
    for i in range(len(letters) + 1):
        for j in range(len(sites) + 1):
            is_end = (i, j) == (len(letters), len(sites))
            if is_end or (i < len(letters) and j < len(sites)):
                gain = 0 if is_end else MATCH if letters[i] == sites[j] else MISMATCH
                scores[i, j] = gain + max(
                    score - gap_cost(i - a - 1, j - b - 1)
                    for (a, b), score in scores.items()
                    if a < i and b < j
                )
    return scores[len(letters), len(sites)]


@pytest.mark.parametrize("seed", range(12))
def test_a_bridge_has_the_best_score_there_is(seed):
    random = np.random.default_rng(seed)
    sites = dna(26, seed)
    start, removed, added = random.integers(14, size=3)
    letters = sites[:start] + dna(added, seed + 50) + sites[start + removed :]
    letters = dna(28, seed + 99) if seed < 3 else letters
    places = gotoh.align_in_band(DNA.encode(letters), DNA.encode(sites), True, 48, STRICT)
    score, a, b = 0, -1, -1
    for i in np.flatnonzero(places >= 0):
        j = places[i]
        score += (MATCH if letters[i] == sites[j] else MISMATCH) - gap_cost(i - a - 1, j - b - 1)
        a, b = i, j
    score -= gap_cost(len(letters) - a - 1, len(sites) - b - 1)
    assert score == best_score(letters, sites)


def test_an_indel_in_a_repeat_is_at_the_repeats_start():
    before, after = dna(300, 1) + "G", "G" + dna(300, 2)
    reference = before + "CAT" * 30 + after
    assert placed(before + "CAT" * 28 + after, reference).segments.tolist() == [
        [0, 0, 301],
        [301, 307, 385],
    ]
    assert placed(before + "CAT" * 31 + after, reference).segments.tolist() == [
        [0, 0, 301],
        [304, 301, 391],
    ]


def test_a_substitution_in_a_tail_of_a_makes_no_indel():
    body = dna(600) + "GC"
    genome = body + "A" * 9 + "C" + "A" * 23
    assert placed(genome, body + "A" * 33).segments.tolist() == [[0, 0, len(genome)]]


@pytest.mark.parametrize("most_cells", [bands.MOST_CELLS, 0])
def test_unrelated_stretches_are_not_compared(most_cells, monkeypatch):
    monkeypatch.setattr(bands, "MOST_CELLS", most_cells)
    monkeypatch.setattr(bands.fill_chain, "sized", lambda steps: bands.fill_chain.source)
    before, after = dna(400, 1), dna(400, 2)
    placement = placed(before + "AC" * 40 + after, before + "GT" * 50 + after)
    assert placement.segments.tolist() == [[0, 0, 400], [480, 500, 400]]


def test_a_circle_is_rotated_only_if_the_letters_that_move_match():
    reference = dna(600)
    assert placed(reference[-20:] + reference[:-20], reference).opened_at == 20
    # Its last 9 letters, too few for an anchor, would make one with the first 4 of its overhang.
    overhang = reference[570:574] + "A" * 12
    assert placed(overhang + reference[:560] + "N" + reference[561:570], reference).opened_at == 0


def test_a_distant_or_unrelated_sequence_is_not_close():
    reference = dna(900)
    distant = "".join("N" if k % 20 > 14 else one for k, one in enumerate(reference))
    assert placed(distant, reference).is_close
    distant = "".join(
        "CGTA"["ACGT".index(one)] if k % 30 in (0, 3, 6, 9, 12) else one
        for k, one in enumerate(reference)
    )
    assert not placed(distant, reference).is_close
    assert not placed(dna(900, 1), reference).is_close
    assert not placed(reference[:400] + dna(500, 1), reference).is_close


def test_insertions_share_columns_only_if_they_are_alike():
    long = dna(200, 3)
    texts = [long, long[:90] + long[95:], long[:40] + "TTTTTT" + long[40:150], "AAA", "CCC"]
    codes = [DNA.encode(text).tobytes() for text in texts]
    stack = stack_insertions(codes, flush_right=False)
    rows = np.zeros((len(texts), stack.width), dtype=np.uint8)
    for row, one in zip(rows, codes, strict=True):
        assert (np.diff(stack.columns[one]) > 0).all()
        row[stack.columns[one]] = list(one)
    assert all(len(set(column) - {0}) == 1 for column in rows.T)
    assert ((rows[0] > 0) & (rows[1] > 0)).sum() == 195
    assert ((rows[0] > 0) & (rows[2] > 0)).sum() == 150
