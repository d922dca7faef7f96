"""Raw genomes on one reference, against simulations whose true alignment is known."""

import gzip
import io
import lzma
import shutil
import subprocess
from itertools import combinations

import numpy as np
import pytest
from Bio import SeqIO
from Bio.Seq import reverse_complement

import phylocah as pc
from phylocah.errors import PhylocahError, PhylocahWarning
from phylocah.io.sequences import reader
from phylocah.seq import store
from phylocah.seq.align import multiple, raw, together
from phylocah.seq.align.reference import alignment

pytestmark = pytest.mark.filterwarnings("ignore::phylocah.PhylocahWarning")


def dna(length, seed=0):
    return "".join(np.random.default_rng(seed).choice(list("ACGT"), length))


def changed(text, *sites):
    letters = list(text)
    for site in sites:
        letters[site] = {"A": "C", "C": "G", "G": "T", "T": "A"}.get(letters[site], letters[site])
    return "".join(letters)


def outbreak(seed, count=10, sites=4000):
    """Return true rows, with inherited SNPs and indels, runs of N and ragged ends.

    No SNP is beside an indel, where the letters alone cannot tell which happened.
    """
    random = np.random.default_rng(seed)
    places = iter(random.permutation(np.arange(100, sites - 100, 40)))
    root = list(dna(sites, seed))
    inserted = [next(places) for _ in range(count)]
    full = "".join(root)
    for place in inserted:
        root[place : place + 9] = "-" * 9
    rows = ["".join(root)]
    for place in inserted[1:]:
        row = changed(rows[random.integers(len(rows))], *(next(places) for _ in range(4)))
        start, length = next(places), random.integers(1, 12)
        row = row[:place] + full[place : place + 9] + row[place + 9 :]
        rows.append(row[:start] + "-" * length + row[start + length :])
    finished = {}
    for number, row in enumerate(rows):
        start, length = next(places) + 20, 40 * random.integers(4)
        row = row[:start] + "N" * len(row[start : start + length]) + row[start + length :]
        left, right = random.integers(60, size=2)
        finished[f"g{number}"] = ("-" * left + row[left : sites - right]).ljust(sites, "-")
    return finished


def bare(rows):
    return {name: row.replace("-", "") for name, row in rows.items()}


def true_snps(rows):
    def count(one, other):
        return sum(a != b and a in "ACGT" and b in "ACGT" for a, b in zip(one, other, strict=True))

    return {
        (a, b): count(rows[a].upper(), rows[b].upper()) for a, b in combinations(sorted(rows), 2)
    }


def snps(data, **options):
    matrix = pc.distances(data, model="snp", **options)
    values, names = np.asarray(matrix), list(matrix.names)
    return {
        (a, b): values[names.index(a), names.index(b)] for a, b in combinations(sorted(names), 2)
    }


def fasta(file):
    return {record.id: str(record.seq) for record in SeqIO.parse(file, "fasta")}


@pytest.fixture
def write(tmp_path):
    def written(name, content):
        if isinstance(content, dict):
            content = "".join(f">{header}\n{text}\n" for header, text in content.items())
        (tmp_path / name).write_text(content, encoding="utf-8")
        return tmp_path / name

    return written


@pytest.fixture
def too_big_for_mafft(monkeypatch):
    monkeypatch.setattr(reader, "_LETTERS_HELD", 9000)
    for module in (raw, together):
        monkeypatch.setattr(module, "MAX_LETTERS", 9000)
    monkeypatch.setattr(store, "_BYTES_IN_MEMORY", 9000)


@pytest.mark.parametrize("seed", range(6))
def test_the_snps_are_the_true_ones(seed):
    rows = outbreak(seed)
    sequences = pc.read_sequences(bare(rows))
    assert sequences.history.reference in rows
    assert snps(sequences) == true_snps(rows)


def test_strands_origins_and_long_deletions_change_no_count():
    rows = outbreak(7)
    rows["g4"] = rows["g4"][:1020] + "-" * 1600 + rows["g4"][2620:]
    given = bare(rows)
    given["g1"] = reverse_complement(given["g1"])
    given["g2"] = given["g2"][1500:] + given["g2"][:1500]
    given["g3"] = reverse_complement(given["g3"][200:] + given["g3"][:200]).lower()
    with pytest.warns(PhylocahWarning) as notes:
        assert snps(given) == true_snps(rows)
    said = "\n".join(str(note.message) for note in notes)
    assert "reverse strand: 'g1', 'g3'" in said
    assert "were rotated: 'g2', 'g3'" in said


def test_circles_too_different_for_a_reference_reach_mafft_opened_at_one_place():
    root = dna(2600)
    rows = {"a": root, "b": changed(root, 5), "c": changed(root, *range(10, 2590, 8))}
    rows["d"] = changed(root, *(site for site in range(2600) if site % 50 in range(20, 41, 3)))
    sequences = pc.read_sequences(rows | {"d": rows["d"][1000:] + rows["d"][:1000]})
    assert "MAFFT" in sequences.history.prepared[0].sentence
    assert snps(sequences) == true_snps(rows)


@pytest.mark.parametrize("room", [0.25, 0])
def test_snps_count_in_what_the_reference_lacks(room, monkeypatch):
    monkeypatch.setattr(alignment, "_INSERTED_SHARE", room)
    root = dna(3300)
    rows = {f"s{k}": changed(root, 50 * k + 50)[:1000] + "-" * 300 + root[1300:] for k in range(5)}
    rows |= {"x": root, "y": changed(root[:1100] + "---" + root[1103:], 1050, 1200)}
    assert snps(bare(rows)) == true_snps(rows)


def test_neither_order_nor_threads_nor_size_changes_the_result(request):
    rows = bare(outbreak(8))
    first = pc.read_sequences(rows)
    request.getfixturevalue("too_big_for_mafft")
    second = pc.read_sequences(dict(reversed(rows.items())))
    assert second.description == first.description
    assert list(second.texts())[::-1] == list(first.texts())
    assert snps(rows, threads=1) == snps(rows, threads=3)


def test_the_reference_is_complete_and_typical():
    root = dna(3000)
    rows = {
        "a_holes": root[:500] + "N" * 400 + root[900:],
        "b_short": root[:2600],
        "c_odd": changed(root, *range(50, 3000, 60)),
        "d_twice": root + root[::-1],
        "e_right": changed(root, 77),
    }
    assert pc.read_sequences(rows).history.reference == "e_right"


@pytest.mark.parametrize("damage", [lambda text: text[:-30], reverse_complement])
def test_a_long_stream_may_prove_raw_at_its_last_record(too_big_for_mafft, damage, tmp_path):
    rows = {f"s{k}": changed(dna(3000), 100 * k + 100, 100 * k + 150) for k in range(8)}
    given = rows | {"s7": damage(rows["s7"])}
    assert snps(given) == true_snps(rows)
    pc.read_sequences(given, save_alignment=tmp_path / "saved")
    assert true_snps(fasta(tmp_path / "saved")) == true_snps(rows)


def test_the_saved_alignment_has_every_letter_and_the_same_distances(tmp_path):
    given = bare(outbreak(9))
    given["g1"] = "ttagggRY" + given["g1"].lower() + "nnnn"
    given["failed"] = "N" * 4100
    sequences = pc.read_sequences(given, save_alignment=tmp_path / "saved")
    saved = fasta(tmp_path / "saved")
    assert bare(saved) == given
    assert snps(sequences, undefined="drop") == snps(saved, undefined="drop")


@pytest.mark.parametrize("change", [100, 6])
def test_a_given_reference_fixes_the_columns(change, tmp_path):
    root = dna(900)
    other = changed(
        root, *range(20, 280, change), *range(320, 580, change), *range(620, 880, change)
    )
    rows = {"a": reverse_complement(other[:300] + "GGGGGGG" + other[300:])}
    rows["b"] = reverse_complement(root[30:])
    found = pc.read_sequences(rows, reference={"ref": root}, save_alignment=tmp_path / "saved")
    assert fasta(tmp_path / "saved") == {"a": other, "b": "-" * 30 + root[30:]}
    assert found.description == "2 DNA sequences aligned to 'ref', 900 sites"
    assert ("MAFFT" in found.history.prepared[0].sentence) == (change == 6)


def test_a_wrong_reference_is_refused():
    rows = {"a": dna(600), "b": changed(dna(600), 9), "c": dna(600)[5:]}
    for reference, message in [
        ({"x": dna(600, 1)}, "The reference 'x' is no more like"),
        (rows, "takes one sequence"),
        ({"x": "NNNN"}, "no known letter"),
    ]:
        with pytest.raises(PhylocahError, match=message):
            pc.read_sequences(rows, reference=reference)


def test_a_wrong_reference_is_refused_before_all_are_aligned(monkeypatch):
    sizes, align = [], multiple.align_texts
    monkeypatch.setattr(multiple, "align_texts", lambda *a: sizes.append(len(a[0])) or align(*a))
    rows = {f"s{k}": changed(dna(600), 30 * k)[k:] for k in range(8)}
    with pytest.raises(PhylocahError, match="The reference 'x' is no more like"):
        pc.read_sequences(rows, reference={"x": dna(600, 1)})
    assert sizes == []
    distant = changed(dna(600), *np.random.default_rng(1).choice(600, 150, replace=False))
    assert pc.read_sequences(rows, reference={"x": distant}).sites == 600


@pytest.mark.parametrize("strand", [str, reverse_complement])
def test_small_circles_keep_all_their_sites(strand):
    root = dna(1200)
    rows = {"a": root, "b": changed(root, 50, 700), "c": changed(root, 300, 1100)}
    given = rows | {"c": strand(rows["c"][500:] + rows["c"][:500])}
    assert snps(given) == true_snps(rows)


@pytest.mark.parametrize("length", [3000, 2900])
def test_an_excluded_record_cannot_stop_a_large_job(too_big_for_mafft, length):
    rows = {f"s{k}": changed(dna(3000), 100 * k + 100) for k in range(6)}
    given = rows | {"z": dna(length, 1)}
    with pytest.raises(PhylocahError, match="'z'"):
        snps(given)
    assert snps(given, exclude="z") == true_snps(rows)


def test_contigs_on_a_reference_are_not_taken_for_samples(phylocah, write):
    root = dna(6000)
    reference = "--reference", write("r", {"ref": root})
    cuts = 2000, 2500
    contigs = [write(f"s{k}", {f"a{k}": root[:k], f"b{k}": root[k - 50 :]}) for k in cuts]
    assert "is one sample, use --per-file" in phylocah("tree", *contigs, *reference).err
    assert phylocah("tree", *contigs, "--per-file").code == 0
    batches = [write(f"w{k}", {f"a{k}": root[:-k], f"b{k}": root[9:]}) for k in cuts]
    assert phylocah("tree", *batches, *reference).code == 0


@pytest.mark.parametrize("between", [[], ["--against"]])
def test_snps_of_two_runs_are_refused_though_they_are_as_many(between, phylocah, write):
    def run(seed):
        root = dna(80, seed)
        return [(f"r{seed}s{k}", changed(root, *range(k, 80, 4))) for k in range(4)]

    first, second = write("a", dict(run(1))), write("b", dict(run(2)))
    assert "rebuild the alignment of SNPs" in phylocah("dist", first, *between, second).err
    later = write("c", {f"{name}b": text for name, text in run(1)})
    assert phylocah("dist", first, *between, later, "--model", "snp").code == 0


def test_raw_queries_may_be_in_the_collection_too(phylocah, write):
    file = write("q", {"a": dna(600), "b": changed(dna(600), 50)[5:]})
    result = phylocah("dist", file, "--against", file, "--model", "snp")
    assert "a\tb (against)\t1\t" in result.out


def test_an_excluded_query_cannot_stop_the_aligner(phylocah, write):
    root = dna(600)
    queries = write("q", {"junk": dna(500, 1), "q": root[5:]})
    collection = write("c", {"c1": changed(root, 50), "c2": changed(root, 60, 70)})
    result = phylocah("dist", queries, "--against", collection, "--model=snp", "--exclude=junk")
    pairs = [line.split("\t")[:3] for line in result.out.splitlines()[1:]]
    assert pairs == [["q", "c1", "1"], ["q", "c2", "2"]]


def test_genes_too_many_for_mafft_go_on_a_reference(monkeypatch):
    monkeypatch.setattr(multiple, "MAX_SEQUENCES", 3)
    rows = {f"s{k}": "-" * k + changed(dna(400), 30 * k + 30)[k:] for k in range(5)}
    assert snps(bare(rows)) == true_snps(rows)


def test_a_genome_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(raw, "MAX_GENOME", 3000)
    with pytest.raises(PhylocahError, match=r"'g0' has 3,\d+ letters.*model=.mash"):
        pc.read_sequences(bare(outbreak(1)))


@pytest.mark.parametrize("length", [1200, 4000])
def test_raw_queries_meet_an_aligned_collection(length, phylocah, write):
    rows = {name: row[:length] for name, row in outbreak(12, count=6).items()}
    queries = bare({"g4": rows["g4"], "g5": rows["g5"]})
    queries["g5"] = reverse_complement(queries["g5"])
    files = write("q", queries), "--against", write("c", rows)
    lines = phylocah("dist", *files, "--model", "snp").out.splitlines()[1:]
    found = {(a, b.split()[0]): int(count) for a, b, count, *_ in (x.split("\t") for x in lines)}
    true = true_snps(rows)
    assert found == {(a, b): true.get(tuple(sorted((a, b))), 0) for a in queries for b in rows}


def test_a_choice_among_queries_leaves_the_collection_whole(phylocah, write):
    root = dna(3000)
    queries = write("q", {"q1": root[5:], "q2": root[9:]})
    collection = write("c", {"c1": changed(root, 50), "c2": changed(root, 60, 70)})
    result = phylocah("dist", queries, "--against", collection, "--model", "snp", "--only", "q2")
    pairs = [line.split("\t")[:3] for line in result.out.splitlines()[1:]]
    assert pairs == [["q2", "c1", "1"], ["q2", "c2", "2"]]


def test_the_command_names_the_reference_and_masks_along_it(phylocah, write):
    root = dna(3000)
    rows = {"a": root[40:], "b": changed(root, 9, 10, 499, 500, 509, 510, 2989, 2990)}
    rows["b"] = rows["b"][:200] + "TTTTT" + rows["b"][200:]
    rows["c"] = root
    options = "--reference", write("r", {"NC_1.2 a virus": root}), "--trim-ends", 10
    mask = write("m.bed", "NC_1.2\t500\t510\n")
    result = phylocah("dist", write("in", rows), *options, "--mask", mask, "--model", "snp")
    assert result.out.splitlines()[2].split("\t") == ["b", "3", "0", "4"]
    assert "3 DNA sequences aligned to 'NC_1.2', 2,970 sites" in result.err


ALIGNED = {"ref": "AC--GTACGT", "x": "ACTTGTACGA", "y": "TCTAGTCCGT"}


@pytest.mark.parametrize(
    ("bed", "left"),
    [
        ("columns\t0\t1\ncolumns\t3\t5\n", "CTTACGA"),
        ("Chrom\tChromStart\tChromEnd\tComment\nstrain 2\t0\t1\t5 prime\n", "CTTGTACGA"),
        ("# sites\ntrack name=a\n\ncolumns 0 2 start to end\r\n", "TTGTACGA"),
        ("Sites to mask (v2)\nchrom\tfrom\tto\ncolumns\t0\t2\n", "TTGTACGA"),
        ("name;start;end\ncolumns;9;10\n;;\n", "ACTTGTACG"),
        ("ref\t1\t3\nref\t7\t8\n", "ATACG"),
        ("ref.1\t4\t5\n", "ACTTGTCGA"),
    ],
)
def test_a_mask_counts_along_the_record_it_names_or_else_by_columns(bed, left, write):
    masked = pc.read_sequences(ALIGNED, mask=write("m.bed", bed), align="never")
    assert list(masked.texts())[1] == left


@pytest.mark.parametrize(
    ("bed", "message"),
    [
        ("a\t5\t5\n", "holds no site"),
        ("a\t5\n", "line 1.*is not BED"),
        ("a\t-1\t4\n", "is not BED"),
        ("a\t1\t2\nb\t1\t2\n", "several sequences"),
        ("a\t5\t11\n", "masks site 11, but the alignment has 10"),
        ("a\t0\t10\n", "leaves no site"),
        ("a\t1\t2\na\tx\ty\n", "line 2.*is not BED"),
        ("##fileformat=VCFv4.3\na\t5\t.\tA\t.\n", "takes BED.*POS - 1"),
        ("a:2-4\na\t5\t6\n", "line 1.*is not BED"),
    ],
)
def test_a_faulty_mask_is_refused(bed, message, write):
    with pytest.raises(PhylocahError, match=message):
        pc.read_sequences(ALIGNED, mask=write("m.bed", bed))


@pytest.mark.parametrize("length", [600, 3000])
def test_a_mask_on_raw_sequences_needs_one_to_count_along(length, write):
    root = dna(length)
    rows = {"a": root[25:], "b": changed(root, 125, 126), "c": root[:-9]}
    assert snps(pc.read_sequences(rows, mask=write("m.bed", "a\t100\t101\n")))["a", "b"] == 1
    with pytest.raises(PhylocahError, match=r"along 'z', which is not one of.*`reference`"):
        pc.read_sequences(rows, mask=write("m.bed", "z\t100\t101\n"))
    with pytest.raises(PhylocahError, match=r"counts columns, but .* not aligned.*`reference`"):
        pc.read_sequences(rows, mask=write("m.bed", "columns\t100\t101\n"))


def test_a_mask_is_not_counted_across_columns_that_its_sequence_may_lack(write):
    root = dna(3000)
    rows = {"a": root[:500] + "-" * 6 + root[500:], "c": root[:500] + "GGTTCC" + root[500:]}
    rows["b"] = changed(rows["a"], 1006)
    mask = write("m.bed", "genome\t1000\t1001\n")
    with pytest.raises(PhylocahError, match=r"hold insertions.*`reference`.*'columns'"):
        pc.read_sequences(rows, mask=mask)
    assert snps(pc.read_sequences(rows, mask=mask, reference={"genome": root}))["a", "b"] == 0
    assert snps(pc.read_sequences(rows, mask=mask, align="never"))["a", "b"] == 1
    assert pc.read_sequences(rows, mask=write("m.bed", "columns\t10\t11\n")).sites == 3005


@pytest.mark.parametrize("length", [600, 3000])
@pytest.mark.parametrize("own_row", [None, "cut", "blanked"])
def test_a_mask_is_not_counted_from_a_start_that_was_cut(length, own_row, write):
    root = dna(length)
    rows = {"a": root[40:], "b": changed(root, 300, 340, 341)[40:], "c": root[40:]}
    if own_row:
        rows["genome"] = root[40:] if own_row == "cut" else "-" * 20 + root[60:]
    mask = write("m.bed", "genome\t300\t302\n")
    with pytest.raises(PhylocahError, match=r"(lack its start|lost its first sites).*`reference`"):
        pc.read_sequences(rows, mask=mask)
    assert snps(pc.read_sequences(rows, mask=mask, reference={"genome": root}))["a", "b"] == 2


def test_a_mask_goes_on_where_it_is_seen_to_fit(write):
    root = dna(600)
    rows = {"a": "-" * 30 + root[30:], "b": "N" * 9 + changed(root, 300, 340, 341)[9:]}
    to_the_end = write("end.bed", "genome\t300\t302\ngenome\t590\t600\n")
    assert snps(pc.read_sequences(rows, mask=to_the_end))["a", "b"] == 2
    inner = write("m.bed", "genome\t300\t302\n")
    whole = rows | {"genome": root}
    assert snps(pc.read_sequences(whole, mask=inner, align="never"))["a", "b"] == 2
    # Starting before the others proves nothing: amplicon genomes begin with N.
    with pytest.raises(PhylocahError, match="lost its first sites"):
        pc.read_sequences({name: text[5:] for name, text in whole.items()}, mask=inner)


def test_ends_are_trimmed_from_the_reference_and_not_from_an_overhang():
    root = dna(3000)
    rows = {"a": root, "b": changed(root, 19, 20), "c": root, "d": dna(100, 5) + root}
    assert snps(pc.read_sequences(rows, trim_ends=20))["a", "b"] == 1
    assert list(pc.read_sequences(ALIGNED, trim_ends=2).texts())[1] == "TTGTAC"
    with pytest.raises(PhylocahError, match="leaves none of the 10 sites"):
        pc.read_sequences(ALIGNED, trim_ends=5)


def test_sars_cov_2_has_the_snps_of_nextstrains_alignment(shared):
    with lzma.open(shared / "aligned/sars_cov_2_europe_aligned.fasta.xz", "rt") as file:
        aligned = fasta(file)
    with lzma.open(shared / "genomes/sarscov2_418.fasta.xz", "rt") as file:
        given = {name: text for name, text in fasta(file).items() if name in aligned}
    with gzip.open(shared / "genomes/sarscov2.reference.fasta.gz", "rt") as file:
        assert snps(pc.read_sequences(given, reference=file)) == snps(aligned)
    assert snps(given) == snps(aligned)


@pytest.mark.skipif(not shutil.which("mafft"), reason="MAFFT is not installed")
def test_zika_has_maffts_snps(shared, write):
    given = dict(list(fasta(shared / "unaligned/zika_34.fasta").items())[:9])
    del given["KX702400"]  # its first 24 letters are unrelated, and MAFFT compares them
    output = subprocess.check_output(["mafft", "--auto", "--quiet", write("in", given)], text=True)
    assert snps(given) == snps(fasta(io.StringIO(output)))


def test_codes_of_ambiguity_are_kept_on_a_reference():
    root = dna(3000)
    coded = root[:700] + "R" + root[701:]
    rows = {"a": root, "b": changed(root, 50), "c": reverse_complement(coded[10:])}
    sequences = pc.read_sequences(rows, reference={"reference": root})
    assert sequences.ambiguities.tolist() == [[2, 700, ord("R")]]


def test_starts_that_the_reference_lacks_are_compared():
    root, own = dna(3000), dna(12, 1)
    rows = {f"r{k}": own + changed(root[20:], 500 + 50 * k) for k in range(5)}
    rows |= {"a": changed(root, 8), "b": root[3:]}
    assert snps(rows)["a", "b"] == 1


def test_an_empty_record_has_no_letters_in_its_account():
    sequences = pc.read_sequences({"a": dna(300), "none": "", "b": changed(dna(300), 7)})
    assert [row.given for row in pc.list_samples(sequences)] == [300, 0, 300]
