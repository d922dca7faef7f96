import pickle

import numpy as np
import pytest

import phylocah as pc
from phylocah.runtime.jit import kernels
from phylocah.seq.distance import edit_counts, lookup
from phylocah.seq.distance.counts import count_by_words
from phylocah.seq.distance.sample_pairs import SamplePairs
from phylocah.seq.edits import consensus_of, edits_of

AMINO_ACIDS = "ACDEFGHIKLMNPQRSTVWY"


def naive_counts(texts, rows, columns):
    letters = np.array([np.frombuffer(text.encode(), np.uint8) for text in texts.values()])
    known = letters != ord("-")
    both = known[rows, None] & known[columns]
    return np.array([both.sum(axis=2), (both & (letters[rows, None] != letters[columns])).sum(2)])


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
        (140, 640, 0.4, "ACGT"),
        (40, 333, 0.1, AMINO_ACIDS),
    ],
)
def test_edits_and_words_count_as_the_definition(related, count, sites, rate, letters):
    texts = with_gaps(related(count, sites, rate=rate, letters=letters, missing="-"), count)
    sequences = pc.read_sequences(texts, align="never")
    rows, columns = np.arange(count)[::-2], np.arange(count)
    expected = naive_counts(texts, rows, columns)
    assert np.array_equal(count_by_words(sequences, "differences", rows, columns), expected)
    for voters in (sequences, sequences.take(columns[-1:])):
        edits = edits_of(sequences, consensus_of(voters))
        assert np.array_equal(edit_counts.count_by_edits(edits, rows, columns), expected)


def test_edits_overflow_neither_in_long_runs_nor_in_many_changes():
    third = 140_000
    texts = {
        "a": "A" * 3 * third,
        "b": "C" * 2 * third + "-" * third,
        "c": "A" * 7 + "-" * (3 * third - 14) + "G" * 7,
        "d": "-" * third + "T" * third + "A" * third,
    }
    sequences, every = pc.read_sequences(texts, align="never"), np.arange(4)
    edits = edits_of(sequences, consensus_of(sequences.take(every[:1])))
    found = edit_counts.count_by_edits(edits, every, every)
    assert np.array_equal(found, naive_counts(texts, every, every))


def test_the_data_chooses_the_strategy(related, monkeypatch):
    every = np.arange(60)
    close, far = (
        pc.read_sequences(related(60, 2000, rate=rate), align="never") for rate in (0.002, 0.3)
    )
    assert edit_counts.quicker_edits(close, every, every) is None  # too small a job
    monkeypatch.setattr(edit_counts, "_WORDS_WORTH_IT", 0)
    assert edit_counts.quicker_edits(close, every, every) is not None
    assert edit_counts.quicker_edits(close, every[:1], every) is None
    assert edit_counts.quicker_edits(far, every, every) is None


@pytest.mark.parametrize("options", [{"model": "jc69"}, {"model": "f81", "gamma": 0.5}])
def test_a_table_changes_no_bit(related, monkeypatch, options):
    texts = related(300, 200, rate=0.02, missing="-")
    texts["s1"], texts["s2"] = "-" * 150 + texts["s1"][150:], texts["s2"][::-1]
    texts["s3"] = texts["s3"][:155] + "-" * 45
    sequences, every = pc.read_sequences(texts, align="never"), np.arange(300)
    expected = SamplePairs.of(sequences, **options).raw_block(every, every)
    assert np.isnan(expected[1, 3])
    monkeypatch.setattr(lookup, "_FEWEST_SAMPLES", 0)
    monkeypatch.setattr(kernels, "STEPS_WORTH_COMPILING", 0)
    pairs = SamplePairs.of(sequences, **options)
    assert np.array_equal(pairs.raw_block(every, every), expected, equal_nan=True)
    assert isinstance(pairs._correction, lookup.Lookup)
    sent = pickle.loads(pickle.dumps(pairs))
    assert np.array_equal(sent.raw_block(every, every), expected, equal_nan=True)


@pytest.mark.parametrize("sites", [640, 1001])
def test_batches_packed_by_their_differences_keep_every_letter(related, monkeypatch, sites):
    monkeypatch.setattr("phylocah.seq.encoding.BATCH_SITES", 3 * sites)
    texts = related(40, sites, rate=0.0005, missing="-")
    texts["s9"], texts["s20"] = texts["s9"].lower(), texts["s20"][:-1] + "-"
    sequences = pc.read_sequences(texts, align="never")
    codes = np.concatenate(list(sequences.codes()))
    read = [row.tobytes().translate(sequences.alphabet.letters).decode() for row in codes]
    assert read == [text.upper().replace("-", "N") for text in texts.values()]
    for letter in "!é":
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
