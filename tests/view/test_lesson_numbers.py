"""Every number of a lesson, against definitions written naively and against the engine."""

import math
import re
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from scipy.spatial.distance import cdist

import phylocah as pc
from phylocah.cah.engine.linkages import LINKAGES
from phylocah.phylo.nj.joining import joins
from phylocah.seq.distance.models import MODELS
from phylocah.view.lesson.document import Equations, Paragraph, Table
from phylocah.view.lesson.wording import OPEN

METHODS = [linkage.name for linkage in LINKAGES]
METRICS = ["euclidean", "sqeuclidean", "manhattan", "chebyshev", "cosine", "hamming"]
FIVE_S = [17, 21, 31, 23, 30, 34, 21, 28, 39, 43]  # Wikipedia's UPGMA example
ROUNDED = re.compile(r"\d+\.(\d{3,})")


def blocks(section, kind):
    return [block for block in section.blocks if isinstance(block, kind)]


def said(section):
    return " ".join(block.text for block in blocks(section, Paragraph))


def lines(section):
    return [line for block in blocks(section, Equations) for line in block.add_signs()]


def evaluate(text):
    code = text.replace("−", "-").replace("×", "*").replace("²", "**2").replace("^", "**")
    code = re.sub(r"\|([^|]*)\|", r"abs(\1)", code)
    code = re.sub(r"(?<![a-z√])\(", "array(", code).replace("√", "sqrt")
    names = {"sqrt": math.sqrt, "ln": math.log, "array": lambda *x: np.squeeze(x)}
    return np.array(eval(code, names), dtype=float)


def slack(text):
    """Return how far a formula can move if each rounded number is off by half its last digit."""
    total = 0
    for found in ROUNDED.finditer(text):
        half, before, after = 0.5 * 10 ** -len(found[1]), text[: found.start()], text[found.end() :]
        ends = [evaluate(f"{before}{float(found[0]) + way}{after}") for way in (half, -half)]
        total += np.abs(np.array(ends) - evaluate(text)).max(axis=0)
    return 1.01 * total + 1e-9


def agrees(text, expected):
    return bool((np.abs(evaluate(text) - expected) <= slack(text)).all())


def check_line(line, expected, lookup=None):
    """Every term is worth `expected`; to the last digit where the line claims no rounding."""
    for _, term in line[1:]:
        text = term.plain
        if OPEN in term.text or re.search("[Wλ]", text):
            if lookup:
                assert evaluate(lookup(text)) == pytest.approx(expected, abs=1e-7), text
        elif term.rounded:
            assert agrees(text, expected), (text, expected)
        else:
            assert evaluate(text) == pytest.approx(expected, rel=1e-9, abs=1e-12), text


def cells(table, nodes):
    """Return the lower half as {(node, node): cell}."""
    order = [nodes[re.sub(r"^\d+\. ", "", row[0].text)] for row in table.rows[1:]]
    return {
        (x, y): table.rows[1 + j][1 + i] for (i, x), (j, y) in combinations(enumerate(order), 2)
    }


class Definitions:
    """What each symbol of a lesson on a dendrogram means."""

    def __init__(self, lesson, square, coordinates=None, metric="euclidean", weights=None):
        self.weights = np.ones(len(square)) if weights is None else np.array(weights)
        self.tree, self.square, self.at = lesson.tree, square, coordinates
        self.metric = {"manhattan": "cityblock"}.get(metric, metric)
        count, names = len(square), self.tree.names
        self.members, self.halves = [[k] for k in range(count)], list(np.eye(count))
        self.heights = [0.0] * count
        for (a, b), level in zip(self.tree.merges, self.tree.levels, strict=True):
            self.members.append(sorted(self.members[a] + self.members[b], key=names.__getitem__))
            self.halves.append((self.halves[a] + self.halves[b]) / 2)
            self.heights.append(max(level / 2, self.heights[a], self.heights[b]))
        self.nodes = {lesson.document.cast.label(k): k for k in range(2 * count - 1)}

    def centre(self, x):
        return self.even(x) @ self.at

    def apart(self, u, v):
        return cdist([u], [v], self.metric).item() * (len(u) if self.metric == "hamming" else 1)

    def gap(self, x, y):
        method = self.tree.method
        if self.at is not None and method in ("centroid", "ward-course"):
            return self.apart(self.centre(x), self.centre(y))
        weights = [self.halves[z] if method == "median" else self.even(z) for z in (x, y)]
        step = weights[0] - weights[1]
        return math.sqrt(max(0, -step @ self.square**2 @ step / 2))

    def even(self, x):
        return (self.halves[x] > 0) * self.weights / self.mass(x)

    def medoid(self, x):
        own = self.members[x]
        if self.at is None:
            scores = (self.square[np.ix_(own, own)] ** 2).sum(axis=1)
        else:
            scores = np.array([self.apart(self.at[k], self.centre(x)) for k in own])
        return own[np.argmax(scores <= scores.min() + 1e-9)]

    def level(self, x, y):
        across = self.square[np.ix_(self.members[x], self.members[y])]
        factor = self.mass(x) * self.mass(y) / (self.mass(x) + self.mass(y))
        return {
            "upgma": lambda: self.even(x) @ self.square @ self.even(y),
            "single": across.min,
            "complete": across.max,
            "divisive": across.max,
            "wpgma": lambda: self.halves[x] @ self.square @ self.halves[y],
            "centroid": lambda: self.gap(x, y),
            "median": lambda: self.gap(x, y),
            "ward": lambda: math.sqrt(2 * factor) * self.gap(x, y),
            "ward-course": lambda: factor * self.gap(x, y),
            "medoid": lambda: self.square[self.medoid(x), self.medoid(y)],
        }[self.tree.method]()

    def squares(self, x):
        """The sum of the squared distances to the barycentre, from those between the members."""
        return self.even(x) @ self.square**2 @ self.even(x) * self.mass(x) / 2

    def mass(self, x):
        return self.weights[self.members[x]].sum()

    def value(self, text, node=None, splinter=()):
        if text == "Δ":
            parts = self.tree.merges[node - len(self.square)]
            return self.squares(node) - sum(map(self.squares, parts))
        if text.startswith("I("):
            made = self.tree.merges[: node + 1 - len(self.square)]
            within = sum(self.squares(x) for x in range(node + 1) if x not in made)
            between = self.squares(len(self.members) - 1) - within
            return {"I(within)": within, "I(between)": between}[text] / self.weights.sum()
        symbol, names = text[0], re.sub(r"g\(([^)]*)\)", r"\1", text[2:-1]).split(", ")
        x = self.nodes[names[0]]
        if symbol in "mS":
            group = set(self.members[node]) - {x}
            if names[1:]:
                group = group & set(splinter) if names[1] == "S" else group - set(splinter)
            row = self.square[x, list(group)]
            return row.mean() if symbol == "m" else row @ row
        if symbol == "g":
            return self.centre(x).squeeze()
        if symbol in "hL":
            return self.heights[x] if symbol == "h" else self.tree.tree.length[x]
        y = self.nodes[names[1]]
        if "g(" in text:
            return self.apart(self.centre(x), self.centre(y))
        weighs = self.tree.method == "ward-course"
        return self.gap(x, y) if symbol == "d" and weighs else self.level(x, y)

    def fill_in(self, text):
        if "g(" in text or "W²" in text:
            text = text.replace("W²", f"{self.current}²")
        return re.sub(
            r"d\(g\([^()]*\), g\([^()]*\)\)|\b[dWhg]\([^()]*\)", lambda m: self.literal(m[0]), text
        )

    def literal(self, text):
        return "(" + ", ".join(f"{x:.15f}" for x in np.atleast_1d(self.value(text))) + ")"


def check_dendrogram_lesson(lesson, truth):
    tree, count = lesson.tree, len(lesson.tree)
    opening, method, *steps, result = lesson.document.sections
    assert len(steps) == (count - 1 if count <= 20 else 8)
    for pair, cell in cells(blocks(opening, Table)[-1], truth.nodes).items():
        assert agrees(cell.text, truth.square[pair])
    for line in lines(opening):
        x, y = (truth.nodes[name] for name in line[0][1].plain[2:-1].split(", "))
        check_line(line, truth.square[x, y])
    for section in steps:
        node = section.node
        truth.current = level = tree.levels[node - count]
        printed = re.search(r"at level ([\d./]*\d)", said(section))[1]
        assert agrees(printed, level)
        for table in blocks(section, Table):
            for pair, cell in cells(table, truth.nodes).items():
                assert agrees(cell.text, truth.level(*pair))
                tied = math.isclose(truth.level(*pair), level, rel_tol=1e-9, abs_tol=1e-7)
                assert (cell.mark in ("chosen", "tied")) == tied
                if cell.mark == "chosen" and tree.method != "divisive":
                    assert sorted(pair) == tree.merges[node - count].tolist()
        splinter = ()
        for block in section.blocks:
            if isinstance(block, Paragraph) and (
                found := re.match(r"With S = {(.*?)}", block.text)
            ):
                splinter = [truth.nodes[name] for name in found[1].split(", ")]
            for line in block.add_signs() if isinstance(block, Equations) else ():
                check_line(line, truth.value(line[0][1].plain, node, splinter), truth.fill_in)
        inverted = node > count and level < tree.levels[node - count - 1] * (1 - 1e-9)
        assert ("Inversion" in said(section)) == inverted
    summary, *inertia, ultrametric = blocks(result, Table)
    for step, clusters, gain, loss, within, between, share in (
        inertia[0].rows[1:] if inertia else ()
    ):
        splits = tree.method == "divisive"
        node = 2 * count - 1 - int(step.text) if splits else count + int(step.text) - 1
        at = {x: truth.value(x, node - splits) for x in ("I(within)", "I(between)")}
        at["Δ"] = truth.value("Δ", node)
        assert int(clusters.text) == 2 * count - 1 - node + splits
        assert agrees(gain.text, at["Δ"]) and agrees(loss.text, at["Δ"] / truth.weights.sum())
        assert agrees(within.text, at["I(within)"]) and agrees(between.text, at["I(between)"])
        expected = 100 * at["I(between)"] / (at["I(within)"] + at["I(between)"])
        assert float(share.text[:-1]) == pytest.approx(expected, abs=0.051)
    for line in lines(method) + lines(result) if inertia else ():
        if line[0][1].plain == "I(total)" and "within" not in line[1][1].plain:
            check_line(line, truth.squares(2 * count - 2) / truth.weights.sum())
    for _, cluster, _, level in summary.rows[1:]:
        for form in level.text.split(" ≈ "):
            assert agrees(form, tree.levels[truth.nodes[cluster.text] - count])
    cophenetic = tree.cophenetic().square()
    for (x, y), cell in cells(ultrametric, truth.nodes).items():
        assert agrees(cell.text, cophenetic[truth.members[x][0], truth.members[y][0]])


def some_points(count, seed, whole, features=2):
    random = np.random.default_rng(seed)
    values = (
        random.integers(1, 6, (count, features))
        if whole
        else random.normal(0, 5, (count, features))
    )
    return values.astype(float), [f"p{k:03}" for k in random.permutation(count)]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("count", "whole", "features"),
    [(2, True, 2), (7, True, 1), (8, True, 2), (6, False, 3), (30, False, 2)],
)
@pytest.mark.parametrize("as_matrix", [False, True])
def test_each_linkage(method, count, whole, features, as_matrix):
    values, names = some_points(count, count, whole, features)
    square = cdist(values, values)
    items = pc.DistanceMatrix(square, names) if as_matrix else pc.Points(values, names)
    lesson = pc.explain(items, method=method, lang="en")
    assert np.array_equal(lesson.tree.linkage, pc.cluster(items, method).linkage)
    check_dendrogram_lesson(lesson, Definitions(lesson, square, None if as_matrix else values))


@pytest.mark.parametrize("method", METHODS)
def test_whole_distances_that_are_not_euclidean(method):
    matrix = pc.DistanceMatrix(FIVE_S, "abcde")
    lesson = pc.explain(matrix, method=method, lang="en")
    check_dendrogram_lesson(lesson, Definitions(lesson, matrix.square()))


@pytest.mark.parametrize("metric", METRICS[1:])
@pytest.mark.parametrize("method", ["centroid", "ward-course", "medoid", "ward"])
def test_each_metric(method, metric):
    values, names = some_points(6, 5, True, 3)
    square = cdist(values, values, {"manhattan": "cityblock"}.get(metric, metric))
    square *= 3 if metric == "hamming" else 1
    lesson = pc.explain(pc.Points(values, names), method=method, metric=metric, lang="en")
    check_dendrogram_lesson(lesson, Definitions(lesson, square, values, metric))


@pytest.mark.parametrize("method", ["upgma", "centroid", "ward", "ward-course"])
@pytest.mark.parametrize(
    ("count", "whole", "metric"),
    [(5, True, "euclidean"), (5, True, "manhattan"), (22, False, "euclidean")],
)
def test_weighted_points(method, count, whole, metric):
    values, names = some_points(count, 3, whole)
    weights = np.arange(1, count + 1) / (3 if whole else 8)
    square = cdist(values, values, {"manhattan": "cityblock"}.get(metric, metric))
    lesson = pc.explain(
        pc.Points(values, names, metric=metric, weights=weights), method=method, lang="en"
    )
    check_dendrogram_lesson(lesson, Definitions(lesson, square, values, metric, weights))


@pytest.mark.parametrize("method", ["ward", "ward-course", "centroid", "upgma", "complete"])
def test_a_table_of_counts(method):
    counts, names = some_points(5, 2, True, 3)
    at = counts / counts.sum(axis=1)[:, None] / np.sqrt(counts.sum(axis=0) / counts.sum())
    lesson = pc.explain(pc.Points(counts, names), metric="chi2", method=method, lang="en")
    weights = counts.sum(axis=1) / counts.sum()
    check_dendrogram_lesson(lesson, Definitions(lesson, cdist(at, at), at, weights=weights))


@pytest.mark.parametrize("method", ["upgma", "centroid", "medoid"])
def test_presence_and_absence(method):
    values = np.array([[1, 0, 2, 0], [1, 1, 1, 0], [0, 0, 1, 1], [0, 0, 0, 0]])
    lesson = pc.explain(pc.Points(values, "ABCD"), metric="jaccard", method=method, lang="en")
    check_dendrogram_lesson(lesson, Definitions(lesson, cdist(values > 0, values > 0, "jaccard")))


@pytest.mark.parametrize("method", METHODS)
def test_every_linkage_tells_the_inertia_of_points(method):
    # Of a total of 104/4, the two pairs keep 4/4 within them.
    line = pc.Points([0, 2, 10, 12], "ABCD")
    text = str(pc.explain(line, method=method, k=2, lang="en"))
    assert "out of a total of 26\n" in text and "K = 2 explains 96.2% of" in text
    # The χ² of this table is 20/3, for 60 counts, whether or not the linkage weighs the rows.
    counts = pc.Points([[10, 20], [20, 10]], "AB", metric="chi2")
    assert "out of a total of 0.1111\n" in str(pc.explain(counts, method=method, lang="en"))
    if "ward" not in method:
        other = pc.explain(pc.Points([0, 2, 9], metric="manhattan"), method=method, lang="en")
        assert "inertia" not in str(other).lower()


def test_words():
    lesson = pc.explain(pc.Words(["chat", "chaton", "rat"]), lang="en")
    square = np.array([[0, 2, 2], [2, 0, 4], [2, 4, 0]])
    check_dendrogram_lesson(lesson, Definitions(lesson, square))


def test_the_published_example_in_exact_fractions():
    text = str(pc.explain(pc.DistanceMatrix(FIVE_S, "abcde"), lang="fr"))
    assert "(1 × 21 + 1 × 30) / (1 + 1) = 51/2 = 25,5" in text
    assert "(2 × 25,5 + 1 × 39) / (2 + 1) = 30" in text
    assert re.findall(r"au niveau\s(\d+)", text) == ["17", "22", "28", "33"]


def test_a_fraction_that_no_decimal_equals(shared):
    text = str(pc.explain(shared / "tables" / "sarich_1969.tsv", lang="en"))
    assert "539/6 ≈ 89.833" in text
    assert "1010/7 ≈ 144.286" in text


def test_an_inversion_is_told_and_no_branch_is_negative():
    values = np.array([[0, 0], [10, 0], [5, 9.0]])
    lesson = pc.explain(pc.Points(values, "ABC"), method="centroid", lang="en")
    check_dendrogram_lesson(lesson, Definitions(lesson, cdist(values, values), values))
    assert "Inversion: this level is below the last one, 10." in str(lesson)
    assert "L({A,B}) = 5 − 5 = 0" in str(lesson)


@pytest.mark.parametrize("method", METHODS[:-1])
@pytest.mark.parametrize("seed", range(4))
def test_what_is_said_of_a_tie_is_true(method, seed):
    values, names = some_points(12, seed, True)
    lesson = pc.explain(pc.Points(values, names), method=method, lang="en")
    truth, ties = Definitions(lesson, cdist(values, values), values), 0
    for section in lesson.document.sections[2:-1]:
        marks = cells(blocks(section, Table)[0], truth.nodes)
        tied = [pair for pair, cell in marks.items() if cell.mark in ("chosen", "tied")]
        chosen = next(pair for pair in tied if marks[pair].mark == "chosen")
        assert ("Tie between" in said(section)) == (len(tied) > 1)
        if len(tied) == 1:
            continue
        ties += 1

        def first_names(pair):
            return sorted(names[truth.members[node][0]] for node in pair)

        if "Exact copies" in said(section):
            assert len(np.unique(values[truth.members[section.node]], axis=0)) == 1
        elif method == "single":
            links = [
                (sorted([names[i], names[j]]), (x, y))
                for x, y in tied
                for i in truth.members[x]
                for j in truth.members[y]
                if math.isclose(truth.square[i, j], truth.level(x, y))
            ]
            (a, b), pair = min(links)
            assert pair == chosen
            assert f"{a} and {b} come first" in said(section)
        else:
            assert "the first in the order of names" in said(section)
            assert min(tied, key=first_names) == chosen
    assert ties


def test_copies_go_before_an_earlier_name_at_distance_zero():
    sequences = {"a": "ACGTN", "b": "ACGTA", "c": "TTTTT", "d": "TTTTT"}
    first = pc.explain(sequences, model="p", lang="en").document.sections[2]
    assert first.title == "Step 1: merge c and d"
    assert "(a, b), (c, d). Exact copies merge first" in said(first)


def test_a_near_tie_is_not_put_down_to_names():
    lesson = pc.explain(pc.DistanceMatrix([1 + 1e-11, 3, 1], "ABC"), lang="en")
    assert "those digits decide" in said(lesson.document.sections[2])


@pytest.mark.parametrize("method", ["nj", "bionj"])
@pytest.mark.parametrize(
    ("count", "whole"), [(3, True), (4, True), (7, True), (10, False), (25, False)]
)
def test_joining(method, count, whole):
    random = np.random.default_rng(count)
    size = count * (count - 1) // 2
    matrix = pc.DistanceMatrix(
        random.integers(1, 12, size) if whole else random.uniform(1, 9, size),
        [f"t{k:02}" for k in random.permutation(count)],
    )
    lesson, record = pc.explain(matrix, method=method, lang="en"), joins(matrix, method)
    assert pc.to_newick(lesson.tree) == pc.to_newick(pc.build_tree(matrix, method=method))
    nodes = {lesson.document.cast.label(k): k for k in range(2 * count - 2)}
    sections = {section.node: section for section in lesson.document.sections[2:-1]}
    assert len(sections) == (count - 2 if count <= 20 else 8)
    d, alive = np.zeros((2 * count, 2 * count)), list(range(count))
    d[:count, :count] = matrix.square()
    for step in range(count - 2):
        new, u = count + step, d[:, alive].sum(axis=1) / (len(alive) - 2)
        q = d - u[:, None] - u
        if step < count - 3:
            (a, b), weight = record.nodes[step], record.weights[step]
            lengths = dict(zip((a, b), record.lengths[step], strict=True))
            assert q[a, b] == pytest.approx(min(q[pair] for pair in combinations(alive, 2)))
            d[new] = d[:, new] = weight * (d[a] - lengths[a]) + (1 - weight) * (d[b] - lengths[b])
            d[new, new], alive = 0, [x for x in [*alive, new] if x not in (a, b)]
        else:
            lengths, weight = dict(zip(record.last_nodes, record.last_lengths, strict=True)), 0
        if new in sections:
            check_join(sections[new], nodes, {"d": d, "u": u, "Q": q, "L": lengths}, weight)


def check_join(section, nodes, tables, weight):
    def value(text):
        place = tuple(nodes[name] for name in text[2:-1].split(", "))
        return tables[text[0]][place if len(place) > 1 else place[0]]

    def fill_in(text):
        text = re.sub(r"[duL]\([^()]*\)", lambda m: f"({value(m[0]):.15f})", text)
        return text.replace("λ", f"{weight:.15f}")

    for table in blocks(section, Table):
        for pair, cell in cells(table, nodes).items():
            assert agrees(cell.text, tables["Q" if "Q" in table.caption else "d"][pair])
    for line in lines(section):
        if line[0][1].plain != "λ":
            check_line(line, value(line[0][1].plain), fill_in)
        else:
            for _, term in line[1:]:
                assert abs(np.clip(evaluate(term.plain), 0, 1) - weight) <= slack(term.plain)
    assert ("negative length" in said(section)) == (min(tables["L"].values()) < 0)


def test_the_tie_in_gautherets_course(shared):
    lesson = pc.explain(shared / "tables" / "gautheret_nj.txt", method="nj", lang="en")
    assert "Tie between the pairs (A, B), (D, E)." in said(lesson.document.sections[2])
    assert "5 − 7.5 − 10.5 = −13" in str(lesson)


@pytest.mark.parametrize(
    ("model", "alphabet", "gamma"),
    [
        (model.name, alphabet, gamma)
        for model in MODELS
        for alphabet in model.suits
        if alphabet in ("dna", "protein")
        for gamma in [None, 0.7][: 1 + model.has_gamma]
    ],
)
def test_from_sequences_to_distances(related, model, alphabet, gamma):
    letters = "ACGT" if alphabet == "dna" else "ACDEFGHIKLMNPQRSTVWY"
    sequences = related(4, 200, rate=0.12, letters=letters, missing="-")
    options = {"model": model, "gamma": gamma}
    opening = pc.explain(sequences, lang="en", **options).document.sections[0]
    distances, names = pc.distances(sequences, **options), {name: name for name in sequences}

    def count(pair, *kinds):
        sites = [{x, y} for x, y in zip(*map(sequences.get, pair), strict=True) if "-" not in x + y]
        return sum(any(kind(site) for kind in kinds) for site in sites)

    differ, ag, ct, every = (lambda s: len(s) == 2), {*"AG"}.__eq__, {*"CT"}.__eq__, bool
    kinds = {"p": [differ], "P": [ag, ct], "P1": [ag], "P2": [ct]}
    kinds["Q"] = [lambda site: differ(site) and not ag(site) and not ct(site)]
    differences, sites, table = (cells(table, names) for table in blocks(opening, Table))
    for pair in table:
        assert differences[pair].text == str(count(pair, differ))
        assert sites[pair].text == str(count(pair, every))
        assert agrees(table[pair].text, distances[pair])
    worked = [line for line in lines(opening) if OPEN in line[0][1].text]
    assert len(worked) >= 6 or model in ("snp", "lg", "wag", "jtt")  # these have no formula
    for line in worked:
        symbol, *pair = re.split(r"\(|, ", line[0][1].plain[:-1])
        share = symbol != "d" and Fraction(count(pair, *kinds[symbol]), count(pair, every))
        check_line(line, distances[tuple(pair)] if symbol == "d" else float(share))


def test_a_capped_distance_gets_no_false_formula():
    sequences = {"a": "AAAAAAAA", "b": "AAAAAAAC", "c": "CCCCCCCC"}
    with pytest.warns(pc.PhylocahWarning):
        text = str(pc.explain(sequences, undefined="cap", lang="en"))
    assert f"d(a, c) ≈ {-1.5 * math.log(1 - 4 / 3 / 8):.4f}\n" in text
    assert "Where a distance is undefined" in text


@pytest.mark.parametrize("method", ["upgma", "divisive"])
@pytest.mark.parametrize("k", [1, 3, 7])
def test_the_partition(method, k):
    values, names = some_points(7, 1, False)
    lesson = pc.explain(pc.Points(values, names), method=method, k=k, lang="en")
    labels = lesson.tree.cut(k)
    for number in range(1, k + 1):
        members = sorted(np.array(names)[labels == number])
        line = f"Cluster {number}, of size {len(members)}: {{{', '.join(members)}}}"
        assert line in said(lesson.document.sections[-1])
    stops = [n for n, s in enumerate(lesson.document.sections[2:], 1) if "stop here" in said(s)]
    step = k - 1 if method == "divisive" else 7 - k
    assert stops == [step] * (step > 0 and k > 1)
    assert pc.to_newick(lesson.tree) in str(lesson)


@pytest.mark.parametrize("method", ["upgma", "medoid", "nj"])
def test_past_the_size_of_a_replay_the_engine_speaks_alone(monkeypatch, method):
    matrix = pc.distances(pc.Points(*some_points(30, 3, False)))
    replayed = pc.explain(matrix, method=method, lang="en").document.sections[-4]
    for module in ("rules", "joining"):
        monkeypatch.setattr(f"phylocah.view.lesson.sections.{module}.MOST_REPLAYED", 25)
    brief = pc.explain(matrix, method=method, lang="en").document.sections[-4]
    assert blocks(replayed, Table) and not blocks(brief, Table)
    results = {line[0][1]: line[-1][1] for line in lines(replayed)}
    assert {line[0][1]: line[-1][1] for line in lines(brief)}.items() < results.items()
    assert len(lines(brief)) >= 2
