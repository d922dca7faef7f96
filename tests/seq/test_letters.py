"""No letter is lost on a guess, and each is accounted for. The truth is that of the simulation."""

import warnings
from collections import Counter

import numpy as np
import pytest
from Bio.Seq import reverse_complement

import phylocah as pc
from phylocah.cah.items.names import check_names
from phylocah.errors import PhylocahError
from phylocah.seq import encoding
from phylocah.seq.accounts.report import note_doubts
from phylocah.seq.accounts.runs import WINDOW
from phylocah.seq.align import mafft

pytestmark = pytest.mark.filterwarnings("ignore::phylocah.PhylocahWarning")


def dna(length, seed=0, shares=None):
    return "".join(np.random.default_rng(seed).choice(list("ACGT"), length, p=shares))


def change(text, sites):
    letters = list(text)
    for site in sites:
        letters[site] = "CGTA"["ACGT".index(letters[site])]
    return "".join(letters)


def draw(low, high, count, seed=0):
    return np.random.default_rng(seed).permutation(np.arange(low, high))[:count]


def family(root, count=4):
    """Return genomes of unequal lengths, each with four SNPs of its own."""
    step = len(root) // 4
    return {f"s{k}": change(root, range(50 + 20 * k, len(root), step))[k:] for k in range(count)}


def snps(data, **options):
    matrix = pc.distances(data, model="snp", **options)
    values = np.asarray(matrix)
    return {
        (a, b): values[i, j] for i, a in enumerate(matrix.names) for j, b in enumerate(matrix.names)
    }


def notes_of(function, *given, **options):
    with warnings.catch_warnings(record=True, action="always") as notes:
        function(*given, **options)
    return {note.message.code: note.message.fields.get("names") for note in notes}


@pytest.fixture
def without_mafft(monkeypatch):
    monkeypatch.setattr(mafft, "run_mafft", lambda *_, **__: pytest.fail("MAFFT was started"))


@pytest.mark.parametrize("seed", range(4))
def test_more_divergence_never_gives_a_smaller_count(seed):
    root, sites = dna(6000, seed), draw(2000, 2400, 400, seed)
    counts = list(range(0, 401, 40))
    rows = {str(count): change(root, sites[:count]) for count in counts}
    found = snps(rows | {"root": root[5:]})
    assert [found["root", str(count)] for count in counts] == counts


@pytest.mark.parametrize("where", [slice(2000, 2600), slice(5400, 6000)])
def test_a_divergent_block_with_an_indel_is_compared(where):
    root = dna(6000)
    sites = [
        site
        for site in draw(where.start, where.stop - 9, 250)
        if abs(site - where.start - 300) > 15
    ]
    block = change(root, sites)
    rows = family(root) | {"x": block[: where.start + 297] + block[where.start + 303 :], "r": root}
    assert snps(rows)["r", "x"] == len(sites)


REARRANGEMENTS = {
    "short inversion": lambda t: t[:1000] + reverse_complement(t[1000:1060]) + t[1060:],
    "inversion": lambda t: t[:1000] + reverse_complement(t[1000:2400]) + t[2400:],
    "most inverted": lambda t: t[:1000] + reverse_complement(t[1000:5200]) + t[5200:],
    "nearly all inverted": lambda t: t[:300] + reverse_complement(t[300:5800]) + t[5800:],
    "inverted end": lambda t: t[:4000] + reverse_complement(t[4000:]),
    "moved": lambda t: t[:500] + t[3000:3700] + t[500:3000] + t[3700:],
    "moved and inverted": lambda t: (
        t[:500] + reverse_complement(t[3000:3700]) + t[500:3000] + t[3700:]
    ),
    "rotated too": lambda t: t[3500:] + t[:1000] + reverse_complement(t[1000:2400]) + t[2400:3500],
}


@pytest.mark.parametrize("kind", REARRANGEMENTS)
def test_an_inverted_or_moved_part_is_compared(kind, without_mafft, tmp_path):
    root = dna(6000, 3)
    sites = range(30, 6000, 100)
    rows = family(root) | {"r": root, "x": REARRANGEMENTS[kind](change(root, sites))}
    assert snps(rows)["r", "x"] == len(sites)
    notes = notes_of(pc.read_sequences, rows, save_alignment=tmp_path / "saved")
    assert notes["reference.rearranged"] == ["x"]
    assert snps(tmp_path / "saved", align="never")["r", "x"] == len(sites)


@pytest.mark.parametrize("has_whole", [True, False])
def test_terminal_repeats_are_linear(has_whole):
    repeat, body = dna(500, 1), dna(6000, 2)
    whole = repeat + body + repeat
    cuts = {
        "a": (350, 6950),
        "b": (350, 6940),
        "c": (360, 6950),
        "early": (0, 6480),
        "late": (520, 7000),
    }
    cuts |= {"whole": (0, 7000)} if has_whole else {}
    # One SNP in the first repeat of one and one in the last repeat of the other: they never meet.
    texts = dict.fromkeys(cuts, whole) | {
        "early": change(whole, [100, 3000]),
        "late": change(whole, [6700]),
    }
    rows = {name: texts[name][start:stop] for name, (start, stop) in cuts.items()}
    assert snps(rows)["early", "late"] == 1
    assert not notes_of(pc.read_sequences, rows).keys() & {
        "reference.rotated",
        "reference.rearranged",
    }


def test_an_inverted_terminal_repeat_stays_at_its_end():
    repeat = dna(500, 1)
    whole = repeat + dna(6000, 2) + reverse_complement(repeat)
    rows = {f"s{k}": whole[300 + k : -20] for k in range(3)} | {"x": change(whole, [100])[:-400]}
    assert snps(rows)["s0", "x"] == 0


def test_far_genomes_change_nothing_among_the_close_ones(without_mafft):
    root = dna(6000)
    close = family(root, 6)
    far = change(root, draw(0, 6000, 1200))
    far = far[:1500] + far[1509:4000] + "GATTACA" + far[4000:]
    sister = change(far, range(20, 5900, 75))
    alone, found = snps(close), snps(close | {"far": far, "sister": sister})
    assert {pair: found[pair] for pair in alone} == alone
    assert found["far", "s0"] == pytest.approx(1200, abs=15)
    assert found["far", "sister"] == len(range(20, 5900, 75))


@pytest.mark.parametrize("shares", [None, [0.41, 0.09, 0.09, 0.41]])
@pytest.mark.parametrize("length", [450, 3000])
def test_unrelated_dna_stops_on_a_reference(length, shares):
    root = dna(length, 0, shares)
    rows = family(root) | {
        "other": dna(1500, 1, shares),
        "kin": change(root, draw(0, length, length // 3)),
    }
    with pytest.raises(PhylocahError) as caught:
        snps(rows, reference={"r": root})
    assert (caught.value.code, caught.value.fields["names"]) == ("reference.strangers", ["other"])
    drop, anyway = (remedy.options for remedy in caught.value.remedies())
    assert {name for name, _ in snps(rows, reference={"r": root}, **drop)} == rows.keys() - {
        "other"
    }
    assert len(pc.read_sequences(rows, reference={"r": root}, **anyway)) == len(rows)


def mess_up(length, seed):
    """Return raw sequences with SNPs, indels, runs of N and foreign ends."""
    random, root, rows = np.random.default_rng(seed), dna(length, seed), {}
    for k in range(6):
        text = change(root, draw(0, length, length // 60, seed + k))
        for new in ("", dna(8, k // 2), "NNNNNRY", dna(30, 50 + k)):
            start = random.integers(50, length - 80)
            text = text[:start] + new + text[start + random.integers(12) :]
        rows[f"s{k}"] = dna(random.integers(12), k) + text[random.integers(20) :]
    return rows


@pytest.mark.parametrize("length", [400, 3000])
@pytest.mark.parametrize("seed", range(3))
def test_exact_copies_change_no_distance(length, seed):
    rows = mess_up(length, seed)
    copies = {f"{prefix}{k}": rows["s4"] for prefix in "az" for k in range(15)}
    alone = np.asarray(pc.distances(rows, model="p"))
    assert np.array_equal(np.asarray(pc.distances(rows | copies, model="p"))[:6, :6], alone)


@pytest.mark.parametrize("trim_ends", [0, 25])
@pytest.mark.parametrize("route", ["aligned", "mafft", "chosen", "given"])
def test_the_account_adds_up(route, trim_ends, tmp_path, monkeypatch):
    monkeypatch.setattr(encoding, "BATCH_SITES", 5000)  # so that later rows are packed by likeness
    length = 400 if route == "mafft" else 3000
    data = rows = mess_up(length, 5)
    if route == "aligned":
        root = dna(length)
        data = rows = {
            f"s{k}": root[: 99 * k] + "-" * k + "N?" + root[100 * k + 2 :] for k in range(6)
        }
    options = {"reference": {"r": dna(length, 5)}} if route == "given" else {}
    whole = pc.read_sequences(data, **options)
    sequences = pc.read_sequences(data, trim_ends=trim_ends, **options)
    plain = [[len(text) - text.count("N") for text in one.texts()] for one in (whole, sequences)]
    for row, before, after in zip(pc.list_samples(sequences), *plain, strict=True):
        letters = Counter(rows[row.name].replace("-", ""))
        assert row.given == letters.total()
        assert row.missing == sum(letters[letter] for letter in "NRY?")
        assert (row.compared, row.masked) == (after, before - after)
        assert row.given == row.compared + row.missing + row.masked + row.no_place
        if route in ("aligned", "mafft"):
            assert row.no_place == 0
        elif row.name != whole.history.reference:  # most of its 30 letters that no other has
            assert row.no_place >= 20
    some = pc.list_samples(sequences.take(np.array([4, 1])))
    assert [row[:6] for row in some] == [pc.list_samples(sequences)[k][:6] for k in (4, 1)]


@pytest.mark.parametrize(("count", "changes"), [(3, 9), (4, 200), (20, 6), (20, 150)])
@pytest.mark.parametrize("seed", range(3))
def test_the_densest_run_is_that_of_the_definition(count, changes, seed):
    root = dna(900, seed)
    rows = [
        change(root, draw(0, 900, changes, 99 * seed + k // 2 * (k > 8) + k * (k <= 8)))
        for k in range(count)
    ]
    rows = [text[: 40 * k] + "N" * 70 + text[40 * k + 70 :] for k, text in enumerate(rows)]
    columns = [
        Counter(letter for letter in column if letter != "N") for column in zip(*rows, strict=True)
    ]
    found = pc.list_samples(pc.read_sequences(dict(enumerate(rows)), align="never"))
    for text, row in zip(rows, found, strict=True):
        private = [
            k for k, seen in enumerate(columns) if seen[text[k]] == 1 and max(seen.values()) > 1
        ]
        runs = [[k + 1 for k in private if start <= k < start + WINDOW] for start in private]
        best = max(runs, key=len, default=[])
        assert (row.private_differences, row.densest_run) == (len(private), len(best))
        assert [row.run_start, row.run_end] == (best[:1] + best[-1:] or [None, None])


def test_notes_name_large_losses_and_suspect_runs():
    root = dna(6000)
    rows = family(root) | {
        "chimera": root[:3000] + dna(200, 1) + root[3300:],
        "recombinant": change(root, range(4000, 4100, 5)),
        "outgroup": change(root, draw(0, 6000, 500)),
    }
    sequences = pc.read_sequences(rows, trim_ends=100)
    assert notes_of(note_doubts, sequences) == {
        "reference.lost": ["chimera"],
        "reference.suspect-run": ["recombinant"],
    }
    assert sequences.missing_shares[sequences.names.index("chimera")] >= 0.05
    run = pc.list_samples(sequences)[5]
    assert (
        4000 < run.run_start < run.run_end <= 4300
    )  # columns of the alignment, not of what is left


@pytest.mark.parametrize(
    "job", [["tree"], ["dist"], ["dist", "--long"], ["cluster", "--threshold", "3"]]
)
def test_the_table_of_samples_has_those_left_out(job, phylocah, tmp_path):
    root = dna(600)
    rows = {
        "a": root,
        "b": "NNN" + change(root, [99, 119])[3:],
        "c": root[:300] + "GGGG" + root[300:],
    }
    (tmp_path / "in").write_text(
        "".join(f">{n}\n{t}\n" for n, t in (rows | {"z": dna(500, 1)}).items())
    )
    (tmp_path / "ref").write_text(f">r\n{root}\n")
    options = (
        "--reference",
        tmp_path / "ref",
        "--trim-ends",
        10,
        "--undefined",
        "drop",
        "--model",
        "snp",
    )
    assert phylocah(*job, tmp_path / "in", *options, "--samples", tmp_path / "s.csv").code == 0
    assert (tmp_path / "s.csv").read_text("utf-8-sig").splitlines()[1:] == [
        "a,600,580,0,20,0,0,0,,,no,",
        "b,600,580,3,17,0,2,2,100,120,no,",
        "c,604,580,0,20,4,0,0,,,no,",
        "z,,,,,,,,,,,unrelated to the reference",
    ]


def test_a_region_that_varies_in_all_is_no_suspect_run():
    root = dna(3000)
    rows = {f"s{k}": change(root, [*range(1000 + k, 1096, 8), 2000 + k]) for k in range(8)}
    assert [
        (row.densest_run, row.suspect_run) for row in pc.list_samples(pc.read_sequences(rows))
    ] == [(12, False)] * 8


def test_joined_genes_and_collections_keep_their_accounts(tmp_path):
    first, second = dna(300, 1), dna(200, 2)
    (tmp_path / "one.fa").write_text(f">a\n{first}\n>b\nNN{first[9:]}\n>c\n{first}\n")
    (tmp_path / "two.fa").write_text(f">a\n{second}\n>b\nR{second[1:]}\n")
    genes = pc.read_sequences([tmp_path / "one.fa", tmp_path / "two.fa"], concatenate=True)
    expected = [(500, 500, 0), (493, 490, 3), (300, 300, 0)]
    assert [row[1:4] for row in pc.list_samples(genes)] == expected
    both = genes.join(genes, check_names(list("uvwxyz"), 6))
    assert [row[1:4] for row in pc.list_samples(both)] == 2 * expected


@pytest.mark.parametrize("copied", ["a", "b"])
def test_copies_do_not_decide_whether_to_align(copied):
    body = "ACGT" * 50
    rows = {"a": "ACGT" * 5 + body, "b": "CATG" * 5 + body}
    rows |= {f"{name}2": change(text, [219]) for name, text in rows.items()}
    alone, found = snps(rows), snps(rows | {f"copy{k}": rows[copied] for k in range(3)})
    assert {pair: found[pair] for pair in alone} == alone
