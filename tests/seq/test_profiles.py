import numpy as np
import pytest

import phylocah as pc
from phylocah.cah.items.names import check_names
from phylocah.seq.distance import mismatches


def by_definition(codes):
    both = (codes[:, None] > 0) & (codes > 0)
    return np.array([both.sum(axis=2), (both & (codes[:, None] != codes)).sum(axis=2)])


def all_counts(profiles):
    every = np.arange(len(profiles))
    return profiles.counts(every, every)


def joined(first, second):
    return first.join(second, check_names(None, len(first) + len(second)))


@pytest.mark.parametrize("steps", [0, np.inf], ids=["plain", "compiled"])
@pytest.mark.parametrize("shape", [(1, 1), (5, 64), (5, 1100), (300, 70)])
def test_counts_equal_the_definition(shape, steps, monkeypatch):
    tallies = mismatches._mismatches, mismatches._shared_and_mismatches
    for kernel in (mismatches._renumber, mismatches._pack, *map(mismatches._counting, tallies)):
        form = kernel.sized(steps) if steps else kernel.source
        monkeypatch.setattr(kernel, "sized", lambda _, form=form: form)
    random = np.random.default_rng(1)
    tops = random.choice([1, 2, 3, 5, 40, 65536], shape[1])
    codes = random.integers(tops, size=shape).astype(np.uint16)
    profiles = pc.Profiles.from_codes(None, None, codes)
    shared, differences = expected = by_definition(codes)
    every = np.arange(len(codes))
    assert np.array_equal(all_counts(profiles), expected)
    np.testing.assert_equal(
        profiles.differences(every, every), np.where(shared, differences, np.nan)
    )
    assert np.array_equal(profiles.present, (codes > 0).sum(axis=1))


def test_cells_as_allele_callers_write_them():
    rows = [
        [7, 7.0, "a1f3", 2, 2, 2, 2, 2, 2, 1],
        ["INF-7", "7", "a1f4", 0, "-", None, -3, "LNF", np.nan, "PLOT3"],
    ]
    assert all_counts(pc.Profiles(rows, "ab"))[:, 0, 1].tolist() == [3, 1]


def test_only_exact_copies_are_twins():
    assert pc.Profiles([[1, 2], [1, 0], [1, 2], [2, 1]]).twins.tolist() == [0, 1, 0, 3]


def test_two_sets_meet_by_locus_name_and_allele_label():
    first = pc.Profiles.from_codes("a", ["x", "y", "z"], np.array([[12, 3, 5]], np.uint16))
    second = pc.Profiles([[4, 12, 1], [3, 0, 1]], "bc", loci=["y", "x", "w"])
    with pytest.warns(
        pc.PhylocahWarning, match="2 loci that only one side has were left out: 'w', 'z'"
    ):
        both = joined(first, second)
    assert all_counts(both)[:, 0].tolist() == [[2, 2, 1], [0, 1, 0]]


@pytest.mark.parametrize(
    ("second", "message"),
    [
        (pc.Profiles([[1] * 101]), "one scheme"),
        (pc.Profiles([[1]], loci=["other"]), "one scheme"),
        (pc.Profiles([["9f3c"] * 100]), "no allele in common"),
    ],
)
def test_sets_that_cannot_meet(second, message):
    with pytest.raises(pc.PhylocahError, match=message):
        joined(pc.Profiles([[1] * 100]), second)


@pytest.mark.parametrize(
    ("rows", "loci", "message"),
    [
        ([[1, 2], [1]], None, "equal length"),
        ([[1, 2]], "xx", "Several columns"),
        ([[1]], "xy", "2 names"),
    ],
)
def test_bad_tables(rows, loci, message):
    with pytest.raises(pc.PhylocahError, match=message):
        pc.Profiles(rows, loci=loci)


def test_well_covered_keeps_the_loci_that_most_have():
    profiles = pc.Profiles([[1, 0, 1], [2, 0, 0], [3, 1, 2]], loci="xyz")
    assert profiles.well_covered(0.6).loci == ("x", "z")


def test_listeria_equals_cgmlst_dists(shared):
    folder = shared / "profiles"
    table = np.loadtxt(folder / "listeria865.alleles.tsv.gz", str, delimiter="\t", comments=None)
    known = np.loadtxt(folder / "listeria861.dist.tsv.gz", str, delimiter="\t", comments=None)
    profiles = pc.Profiles(table[1:, 1:], table[1:, 0], table[0, 1:])
    rows = np.array([profiles.names.index(name) for name in known[0, 1:]])
    assert np.array_equal(profiles.counts(rows, rows)[1], known[1:, 1:].astype(int))
