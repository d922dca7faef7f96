"""Passing over far bundles of sequences must change no result."""

import pickle

import numpy as np
import pytest

import phylocah as pc
from phylocah.cah.engine import bundled_mst, mst
from phylocah.cah.items.nearest import nearest_among
from phylocah.seq import sequences
from phylocah.seq.distance import bundling, edit_counts
from phylocah.seq.distance.sample_pairs import SamplePairs
from tests.api.test_evidence import aligned

pytestmark = pytest.mark.filterwarnings("ignore::phylocah.PhylocahWarning")

COUNT, SITES = 900, 1200


@pytest.fixture
def bundled(monkeypatch):
    """Let a small alignment have several cells, sections and strips."""
    monkeypatch.setattr(edit_counts, "_WORDS_WORTH_IT", 0)
    monkeypatch.setattr(edit_counts, "_MARKS_A_WORD", np.inf)
    monkeypatch.setattr(sequences, "FEWEST_TO_BUNDLE", 0)
    monkeypatch.setattr(mst, "_FEWEST_TO_SHORTLIST", 50)
    monkeypatch.setattr(bundled_mst, "_HUBS", 4)
    for name, size in {"_LARGEST_CELL": 200, "_SMALLEST_BUNDLE": 1, "_LARGEST_BUNDLE": 4}.items():
        monkeypatch.setattr(bundling, name, size)


def outbreak(related, seed):
    """Short holes, some incomplete samples, copies, many ties, and records in no order."""
    texts, random = related(COUNT, SITES, seed, rate=0.002), np.random.default_rng(seed)
    rows = np.array([list(text) for text in texts.values()])
    for row in rows[:40]:
        start = random.integers(SITES - 300)
        row[start : start + 180] = "N"
    rows[40:50] = rows[35:45]
    return {f"s{k}": "".join(rows[k]) for k in random.permutation(COUNT)}


def count_naively(rows):
    letters = np.array([list(rows[f"s{k}"]) for k in range(COUNT)])
    known = np.isin(letters, list("ACGT")).astype(np.float32)
    same = sum((held := (letters == base).astype(np.float32)) @ held.T for base in "ACGT")
    return (known @ known.T - same).astype(int), known.sum(axis=1)


def link_naively(matrix, is_sound, threshold):
    """Kruskal, tier by tier: no edge to an unsound sample joins two parts with sound ones."""
    parts, edges = np.arange(COUNT), np.argwhere(np.triu(matrix <= threshold, 1)).tolist()
    for a, b in sorted(edges, key=lambda edge: (not is_sound[edge].all(), matrix[*edge])):
        both_hold = is_sound[parts == parts[a]].any() and is_sound[parts == parts[b]].any()
        if is_sound[[a, b]].all() or not both_hold:
            parts[parts == parts[b]] = parts[a]
    return parts


@pytest.mark.parametrize("seed", range(2))
def test_a_floor_is_never_above_a_distance_and_rules_out_most(related, bundled, seed):
    rows = outbreak(related, seed)
    samples = aligned(rows)
    places = [int(name[1:]) for name in samples.names]
    matrix, bundles = count_naively(rows)[0][np.ix_(places, places)], samples.bundles
    floors = bundles.floors(bundles.numbers, bundles.numbers)
    assert (floors <= bundles.item_floors(bundles.numbers, np.arange(COUNT))).all()
    assert (bundles.item_floors(bundles.numbers, np.arange(COUNT)) <= matrix).all()
    assert (floors > 2).mean() > 0.8
    pickle.dumps(samples)


@pytest.mark.parametrize("seed", range(2))
def test_the_table_is_that_of_all_pairs(related, bundled, seed):
    rows = outbreak(related, seed)
    (matrix, present), names = count_naively(rows), [f"s{k}" for k in range(COUNT)]
    is_sound = present >= 0.9 * np.sort(present)[-1 - COUNT // 10]
    near = (matrix <= 2) & is_sound
    hides = is_sound & [(matrix[np.ix_(own, own)] > 4).any() for own in near]
    is_sound &= ~hides
    parts = link_naively(matrix, is_sound, 2)

    table = pc.find_clusters(aligned(rows), threshold=2, model="snp", method="single")
    labels = table.labels()[[table.names.index(name) for name in names]]
    assert hides.any() and set(table.dendrogram.hiders) == set(np.array(names)[hides])
    assert np.array_equal(labels[:, None] == labels, parts[:, None] == parts)
    others = matrix + SITES * np.eye(COUNT)
    assert table.nearest == {
        name: (names[row.argmin()], row.min()) for name, row in zip(names, others, strict=True)
    }
    touches = ~is_sound & ((matrix <= 2) & (parts[:, None] != parts)).any(axis=1)
    noted = {name for name, note in table.notes.items() if "also within" in note}
    assert noted and noted == set(np.array(names)[touches])


@pytest.mark.parametrize(
    "options",
    [
        {"model": "snp", "threshold": [1, 3]},
        {"model": "k80", "threshold": 0.002},
        {"model": "p", "k": 9},
        {"model": "snp", "threshold": 2, "min_overlap": 1000},
    ],
)
def test_the_whole_tree_is_the_same_with_no_bundles(related, bundled, monkeypatch, options):
    rows = outbreak(related, 2)
    ours = pc.find_clusters(aligned(rows), method="single", **options)
    assert ours.dendrogram.pairs.bundles
    monkeypatch.setattr(sequences, "FEWEST_TO_BUNDLE", np.inf)
    plain = pc.find_clusters(aligned(rows), method="single", **options)
    assert np.array_equal(ours.dendrogram.links, plain.dendrogram.links)
    assert np.array_equal(ours.dendrogram.linkage, plain.dendrogram.linkage)
    assert list(ours.rows()) == list(plain.rows())


def test_diverse_sequences_get_no_bundles(related, bundled):
    assert aligned(related(COUNT, SITES, rate=0.05)).bundles is None


def test_several_neighbours_are_those_of_all_pairs(related, bundled):
    pairs = SamplePairs.of(aligned(rows := outbreak(related, 3)), "snp")
    others = count_naively(rows)[0] + SITES * np.eye(COUNT)
    places, _ = nearest_among(pairs.block, pairs.order, pairs.order, 3, pairs.bundles)
    assert np.array_equal(places, others.argsort(axis=1, kind="stable")[:, :3])
