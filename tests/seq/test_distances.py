import math
from itertools import combinations

import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

import phylocah as pc

AMINO_ACIDS = "ACDEFGHIKLMNPQRSTVWY"


def counted_naively(records, plain):
    """Return the sites compared and the differences, for each pair."""
    rows = np.array([list(text) for text in records.values()])
    known = np.isin(rows, list(plain))
    return np.transpose(
        [
            ((both := known[i] & known[j]).sum(), (both & (rows[i] != rows[j])).sum())
            for i, j in combinations(range(len(rows)), 2)
        ]
    )


def aligned(records, **options):
    return pc.read_sequences(records, align="never", **options)


@pytest.mark.parametrize(
    ("count", "sites", "rate"),
    [(3, 1, 0), (9, 64, 0.05), (20, 65, 0.05), (530, 200, 0.02), (90, 9000, 0.0003)],
)
def test_dna_counts_follow_the_definition(related, count, sites, rate):
    records = related(count, sites, rate=rate, missing="N-RY?")
    compared, differences = counted_naively(records, "ACGT")
    sequences, p = aligned(records), differences / compared
    assert (pc.distances(sequences, model="snp").values == differences).all()
    assert (pc.distances(sequences, model="p", threads=3).values == p).all()
    assert pc.distances(sequences).values == pytest.approx(-0.75 * np.log(1 - p / 0.75), abs=1e-14)


@pytest.mark.parametrize("count", [6, 400])
def test_protein_models_follow_their_formulas(related, count):
    records = related(count, 150, letters=AMINO_ACIDS, missing="XBZ-")
    compared, differences = counted_naively(records, AMINO_ACIDS)
    sequences, p = aligned(records), differences / compared
    for options, expected in [
        ({"model": "p"}, p),
        ({"model": "jc69"}, -0.95 * np.log(1 - p / 0.95)),
        ({"model": "poisson"}, -np.log(1 - p)),
        ({"model": "poisson", "gamma": 2}, 2 * ((1 - p) ** -0.5 - 1)),
        ({"model": "kimura"}, -np.log(1 - p - 0.2 * p**2)),
    ]:
        assert pc.distances(sequences, **options).values == pytest.approx(expected, abs=1e-13)


@pytest.mark.parametrize("gaps", ["pairwise", "complete"])
@pytest.mark.parametrize("name", ["primates", "woodmouse", "many"])
def test_dna_models_equal_ape(rscript, examples, related, tmp_path, name, gaps):
    path = examples / f"{name}.fasta"
    if name == "many":  # enough to be compiled
        records = related(260, 2000, letters="AAACGGT", rate=0.02, missing="")
        records["s1"] = "N" * 70 + records["s1"][70:]
        (path := tmp_path / "many.fasta").write_text(
            "".join(f">{n}\n{s}\n" for n, s in records.items())
        )
    cases = [(model, None) for model in ("raw", "N", "JC69", "K80", "F81", "F84", "TN93")]
    if gaps == "complete":  # else ape takes base frequencies on sites that it does not compare
        cases.append(("paralin", None))
    cases += [(model, 0.5) for model in ("JC69", "K80", "F81", "TN93")]
    calls = ", ".join(
        f"dist.dna(x, '{model}', gamma={gamma or 'FALSE'},"
        f"pairwise.deletion={'TRUE' if gaps == 'pairwise' else 'FALSE'})"
        for model, gamma in cases
    )
    rscript(f"x <- read.dna('{path}', 'fasta'); writeBin(c({calls}), '{tmp_path / 'ape'}')")
    theirs = np.fromfile(tmp_path / "ape").reshape(len(cases), -1)
    for (model, gamma), expected in zip(cases, theirs, strict=True):
        ours = pc.distances(
            path, model={"raw": "p", "N": "snp"}.get(model, model), gamma=gamma, gaps=gaps
        )
        np.testing.assert_allclose(ours.values, expected, rtol=0, atol=1e-12, err_msg=model)


def test_f84_with_gamma_is_k80_when_bases_are_even():
    records = {"a": "ACGT" * 20, "b": "GCAT" * 2 + "CAGT" + "ACGT" * 17}
    f84, k80 = (pc.distances(aligned(records), model=m, gamma=0.7).values for m in ("f84", "k80"))
    assert f84 == pytest.approx(k80)


def test_counts_do_not_overflow_on_five_million_sites():
    records = {"a": "ACGT" * 1_250_000, "b": "CAGT" * 1_250_000}
    assert list(pc.list_pairs(aligned(records), model="p")) == [
        ("a", "b", 0.5, 2_500_000, 5_000_000)
    ]


@pytest.mark.parametrize("method", ["average", "weighted", "centroid", "median", "ward"])
def test_copies_weigh_as_much_as_if_they_were_kept(related, method):
    records = related(30, 3000, seed=4, missing="N")
    records |= {f"copy{k}": records[f"s{k % 4}"] for k in range(9)}
    matrix = pc.distances(aligned(records))
    levels = pc.build_tree(aligned(records), method=method).levels
    assert levels == pytest.approx(hierarchy.linkage(matrix.values, method)[:, 2], rel=1e-9)
    assert (pc.cluster(matrix, method).levels == levels).all()


@pytest.mark.filterwarnings("ignore:1 sample lacks more than 50%")
def test_min_coverage_keeps_the_sites_that_enough_sequences_have():
    sequences = aligned({"a": "AAAA", "b": "CCC-", "c": "AA--", "d": "A---"})
    for coverage, differences in [(0.5, 3), (0.75, 2), (1, 1)]:
        assert pc.distances(sequences, model="snp", min_coverage=coverage)["a", "b"] == differences


@pytest.mark.filterwarnings("ignore:1 undefined distance was set")
@pytest.mark.parametrize("sites", [20, 150])
def test_variable_sites_alone_are_counted_not_corrected(sites):
    columns = np.random.default_rng(0).permuted(np.tile(list("AAAGG"), (sites, 1)), axis=1)
    records = {f"s{k}": "".join(row) for k, row in enumerate(columns.T)}
    assert "model snp" in pc.distances(aligned(records)).description
    constant_at_end = {name: text + "T" for name, text in records.items()}
    assert "model jc69" in pc.distances(aligned(constant_at_end), undefined="cap").description


def test_logdet_equals_apes_paralinear_on_the_sites_of_each_pair(rscript, examples):
    path = examples / "woodmouse.fasta"
    said = rscript(
        f"x <- read.dna('{path}', 'fasta');"
        "cat(sprintf('%.17g', combn(nrow(x), 2, function(p) dist.dna(x[p, ], 'paralin'))))"
    )
    expected = list(map(float, said.split()))
    assert pc.distances(path, model="logdet").values == pytest.approx(expected, abs=1e-12)


class TestUndefined:
    records = {"a": "AAAAAAAA", "b": "AAAAAAAC", "c": "AAAAAACC", "far": "GGGGGGGG"}  # noqa: RUF012

    def test_the_one_sequence_at_fault_is_named(self):
        with pytest.raises(pc.PhylocahError, match=r"8 of 8 sites.* 3 distances.* of 'far'\."):
            pc.distances(aligned(self.records))

    def test_three_quarters_is_already_saturated(self):
        with pytest.raises(pc.PhylocahError, match="jc69: their distance is saturated"):
            pc.distances(aligned({"a": "AAAA", "b": "ACCC"}))

    @pytest.mark.parametrize("model", ["f84", "tn93"])
    def test_rounding_does_not_hide_that_a_pair_is_just_saturated(self, model):
        # Purines are 1/3 of the bases, so Q = 4/9 is exactly 2 πR πY.
        with pytest.raises(pc.PhylocahError, match=f"{model}: their distance is saturated"):
            pc.distances(aligned({"a": "CTGCTGGGC", "b": "CATCTGCCT"}), model=model)

    def test_logdet_says_that_it_needs_every_base(self):
        with pytest.raises(pc.PhylocahError, match="lacks one of the four bases"):
            pc.distances(aligned({"a": "AAGGCC", "b": "AAGGCA"}), model="logdet")

    @pytest.mark.parametrize("model", ["p", "snp", "jc69", "k80", "logdet"])
    def test_no_site_in_common(self, model):
        with pytest.raises(pc.PhylocahError, match="no site in common"):
            pc.distances(aligned({"a": "ACGT----", "b": "----ACGT", "c": "ACGTACGT"}), model=model)

    def test_sequences_with_nothing_are_named_even_if_alike(self):
        with pytest.raises(pc.PhylocahError, match="only gaps and missing data"):
            pc.build_tree(aligned({"a": "NNNN", "b": "NNNN"}))

    def test_drop(self):
        with pytest.warns(pc.PhylocahWarning, match="1 sample was left out.*'far'"):
            assert pc.build_tree(aligned(self.records), undefined="drop").names == ("a", "b", "c")

    def test_cap(self):
        with pytest.warns(pc.PhylocahWarning, match="3 undefined distances were set"):
            matrix = pc.distances(aligned(self.records), undefined="cap")
        assert matrix["a", "far"] == pytest.approx(2 * -0.75 * math.log(1 - 0.25 / 0.75))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"model": "poisson"}, "not for DNA"),
        ({"model": "p", "gamma": 1}, "no gamma form"),
        ({"gamma": 0}, "gamma shape"),
        ({"model": "tn93"}, "have no T"),
        ({"model": "hky99"}, "'hky99' is not one of the choices for `model`, which are p, snp"),
        ({"metric": "cosine"}, "`metric` applies only to"),
    ],
)
def test_options_that_do_not_suit_the_data(options, words):
    with pytest.raises(pc.PhylocahError, match=words):
        pc.distances(aligned({"a": "ACGACG", "b": "ACGACC"}), **options)


def test_pair_lists_equal_the_matrix(related):
    records = related(700, 300, rate=0.01)
    compared, differences = counted_naively(records, "ACGT")
    every = [
        (*pair, d, d, n)
        for pair, d, n in zip(combinations(records, 2), differences, compared, strict=True)
    ]
    assert list(pc.list_pairs(aligned(records), model="snp")) == every
    near = pc.list_pairs(aligned(records), model="snp", max_distance=3)
    assert list(near) == [pair for pair in every if pair[2] <= 3] != []
    new, old = (aligned(dict(list(records.items())[part])) for part in (slice(5), slice(5, None)))
    against = [distance for _, _, distance, _, _ in pc.list_pairs(new, against=old, model="snp")]
    assert against == squareform(differences)[:5, 5:].ravel().tolist()
