"""The aligner of many genes, against simulations whose true alignment is known."""

import random
from itertools import combinations

import numpy as np
import pytest
from Bio import SeqIO
from Bio.Align import PairwiseAligner
from Bio.Seq import reverse_complement

import phylocah as pc
from benchmarks import simulate
from phylocah.seq.align import mafft, multiple
from phylocah.seq.align.progressive import paths
from phylocah.seq.align.progressive.profiles import Profile
from phylocah.seq.alphabets import DNA

pytestmark = pytest.mark.filterwarnings("ignore::phylocah.PhylocahWarning")


@pytest.fixture
def aligned(monkeypatch, tmp_path):
    monkeypatch.setattr(mafft, "run_mafft", lambda *_, **__: pytest.fail("MAFFT was started"))
    monkeypatch.setattr(multiple, "_MANY_SEQUENCES", 2)
    monkeypatch.setattr(multiple, "_MANY_LETTERS", 0)

    def align(rows, **options):
        raw = {name: row.replace("-", "") for name, row in rows.items()}
        pc.read_sequences(raw, save_alignment=tmp_path / "saved", **{"align": "always"} | options)
        return read_rows(tmp_path / "saved")

    return align


@pytest.fixture
def evolve(tmp_path):
    def rows(kind, count):
        simulate.write(simulate.KINDS[kind], count, tmp_path / "true", seed=3)
        return read_rows(tmp_path / "true")

    return rows


def read_rows(path):
    return {row.id: str(row.seq) for row in SeqIO.parse(path, "fasta")}


def list_pairs(one, other):
    """Return which letter of the one faces which of the other, leaving out N."""
    first, second = (np.array(list(row)) for row in (one, other))
    facing = ~np.isin(first, ["-", "N"]) & ~np.isin(second, ["-", "N"])
    return set(zip(np.cumsum(first != "-")[facing], np.cumsum(second != "-")[facing], strict=True))


def count_errors(true, found):
    """Return the share of the true pairs of letters that are missed, or made in their place."""
    both = [
        (list_pairs(true[a], true[b]), list_pairs(found[a], found[b]))
        for a, b in combinations(list(true)[:14], 2)
    ]
    return sum(len(a ^ b) for a, b in both) / sum(2 * len(a) for a, _ in both)


@pytest.mark.parametrize("kind", ["gene", "protein"])
def test_the_true_alignment_is_found_and_every_letter_stays(aligned, evolve, kind):
    true = evolve(kind, 40)
    true["s1"] = true["s1"][:300] + true["s1"][300:].lower()
    found = aligned(true)
    assert [row.replace("-", "") for row in found.values()] == [
        row.replace("-", "") for row in true.values()
    ]
    assert count_errors(true, found) < 0.02


def test_order_copies_strands_and_threads_change_nothing(aligned, evolve):
    true = evolve("gene", 30)
    found = aligned(true, threads=1)
    other = dict(reversed(true.items())) | {"s4": reverse_complement(true["s4"]), "x": true["s2"]}
    assert aligned(other, threads=3) == found | {"x": found["s2"]}


def test_fragments_and_runs_of_n_keep_their_places(aligned, evolve):
    true = evolve("gene", 40)
    for k, (name, row) in enumerate(list(true.items())[:36]):
        true[name] = [
            row[:500].ljust(len(row), "-"),
            row[-500:].rjust(len(row), "-"),
            row[:200] + "".join("N" if x != "-" else x for x in row[200:1000]) + row[1000:],
        ][k % 3]
    assert count_errors(true, aligned(true | {"failed": "N" * 900})) < 0.02


def test_a_long_insertion_gets_columns_of_its_own(aligned, evolve):
    true, intron = evolve("gene", 20), "".join(random.Random(1).choices("ACGT", k=700))
    for name, row in true.items():
        true[name] = row[:600] + (intron if name in ("s2", "s5") else "-" * 700) + row[600:]
    assert count_errors(true, aligned(true)) < 0.02


def test_a_stranger_is_not_made_to_look_related(aligned, evolve):
    rows = evolve("gene", 30) | {"odd": "".join(random.Random(1).choices("ACGT", k=1400))}
    with pytest.raises(pc.PhylocahError, match="'odd'"):
        aligned(rows)


def test_many_genes_take_this_way_and_the_methods_say_so(evolve):
    raw = {name: row.replace("-", "") for name, row in evolve("gene", 220).items()}
    with pytest.warns(pc.PhylocahWarning, match="progressive aligner"):
        assert "progressively" in pc.read_sequences(raw).history.prepared[0].sentence


@pytest.mark.parametrize("steps", [0, np.inf], ids=["python", "compiled"])
@pytest.mark.parametrize("seed", range(12))
def test_two_sequences_get_the_best_score_that_biopython_finds(seed, steps):
    draw = random.Random(seed)
    root, change = draw.choices("ACGT", k=150), [0.05, 0.2, 1][seed % 3]
    texts = [
        "".join(
            "".join(draw.choices("ACGT", k=draw.randrange(4))) if draw.random() < change else x
            for x in root[draw.randrange(30) : 150 - draw.randrange(30)]
        )
        for _ in range(2)
    ]
    one, other = (Profile.of(DNA.encode(text), 4).describe() for text in texts)
    band, path = (k.sized(steps) if steps else k.source for k in (paths.find_band, paths.find_path))
    gains = (2 * np.eye(4) - 1 - paths._BONUS) @ other.letters
    ours, theirs = path(one, other, gains, *band(one, other))
    assert (np.diff(ours) > 0).all() and (np.diff(theirs) > 0).all()
    _, here, there = np.intersect1d(ours, theirs, return_indices=True)
    score = sum(1 if texts[0][i] == texts[1][j] else -1 for i, j in zip(here, there, strict=True))
    gaps = np.diff([here, there]) - 1
    score -= 2 * paths._HALF_GAP * np.count_nonzero(gaps) + paths._STEP * gaps.sum()
    # Only one of the two may hang over an end for nothing.
    for left in (min(here[0], there[0]), min(len(ours) - here[-1], len(theirs) - there[-1]) - 1):
        score -= 2 * paths._HALF_GAP * (left > 0) + paths._STEP * left
    oracle = PairwiseAligner(
        mismatch_score=-1,
        open_gap_score=-2 * paths._HALF_GAP - paths._STEP,
        extend_gap_score=-paths._STEP,
        end_gap_score=0,
    )
    assert score == pytest.approx(oracle.score(*texts))
