import math
import pickle
from dataclasses import replace

import numpy as np
import pytest

import phylocah as pc
from phylocah.seq.distance import corrections, edit_counts
from phylocah.seq.distance.counts import count_by_words
from phylocah.seq.distance.edit_counts import EditCounter, edit_counter
from phylocah.seq.distance.sample_pairs import SamplePairs
from phylocah.seq.edits import consensus_of

AMINO_ACIDS = "ACDEFGHIKLMNPQRSTVWY"


def naive_counts(texts, rows, columns):
    letters = np.array([np.frombuffer(text.encode(), np.uint8) for text in texts.values()])
    known = letters != ord("-")
    both = known[rows, None] & known[columns]
    return np.array([both.sum(axis=2), (both & (letters[rows, None] != letters[columns])).sum(2)])


def naive_transitions(texts, rows, columns):
    letters = np.array([list(text) for text in texts.values()])

    def between(ones, others):
        one, other = (np.isin(letters, list(some)).astype(int) for some in (ones, others))
        return one[rows] @ other[columns].T + other[rows] @ one[columns].T

    sites = naive_counts(texts, rows, columns)[0]
    return np.array([sites, between("AG", "CT"), between("A", "G"), between("C", "T")])


def with_gaps(texts, seed):
    """Add gaps that most rows share, ragged ends, and rows that are nearly all missing."""
    random, gapped = np.random.default_rng(seed), {}
    for name, text in texts.items():
        row = np.array(list(text))
        sites = len(row)
        if random.random() < 0.7:
            row[sites // 3 : sites // 2] = "-"
        row[: random.integers(sites if random.random() < 0.1 else 30)] = "-"
        row[sites - random.integers(30) :] = "-"
        row[random.random(sites) < 0.01] = "-"
        gapped[name] = "".join(row)
    return gapped


@pytest.mark.parametrize(
    ("count", "sites", "rate", "letters"),
    [
        (5, 70, 0.05, "ACGT"),
        (140, 1000, 0.002, "ACGT"),
        (300, 640, 0.4, "ACGT"),
        (40, 333, 0.1, AMINO_ACIDS),
    ],
)
def test_edits_and_words_count_as_the_definition(related, count, sites, rate, letters):
    texts = with_gaps(related(count, sites, rate=rate, letters=letters, missing="-"), count)
    sequences = pc.read_sequences(texts, align="never")
    rows, columns = np.arange(count)[::-2], np.arange(count)
    kinds = {"differences": naive_counts, "transitions": naive_transitions}
    for kind in kinds if letters == "ACGT" else ["differences"]:
        expected = kinds[kind](texts, rows, columns)
        assert np.array_equal(count_by_words(sequences, kind, rows, columns), expected)
        for voters in (sequences, sequences.take(columns[-1:])):
            counter = EditCounter(sequences, consensus_of(voters), kind)
            assert np.array_equal(counter(rows, columns), expected)
            assert np.array_equal(counter(columns, rows), expected.swapaxes(1, 2))
            assert np.array_equal(counter(rows[:2], rows), expected[:, :2, rows])
            assert np.array_equal(counter(columns, columns)[:, rows], expected)


def test_edits_overflow_neither_in_long_runs_nor_in_many_changes():
    third = 140_000
    texts = {
        "a": "A" * 3 * third,
        "b": "C" * 2 * third + "-" * third,
        "c": "A" * 7 + "-" * (3 * third - 14) + "G" * 7,
        "d": "-" * third + "T" * third + "A" * third,
    }
    sequences, every = pc.read_sequences(texts, align="never"), np.arange(4)
    counter = EditCounter(sequences, consensus_of(sequences.take(every[:1])), "differences")
    assert np.array_equal(counter(every, every), naive_counts(texts, every, every))


def test_the_data_chooses_the_strategy(related, monkeypatch):
    close, far = (
        pc.read_sequences(related(60, 2000, rate=rate), align="never") for rate in (0.002, 0.9)
    )
    assert edit_counter(close, "differences") is None  # too small a job
    for name in ("_WORDS_WORTH_IT", "_FEWEST_SEQUENCES"):
        monkeypatch.setattr(edit_counts, name, 0)
    monkeypatch.setattr(edit_counts, "_MARKS_A_WORD", np.inf)
    monkeypatch.setattr(edit_counts, "_BYTES_TO_SPARE", 200_000)
    assert edit_counter(close, "differences") is not None
    assert edit_counter(close, "determinant") is None
    assert edit_counter(far, "differences") is None  # too many marks
    assert close.counts_quickly("differences") and not far.counts_quickly("differences")
    monkeypatch.setattr(edit_counts, "_LARGEST_TILE", 100_000)
    assert edit_counter(close, "transitions") is None


@pytest.mark.parametrize(("marks_a_word", "by_marks"), [(40, False), (np.inf, True)])
def test_the_processor_chooses_the_counter_but_not_the_strategy(
    related, monkeypatch, marks_a_word, by_marks
):
    monkeypatch.setattr(edit_counts, "_WORDS_WORTH_IT", 0)
    monkeypatch.setattr(edit_counts, "_MARKS_A_WORD", marks_a_word)
    dense = pc.read_sequences(related(400, 640, rate=0.9), align="never")
    assert (edit_counter(dense, "differences") is not None) == by_marks
    assert dense.counts_quickly("differences")


@pytest.mark.parametrize(
    "options", [{"model": "snp"}, {"model": "f81", "gamma": 0.5}, {"model": "tn93"}]
)
def test_counting_by_edits_changes_no_bit(related, monkeypatch, options):
    texts = related(150, 200, rate=0.02, missing="-")
    texts["s1"], texts["s2"] = "-" * 150 + texts["s1"][150:], texts["s2"][::-1]
    texts["s3"] = texts["s3"][:155] + "-" * 45
    sequences, every = pc.read_sequences(texts, align="never"), np.arange(150)
    expected = SamplePairs.of(sequences, **options).raw_block(every, every)
    assert np.isnan(expected[1, 3])
    for name in ("_WORDS_WORTH_IT", "_FEWEST_SEQUENCES"):
        monkeypatch.setattr(edit_counts, name, 0)
    monkeypatch.setattr(edit_counts, "_MARKS_A_WORD", np.inf)
    pairs = SamplePairs.of(sequences, **options)
    assert edit_counter(sequences, pairs.model.block.counts)
    for each in (pairs, pickle.loads(pickle.dumps(pairs))):
        for rows in (every, every[:50]):
            block = each.raw_block(rows, every)
            assert block.flags.c_contiguous
            assert np.array_equal(block, expected[rows], equal_nan=True)


@pytest.mark.parametrize("model", ["jc69", "k80", "f81", "f84", "tn93", "logdet", "snp"])
def test_the_floor_is_never_above_the_distances(related, model):
    sequences = pc.read_sequences(related(40, 400, rate=0.1, letters="AAAACGGT"), align="never")
    pairs, every = SamplePairs.of(sequences, model=model), np.arange(40)
    floor, distances = pairs.floor.block(every, every), pairs.block(every, every)
    assert (floor <= distances).all() and (floor >= distances / 3).all()
    capped = replace(pairs, cap=0.01)
    assert capped.floor is capped


def test_the_logarithm_and_the_exponential_are_those_of_the_c_library():
    small = np.geomspace(1e-12, 0.999, 5000)
    x = np.concatenate([small, 1 - small, -small[:4000], 1 - 2.0 ** np.arange(-40, 0, 0.5)])
    expected = [-math.log1p(-value) for value in x]
    np.testing.assert_allclose(corrections.minus_log_of_rest(x), expected, rtol=1e-15)
    y = np.geomspace(1e-12, 690, 5000)
    error = corrections.exp_minus_one(y) / list(map(math.expm1, y)) - 1
    assert (abs(error) < 1e-15 * np.maximum(1, y)).all()  # as much as the last bit of y is worth
    with np.errstate(all="ignore"):
        ends = corrections.minus_log_of_rest(np.array([0, 1, 1.5, np.inf, np.nan]))
    assert ends[:1].view(np.int64) == 0 and np.isnan(ends[1:]).all()


@pytest.mark.parametrize("sites", [640, 1001])
def test_batches_packed_by_their_differences_keep_every_letter(related, monkeypatch, sites):
    monkeypatch.setattr("phylocah.seq.encoding.BATCH_SITES", 3 * sites)
    texts = related(40, sites, rate=0.0005, missing="-")
    texts["s9"], texts["s20"] = texts["s9"].lower(), texts["s20"][:-1] + "-"
    sequences = pc.read_sequences(texts, align="never")
    codes = np.concatenate(list(sequences.codes()))
    read = [row.tobytes().translate(sequences.alphabet.letters).decode() for row in codes]
    assert read == [text.upper().replace("-", "N") for text in texts.values()]
    for letter in "%é":
        texts["s31"] = texts["s31"][:99] + letter + texts["s31"][100:]
        with pytest.raises(pc.PhylocahError, match=f"'s31' has '{letter}' at site 100"):
            pc.read_sequences(texts, align="never")


@pytest.mark.parametrize("rate", [0, 0.0002])
def test_words_that_all_share_still_count_as_sites(related, rate):
    texts = related(6, 9000, rate=rate, missing="")
    texts = {name: text[:4000] + "-" * 100 + text[4100:] for name, text in texts.items()}
    sequences, every = pc.read_sequences(texts, align="never"), np.arange(6)
    assert sequences.varied[2] > 4500
    sites, differences = naive_counts(texts, every, every)
    assert np.array_equal(sequences.counts(every, every), [sites, differences])
    by_kind = count_by_words(sequences, "transitions", every, every)
    assert np.array_equal([by_kind[0], by_kind[1:].sum(axis=0)], [sites, differences])
