"""Sequences that give no true distances as they come: unrelated, out of step, or incomplete."""

import random
import tarfile
from itertools import combinations

import numpy as np
import pytest
from Bio import SeqIO
from Bio.Seq import reverse_complement

import phylocah as pc
from phylocah.errors import PhylocahError, PhylocahWarning
from phylocah.io.sequences import reader
from phylocah.seq.align import mafft, raw
from phylocah.seq.alphabets import DNA
from phylocah.seq.checks import alignment as checks
from phylocah.seq.checks.relatedness import find_groups
from phylocah.seq.checks.shifts import find_misplaced_rows, find_shifted_pair

pytestmark = pytest.mark.filterwarnings("ignore:.*aligned", "ignore:.*sites missing")

AMINO_ACIDS = "ACDEFGHIKLMNPQRSTVWY"


def family(prefix, count=4, sites=400, change=0.05, letters="ACGT"):
    draw = random.Random(prefix)
    root = draw.choices(letters, k=sites)
    return {
        f"{prefix}{k}": "".join(draw.choice(letters) if draw.random() < change else x for x in root)
        for k in range(count)
    }


def alignment(prefix, **options):
    """A family in which every other member has the same deletion."""
    rows = family(prefix, **options).items()
    return {n: t[:90] + "-" * 6 + t[96:] if k % 2 else t for k, (n, t) in enumerate(rows)}


def snps(prefix, count, sites):
    draw = random.Random(prefix)
    columns = []
    for _ in range(sites):
        usual, rare = draw.sample("ACGT", 2)
        columns.append(draw.sample([rare] + [usual] * (count - 1), count))
    return {f"{prefix}{k}": "".join(row) for k, row in enumerate(zip(*columns, strict=True))}


def true_differences(rows):
    missing = set("-X" if "L" in "".join(rows.values()) else "-N")
    return {
        (a, b): sum(x != y and not {x, y} & missing for x, y in zip(rows[a], rows[b], strict=True))
        for a, b in combinations(sorted(rows), 2)
    }


def differences(data, **options):
    listed = pc.list_pairs(data, model="snp", **options)
    return {tuple(sorted(row[:2])): row[2] for row in listed}


def refusal(code, data, **options):
    with pytest.raises(PhylocahError) as caught:
        pc.distances(data, **options)
    assert caught.value.code == code
    return caught.value


def ways_on(error):
    return [remedy.options for remedy in error.remedies()]


@pytest.fixture
def written(tmp_path):
    def write(name, rows):
        (tmp_path / name).write_text("".join(f">{n}\n{text}\n" for n, text in rows.items()))
        return tmp_path / name

    return write


@pytest.fixture
def no_aligner(monkeypatch):
    monkeypatch.setattr(mafft, "run_mafft", lambda *_, **__: pytest.fail("MAFFT was started"))


@pytest.mark.parametrize("letters", ["ACGT", "AAAATTTTCG", AMINO_ACIDS])
@pytest.mark.parametrize(("sites", "way_on"), [(370, "anyway"), (400, "never")])
def test_two_genes_are_named_with_their_sizes(letters, sites, way_on):
    rows = family("a", 4, letters=letters) | family("b", 3, sites, letters=letters)
    for order in (rows, dict(reversed(rows.items()))):
        error = refusal("align.groups", order, undefined="drop")
        assert (error.fields["first"], error.fields["second_size"]) == (sorted(rows)[:4], 3)
        assert ways_on(error) == [{"align": way_on}]
    assert len(pc.read_sequences(rows, align=way_on)) == 7


def test_shared_primers_do_not_relate_two_genes():
    rows = family("a") | family("b", sites=380)
    tailed = {n: f"TGTAAAACGACGGCCAGT{text}GTCATAGCTGTTTCCTG" for n, text in rows.items()}
    with pytest.raises(PhylocahError, match="2 groups"):
        pc.read_sequences(tailed, align="always")


def test_several_files_hear_of_the_options_for_them(written):
    first, second = family("a"), family("b", sites=300)
    error = refusal("align.groups", [written("a", first), written("b", second)])
    assert ways_on(error)[:2] == [{"concatenate": True}, {"per_file": True}]
    assert ways_on(refusal("align.groups", written("both", first | second))) == [
        {"align": "anyway"}
    ]


@pytest.mark.parametrize("sites", [390, 400])
@pytest.mark.parametrize("letters", ["ACGT", AMINO_ACIDS])
def test_a_lone_stranger_is_named_or_left_out(letters, sites):
    rows = family("a", change=0.02, letters=letters)
    mixed = rows | family("odd", 1, sites, letters=letters)
    error = refusal("align.strays", mixed)
    assert (error.fields, ways_on(error)[0]) == (
        {"names": ["odd0"], "others": 4},
        {"undefined": "drop"},
    )
    with pytest.warns(PhylocahWarning, match="left out for being unrelated to the others: 'odd0'"):
        assert differences(mixed, undefined="drop") == true_differences(rows)
        assert list(pc.build_tree(mixed, undefined="drop").history.left_out) == ["odd0"]


def test_a_stranger_that_an_aligner_has_fitted_in_is_found(tmp_path):
    rows = family("a", 8, 900, 0.1) | family("odd", 1, 800)
    pc.read_sequences(rows, align="anyway", save_alignment=tmp_path / "saved")
    assert refusal("align.strays", tmp_path / "saved").fields["names"] == ["odd0"]


@pytest.mark.filterwarnings("ignore:.*left out")
def test_every_stranger_is_dropped_though_a_sample_is_judged(monkeypatch):
    monkeypatch.setattr(checks, "_SITES_GROUPED", 0)
    strangers = family("odd", 25, change=1)
    kept = pc.build_tree(alignment("a", count=300) | strangers, undefined="drop")
    assert set(kept.history.left_out) == set(strangers)


def test_aligned_parts_that_do_not_overlap_are_no_strangers():
    rows = list(alignment("a", count=8, sites=800).items())
    parts = {n: t[:400] + "-" * 400 if n < "a5" else "-" * 400 + t[400:] for n, t in rows}
    assert len(pc.read_sequences(parts)) == 8


def diverse_proteins(prefix, count, sites):
    return family(prefix, count, sites, 0.35, AMINO_ACIDS)


@pytest.mark.parametrize("method", ["upgma", "me"])
def test_diverse_proteins_of_one_size_get_a_tree_with_a_branch_of_no_kinship(method):
    far = diverse_proteins("b", 3, 190)
    with pytest.warns(PhylocahWarning, match="No kinship .* 'b0', 'b1', 'b2' and the other"):
        rows = pc.read_sequences(diverse_proteins("a", 5, 200) | far)
    with pytest.warns(PhylocahWarning, match="replicates, some distances were undefined"):
        tree = pc.build_tree(rows, method=method, bootstrap=3, undefined="cap").tree
    nodes = np.flatnonzero(tree.without_kinship)
    sides = [{tree.names[leaf][0] for leaf in tree.leaves_under(node)} for node in nodes]
    assert set(tree.sizes[nodes]) in ({3}, {5}, {3, 5})
    assert all(len(side) == 1 for side in sides)
    assert np.isnan(tree.support[nodes]).all()
    assert not np.isnan(tree.support).all()


@pytest.mark.filterwarnings("ignore:No kinship", "ignore:.*unrelated to the")
def test_proteins_with_no_kinship_have_no_number_in_a_table():
    rows = diverse_proteins("a", 5, 200) | diverse_proteins("b", 1, 190)
    with pytest.raises(PhylocahError) as caught:
        pc.distances(rows, model="p")
    assert (caught.value.code, caught.value.fields["names"]) == ("align.strays", ["b0"])
    remedies = caught.value.remedies()
    assert [len(pc.distances(rows, model="p", **each.options)) for each in remedies] == [5, 6]


@pytest.mark.filterwarnings("ignore::phylocah.PhylocahWarning")
def test_a_protein_with_no_kinship_is_not_joined_to_other_genes(tmp_path):
    genes = [diverse_proteins("a", 5, 200) | diverse_proteins("b", 1, 190)]
    genes.append(dict.fromkeys(genes[0], AMINO_ACIDS * 3))
    files = [tmp_path / "one.fasta", tmp_path / "two.fasta"]
    for file, rows in zip(files, genes, strict=True):
        file.write_text("".join(f">{name}\n{text}\n" for name, text in rows.items()))
    with pytest.raises(PhylocahError) as caught:
        pc.build_tree(files, concatenate=True)
    assert caught.value.code == "align.strays"
    joined = pc.read_sequences(files, concatenate=True, undefined="drop")
    assert joined.present.tolist() == [260] * 5 + [60]


def test_diverse_proteins_of_other_sizes_are_other_genes():
    refusal("align.groups", diverse_proteins("a", 5, 200) | diverse_proteins("b", 3, 120))
    medley = {f"p{size}": diverse_proteins(str(size), 1, size) for size in range(90, 400, 20)}
    refusal("align.groups", {name: "".join(one.values()) for name, one in medley.items()})


@pytest.mark.filterwarnings("ignore:.*reverse strand")
def test_exercises_are_too_short_to_judge():
    assert len(pc.read_sequences(family("a", sites=40) | family("b", sites=35))) == 8


def test_a_chain_of_overlaps_is_one_group():
    text = family("a", 1, 2000)["a0"]
    tiles = [("-" * k + text[k : k + 400]).ljust(2000, "-") for k in range(0, 1601, 200)]
    assert len(find_groups(tiles, DNA).rows) == 1
    assert sorted(map(len, find_groups(tiles[:3] + tiles[4:], DNA).rows)) == [3, 5]


def test_a_medley_is_not_sorted_to_the_end():
    groups = find_groups(list(family("a", 300, change=1).values()), DNA)
    assert len(groups.unsorted) > 250
    assert len(groups.rows) + len(groups.unsorted) == 300


def test_clades_of_snps_are_not_unrelated(no_aligner):
    transition = str.maketrans("AGCT", "GATC")
    rows = family("a", change=0.02)
    far = {f"far {n}": text[:300].translate(transition) + text[300:] for n, text in rows.items()}
    assert differences(rows | far) == true_differences(rows | far)


def test_distant_real_families_are_related(shared, tmp_path):
    assert len(pc.read_sequences(shared / "protein/globins7.fasta")) == 7
    with tarfile.open(shared / "accuracy/swisstree.tar.gz") as archive:
        for member in archive:
            if member.name.endswith(tuple(f"ST0{k:02}/sequences.fa" for k in (7, 8, 9, 10))):
                (tmp_path / "family").write_bytes(archive.extractfile(member).read())
                assert len(pc.read_sequences(tmp_path / "family")) > 30
    assert (tmp_path / "family").exists()


def test_a_stray_dash_makes_no_alignment():
    rows = family("a", 5, change=0.02)
    rows["a4"] = rows["a4"][:200] + "-" + rows["a4"][201:]
    raw = {n: text[:-3] if n == "a2" else text[3:] for n, text in rows.items()}
    true = {n: text[:-3] + "---" if n == "a2" else "---" + text[3:] for n, text in rows.items()}
    assert differences(raw) == true_differences(true)


def test_padded_records_of_several_lengths_are_aligned():
    rows = family("a", 5, change=0.02)
    rows |= {"a1": "-" * 20 + rows["a1"][20:], "a2": rows["a2"][:-9] + "-" * 9}
    assert differences(rows | {"a2": rows["a2"][:-9]}) == true_differences(rows)


@pytest.mark.parametrize("from_end", [14, 20])
def test_an_indel_just_before_an_end(from_end):
    text = family("a", 1, 601)["a0"]
    rows = {"a": text[:600], "b": text[:600], "c": text[: 600 - from_end] + text[601 - from_end :]}
    assert set(differences(rows).values()) == {0}
    assert set(differences({n: text[::-1] for n, text in rows.items()}).values()) == {0}


def test_distant_proteins_cut_to_one_length(shared):
    globins = {
        one.id: str(one.seq) for one in SeqIO.parse(shared / "protein/globins7.fasta", "fasta")
    }
    rows = {name: globins[name][:141] for name in ("HBA_HUMAN", "MYG_PHYCA")}
    assert pc.read_sequences(rows).sites > 141


DAMAGE = {
    "shifted": lambda text: text[2:] + "--",
    "from the middle": lambda text: text[:150] + text[151:] + "-",
    "without its gaps": lambda text: text.replace("-", "").ljust(len(text), "-"),
    "reversed": reverse_complement,
}


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_a_row_of_a_true_alignment_is_named_or_left_out(no_aligner, damage):
    rows = alignment("a", count=8)
    damaged = rows | {"a3": damage(rows.pop("a3"))}
    with pytest.raises(PhylocahError, match=r"^'a3' is out of step.*undefined=.drop"):
        pc.distances(damaged)
    with pytest.warns(PhylocahWarning, match="left out for being out of step.*'a3'"):
        assert differences(damaged, undefined="drop") == true_differences(rows)


@pytest.mark.filterwarnings("ignore:.*reverse strand")
@pytest.mark.parametrize("damage", ["without its gaps", "reversed"])
def test_aligning_anew_mends_it(damage):
    rows = alignment("a", change=0.01)
    damaged = pc.read_sequences(rows | {"a3": DAMAGE[damage](rows["a3"])}, align="always")
    assert differences(damaged) == true_differences(rows)


@pytest.mark.parametrize("letters", ["ACGT", AMINO_ACIDS])
def test_a_few_among_thousands_of_distant_ones(letters):
    rows = alignment("a", count=2000, sites=300, change=0.2, letters=letters)
    rows["a0"] = "-" + rows["a0"][:-1]
    rows["a1234"] = rows["a1234"][5:105].ljust(300, "-")
    for order in (rows, dict(reversed(rows.items()))):
        with pytest.raises(PhylocahError, match=r"^'a0', 'a1234' are out of step"):
            pc.read_sequences(order)


@pytest.mark.parametrize(("change", "length"), [(0.002, 30), (0.04, 50)])
def test_a_short_shift_among_close_rows_is_named(change, length):
    rows = alignment("a", count=300, sites=1500, change=change)
    assert not list(find_misplaced_rows(pc.read_sequences(rows, align="never")))
    text = rows["a7"]
    rows["a7"] = text[:700] + text[701 : 701 + length] + "-" + text[701 + length :]
    with pytest.raises(PhylocahError, match=r"^'a7' is out of step"):
        pc.read_sequences(rows)


def test_rows_that_share_a_shift_are_all_named_however_distant():
    rows = alignment("a", count=12, sites=900, change=0.02)
    draw = random.Random(1)
    for name, change in (("a0", 0), ("a2", 0.1), ("a4", 0.45)):
        start = "".join(draw.choice("ACGT") if draw.random() < change else x for x in rows[name])
        rows[name] = start[:780] + rows[name][781:] + "-"
    assert refusal("align.out-of-step", rows).fields["names"] == ["a0", "a2", "a4"]


def test_raw_sequences_too_many_to_align_can_do_without_the_odd_one(monkeypatch):
    monkeypatch.setattr(reader, "_LETTERS_HELD", 1000)
    monkeypatch.setattr(raw, "MAX_GENOME", 10)
    rows = family("a", 9)
    damaged = rows | {"a8": reverse_complement(rows.pop("a8"))}
    with pytest.raises(PhylocahError, match=r"'a8' is out of step.*drop.*another program"):
        pc.distances(damaged)
    with pytest.warns(PhylocahWarning, match="left out"):
        assert differences(damaged, undefined="drop") == true_differences(rows)


def test_two_alignments_of_one_width_are_not_thinned_out(written):
    rows = list(alignment("a", count=8).items())
    files = written("a", dict(rows[:4])), written("b", {n: t[4:] + "----" for n, t in rows[4:]})
    with pytest.raises(PhylocahError, match=r"out of step.*align=.always"):
        pc.distances(list(files), undefined="drop")


@pytest.mark.parametrize("damage", ["shifted", "reversed"])
@pytest.mark.filterwarnings("ignore::phylocah.PhylocahWarning")
def test_queries_are_put_in_step_with_the_collection(damage):
    rows = family("a", 7)
    collection = {name: rows[name] for name in ("a0", "a1")}
    queries = {name: DAMAGE[damage](rows[name]) for name in ("a2", "a3", "a4", "a5")}
    true = true_differences(rows)
    right = {(one, query): true[one, query] for one in collection for query in queries}
    assert differences(queries, against=collection) == right
    assert differences(pc.read_sequences(queries, align="never"), against=collection) == right


@pytest.mark.filterwarnings("ignore:.*dense run of differences")
def test_real_alignments_are_in_step(shared):
    for path in [*(shared / "aligned").iterdir(), *(shared / "large").glob("greengenes*")]:
        assert not list(find_misplaced_rows(pc.read_sequences(path, align="never"))), path.name


@pytest.mark.parametrize("letters", ["ACGT", AMINO_ACIDS])
@pytest.mark.parametrize("prefix", "abc")
def test_runs_of_unknown_letters_do_not_mislead_the_aligner(prefix, letters):
    rows = family(prefix, 3, 1200, 0.002, letters)
    unknown = "N" if letters == "ACGT" else "X"
    for k, (name, start) in enumerate(zip(rows, (250, 450, 800), strict=True)):
        rows[name] = "-" * k + rows[name][k:start] + unknown * 320 + rows[name][start + 320 :]
    raw = {name: text.strip("-") for name, text in rows.items()}
    assert differences(raw) == true_differences(rows)


@pytest.mark.filterwarnings("ignore:1 sample lacks more than 50%")
def test_a_run_of_the_wrong_length_keeps_its_letters(tmp_path):
    text = family("a", 1, 1200)["a0"]
    rows = {"a": text, "b": text[:300] + "n" * 100 + text[700:], "c": text[800:]}
    sequences = pc.read_sequences(rows, save_alignment=tmp_path / "saved")
    assert set(differences(sequences).values()) == {0}
    saved = [part.split("\n", 1) for part in (tmp_path / "saved").read_text().split(">")[1:]]
    assert {name: row.replace("\n", "").replace("-", "") for name, row in saved} == rows


@pytest.mark.parametrize("prefix", "abcd")
def test_fragments_that_do_not_overlap_share_no_site(prefix):
    rows = family(prefix, 4, 1500, 0.02)
    first, second, five, three = rows.values()
    sequences = pc.read_sequences({"x": first, "y": second, "5": five[:650], "3": three[800:]})
    with pytest.raises(PhylocahError, match="no site in common"):
        pc.distances(sequences)


@pytest.mark.parametrize("align", ["auto", "always", "never"])
@pytest.mark.parametrize(("count", "sites"), [(2, 200), (6, 200), (6, 20)])
def test_snps_of_separate_runs_must_be_rebuilt(no_aligner, align, count, sites):
    with pytest.raises(PhylocahError, match=r"rebuild the alignment.* all the samples") as caught:
        pc.read_sequences(snps("a", 6, sites) | snps("b", count, sites + 7), align=align)
    assert not ways_on(caught.value)


def test_snps_against_those_of_another_run():
    with pytest.raises(PhylocahError, match="rebuild the alignment"):
        pc.list_pairs(snps("a", 6, 200), against=snps("b", 6, 230))


@pytest.mark.filterwarnings("ignore:.*left out")
@pytest.mark.parametrize("sites", [390, 400])
def test_the_saved_alignment_has_the_headers_of_those_kept(written, tmp_path, sites):
    rows = family("odd", 1, sites) | family("a")
    path = written("in", {f"{name} Aus bus": text for name, text in rows.items()})
    pc.read(path, undefined="drop", save_alignment=tmp_path / "saved")
    saved = {one.description: str(one.seq) for one in SeqIO.parse(tmp_path / "saved", "fasta")}
    assert saved == {f"{name} Aus bus": text for name, text in family("a").items()}


@pytest.mark.filterwarnings("ignore:.*dense run of differences")
def test_a_short_shift_is_found_in_long_genomes_and_scattered_snps_are_none():
    rng = np.random.default_rng(5)
    genome = rng.choice(list("ACGT"), 600_000)
    relative, shifted = genome.copy(), genome.copy()
    relative[::500] = "A"
    shifted[300_000:300_200] = genome[300_003:300_203]
    records = {"a": "".join(genome), "b": "".join(relative)}
    assert find_shifted_pair(pc.read_sequences(records, align="never")) is None
    records["c"] = "".join(shifted)
    assert "c" in find_shifted_pair(pc.read_sequences(records, align="never"))
