"""Points, words and objects: their distances, and what they refuse."""

import pickle
import threading
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from phylocah.cah.engine.linkages import LINKAGES
from phylocah.cah.engine.strategies import agglomerate
from phylocah.cah.items.metrics import POINT_METRICS
from phylocah.cah.items.objects import MAX_OBJECTS, Objects
from phylocah.cah.items.points import Points
from phylocah.cah.items.words import Words
from phylocah.errors import PhylocahError, PhylocahWarning

# Those that take any coordinates; test_inertia.py has the two for counts.
METRICS = [name for name in POINT_METRICS if name not in ("chi2", "jaccard")]


def square(pairs):
    return pairs.block(np.arange(len(pairs)), np.arange(len(pairs)))


@pytest.mark.parametrize("metric", METRICS)
def test_metrics_equal_scipy(metric):
    rows = np.random.default_rng(0).choice([-1.5, 0.1, 2, 3], (20, 5))
    expected = cdist(rows, rows, metric.replace("manhattan", "cityblock"))
    expected *= 5 if metric == "hamming" else 1  # SciPy gives a share, not a count
    points = pickle.loads(pickle.dumps(Points(rows, metric=metric)))
    np.testing.assert_allclose(square(points), expected, atol=1e-14)
    assert not square(points).diagonal().any()
    assert points.between(rows[0], rows[1]) == square(points)[0, 1]


def test_parallel_vectors_are_at_no_cosine_distance():
    assert not square(Points(np.outer([1, 3, 7, 2.0**-900], [1, 2, 5]), metric="cosine")).any()


def test_hamming_tells_close_values_apart():
    assert square(Points([1e15, 1e15 + 1], metric="hamming"))[0, 1] == 1


def test_points_copy_their_values_and_know_their_twins():
    given = np.array([0.0, 2.0, -0.0])
    points = Points(given)
    given[1] = 9
    assert points.values.tolist() == [[0], [2], [0]]
    assert points.twins[0] == points.twins[2] != points.twins[1]


def test_standardizing_gives_mean_0_and_variance_1():
    with pytest.warns(PhylocahWarning, match="same value for 'flat'"):
        points = Points([[1, 0.1], [2, 0.1], [6, 0.1]], features=["size", "flat"], standardize=True)
    np.testing.assert_allclose(points.values[:, 0], np.array([-2, -1, 3]) / (14 / 3) ** 0.5)
    assert not points.values[:, 1].any()


def test_measured_changes_only_what_is_asked():
    points = Points([[0, 10], [2, 30]], "ab", features="uv", metric="manhattan")
    assert points.measure(None, False) is points
    scaled = points.measure(None, True)
    assert square(scaled)[0, 1] == 4
    again = scaled.measure("Chebyshev", False)
    assert (square(again)[0, 1], again.names, again.features) == (2, ("a", "b"), ("u", "v"))
    assert again.description == "2 points, 2 standardized features, metric chebyshev"


@pytest.mark.parametrize(
    ("values", "options", "message"),
    [
        ([[1, 2], [3, np.nan]], {}, r"point '2' has no value \(NaN\) for feature 'x2'"),
        ([1, np.inf], {}, "point '2' has inf"),
        ([1, 1e200], {}, r"within ±1e\+60"),
        ([[1, 2], [3]], {}, "all of one length"),
        ([["a", 2]], {}, "rows of numbers"),
        (np.array([1j, 2]), {}, "complex"),
        ([], {}, "nothing to cluster"),
        ([[], []], {}, "not a table of points"),
        (np.ones((2, 2, 2)), {}, "not a table of points"),
        ([[1, 2]], {"features": ["x"]}, "1 feature name was given for 2 columns"),
        ([1, 2], {"metric": "edit"}, "'edit' is not one of the choices for `metric`"),
        ([[1, 2], [0, 0]], {"metric": "cosine"}, "every coordinate is 0 for '2'"),
        (
            [0.1, 0.2, 0.3],
            {"metric": "cosine", "standardize": True},
            "0 for '2'.*after standardizing",
        ),
    ],
)
def test_bad_points_are_refused(values, options, message):
    with pytest.raises(PhylocahError, match=message):
        Points(values, **options)


def edit_distance(a, b):
    if not a or not b:
        return len(a + b)
    replaced = edit_distance(a[1:], b[1:]) + (a[0] != b[0])
    return min(replaced, edit_distance(a[1:], b) + 1, edit_distance(a, b[1:]) + 1)


def test_word_distances_follow_their_definitions():
    texts = ["chat", "chien", "niche", "Chat", "", "été", "猫"]
    assert square(Words(texts)).tolist() == [[edit_distance(a, b) for b in texts] for a in texts]
    shifted = Words(["abcd", "bcda"])
    assert (square(shifted)[0, 1], square(shifted.measure("hamming"))[0, 1]) == (2, 4)
    assert square(Words(["a" * 300, "b" * 300]))[0, 1] == 300


def test_repeated_words_get_distinct_names():
    words = Words(["été", "e\u0301te\u0301", "été (2)", "été"])
    assert words.names == ("été", "été (3)", "été (2)", "été (4)")
    assert words.twins[0] == words.twins[1] == words.twins[3] != words.twins[2]


@pytest.mark.parametrize(
    ("words", "metric", "message"),
    [
        (["chien", "chat", "rats"], "hamming", "'chien' has 5 letters, not 4"),
        (["a", 3], "edit", "Word 2 is 3"),
        ("chat", "edit", "is one string"),
        (["a" * 10_001], "edit", "the limit is 10,000"),
        ([], "hamming", "nothing to cluster"),
        (["a"], "cosine", "which are edit, hamming"),
    ],
)
def test_bad_words_are_refused(words, metric, message):
    with pytest.raises(PhylocahError, match=message):
        Words(words, metric=metric)


def test_a_distance_function_is_called_once_a_pair_on_this_thread():
    calls = []

    def distance(a, b):
        calls.append((a, b, threading.get_ident()))
        return Fraction(b - a, 2)

    objects = Objects([3, 1, 4, 2], distance, "cadb")
    for linkage in LINKAGES:
        agglomerate(objects, linkage)
    assert sorted(calls) == [
        (*pair, threading.get_ident()) for pair in combinations(range(1, 5), 2)
    ]
    assert objects["a", "d"] == 1.5


@pytest.mark.parametrize("answer", [-1, np.nan, np.inf, None, "3", 1j, [1], np.ones(2), 10**400])
def test_a_bad_distance_is_refused_with_its_pair(answer):
    with pytest.raises(PhylocahError, match=r"gave .* for 'a' and 'b'"):
        Objects([1, 2], lambda a, b: answer, "ab")


def test_an_error_in_the_function_stays_itself_and_names_the_pair():
    with pytest.raises(ZeroDivisionError, match="from 'a' to 'b'"):
        Objects([1, 0], lambda a, b: a / b, "ab")


def test_bad_objects_are_refused():
    with pytest.raises(PhylocahError, match="must be a function"):
        Objects([1, 2], "euclidean")
    with pytest.raises(PhylocahError, match="the limit is 20,000"):
        Objects(range(MAX_OBJECTS + 1), max)
