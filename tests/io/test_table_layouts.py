"""One table in many layouts gives the same result or a question, and never another result."""

import io
import random
from itertools import combinations

import numpy as np
import pytest

import phylocah as pc
from phylocah.errors import PhylocahError

pytestmark = pytest.mark.filterwarnings("ignore::phylocah.errors.PhylocahWarning")

NAMES = [
    list("ABCDEFG"),
    [f"s{k}" for k in (3, 1, 20, 7, 11, 4, 9)],
    ["Homme", "Chimpanzé", "Gorille", "Gibbon", "Macaque", "Souris", "Rat"],
    ["Aus aus", "Aus bus", "Cus dus", "Eus fus", "Eus gus", "Hus ius", "Jus kus"],
    ["101", "57", "230", "12", "88", "340", "61"],
]
TABLES = 150
MOST_QUESTIONS = 0.15  # or asking about everything would pass


def write(rows, rng):
    """Return the rows as a file, with a separator, a decimal mark and some surroundings."""
    has_spaces = any(" " in str(cell) or cell == "" for row in rows for cell in row)
    separator = rng.choice(["\t", ";", ",", "; "] + ["  "] * (not has_spaces))
    mark = "." if separator == "," else rng.choice(".,")
    quote = rng.choice(["", "", '"']) if separator != "  " else ""
    width = max(map(len, rows)) * (separator != "  ") * rng.randint(0, 1)

    def spell(cell):
        return f"{quote}{cell}{quote}" if isinstance(cell, str) else f"{cell:g}".replace(".", mark)

    lines = [separator.join([*map(spell, row), *[""] * (width - len(row))]) for row in rows]
    above = rng.choice([[], [], ["Exercice 2", ""], ["Our survey of May"]])
    below = rng.choice([[], [], [""], ["", "Source: our lab"]])
    return io.StringIO(rng.choice(["\n", "\r\n"]).join([*above, *lines, *below]) + "\n")


def lay_out_matrix(names, rng):
    places = np.array([[rng.uniform(0, 20) for _ in range(3)] for _ in names])
    square = (1 + np.linalg.norm(places[:, None] - places, axis=2)).round(rng.choice([0, 2]))
    np.fill_diagonal(square, 0)
    size, form = len(names), rng.choice(["square", "lower", "upper", "pairs"])
    if form == "pairs":
        rows = [[names[a], names[b], square[a, b]] for a, b in combinations(range(size), 2)]
        return rng.choice([[], [["ID1", "ID2", "distance"]]]) + rows, square, {}
    diagonal, columns = rng.choice([0, 0, "-", ""]), list(range(size))
    if form == "square":
        columns = rng.choice([columns, rng.sample(columns, size)])
    rows = [[rng.choice(["", "", "Species"]), *(names[k] for k in columns)]]
    for a in range(size):
        cells = [diagonal if a == b else square[a, b] for b in columns]
        shown = {"square": cells, "lower": cells[: a + 1], "upper": [""] * a + cells[a:]}
        rows.append([names[a], *shown[form]])
    return rows, square, {}


def lay_out_points(names, rng):
    width = rng.randint(2, 5)
    values = np.array([[rng.randint(2, 400) for _ in range(width)] for _ in names])
    values = values / rng.choice([1, 4])
    square = np.linalg.norm(values[:, None] - values, axis=2)
    titles = rng.choice(
        [["mass", "size", "span", "depth", "speed"], ["V1", "V2", "V3", "V4", "V5"]]
    )
    titles = rng.choice([titles, titles, range(2019, 2024), range(1, 6)])[:width]
    corner = rng.choice(["", "name", "id"] + ["Unit", "u"] * (not names[0].isdigit()))
    rows = [[corner, *titles], *([name, *row] for name, row in zip(names, values, strict=True))]
    if rng.random() < 0.3 and isinstance(titles, list):
        place = rng.choice([1, len(rows[0])])
        for k, row in enumerate(rows):
            row.insert(place, sum(row[1:]) if k else "All")
    if rng.random() < 0.3:
        total = rng.choice(["Total", "Ensemble"])
        rows.append([total, *np.sum([row[1:] for row in rows[1:]], axis=0)])
    if rng.random() < 0.25 and isinstance(titles, list):
        return list(map(list, zip(*rows, strict=True))), square, {"transpose": True}
    if rng.random() < 0.2 and isinstance(titles, list):
        rows = [
            [*row, rng.choice(["north", "south"]) if k else "zone"] for k, row in enumerate(rows)
        ]
    return rows, square, {}


def lay_out_profiles(names, rng):
    loci = rng.choice(
        [
            ["adk", "fumC", "gyrB", "icd", "mdh", "purA", "recA"][: rng.randint(3, 7)],
            [f"lmo{k:04}" for k in range(rng.choice([3, 30]))],
        ]
    )
    calls = np.array([[rng.choice([1, 2, 17, 400]) for _ in loci] for _ in names])
    square = (calls[:, None] != calls).sum(axis=2)
    rows = [[rng.choice(["FILE", "#Name", "id", "Sample"]), *loci]]
    rows += [[name, *row] for name, row in zip(names, calls, strict=True)]
    if rng.random() < 0.2:
        rows[0][0] = "locus"
        return (
            list(map(list, zip(*rows, strict=True))),
            square,
            {"transpose": True, "model": "alleles"},
        )
    for title in ["ST", *rng.sample(["year", "clade", "clonal_complex", "Genome size"], 2)]:
        place = rng.choice([1, len(rows[0])])
        for k, row in enumerate(rows):
            row.insert(place, rng.randint(1, 50) if k else title)
    return rows, square, {}


@pytest.mark.parametrize("lay_out", [lay_out_matrix, lay_out_points, lay_out_profiles])
def test_every_layout_gives_the_same_result_or_a_question(lay_out):
    questions = 0
    for seed in range(TABLES):
        rng = random.Random(seed)
        names = rng.choice(NAMES)[: rng.randint(4, 7)]
        rows, square, options = lay_out(names, rng)
        file = write(rows, rng)
        try:
            matrix = pc.distances(file, **options)
        except PhylocahError:
            questions += 1
            continue
        assert matrix.names == tuple(names), file.getvalue()
        assert matrix.square() == pytest.approx(square), file.getvalue()
    assert questions <= MOST_QUESTIONS * TABLES
