import gzip
import io
import shutil
import subprocess
import tarfile

import numpy as np
import pytest
from Bio import Align, AlignIO

import phylocah as pc
from phylocah.seq.alphabets import DNA
from phylocah.seq.sketches import minhash


def genome(length, seed, gc=0.5):
    shares = [(1 - gc) / 2, gc / 2, gc / 2, (1 - gc) / 2]
    return "".join(np.random.default_rng(seed).choice(list("ACGT"), length, p=shares))


def mutated(text, rate, seed):
    random, digits = np.random.default_rng(seed), np.array(["ACGT".index(c) for c in text])
    digits += (random.random(len(text)) < rate) * random.integers(1, 4, len(text))
    return "".join("ACGT"[digit % 4] for digit in digits)


def turned(text):
    return text[::-1].translate(str.maketrans("ACGT", "TGCA"))


def fasta(contigs):
    return "".join(f">contig_{number}\n{text}\n" for number, text in enumerate(contigs, 1))


def folder_of(place, genomes):
    place.mkdir(exist_ok=True)
    for name, contigs in genomes.items():
        (place / f"{name}.fa").write_text(fasta(contigs))
    return place


def sketched(genomes, **options):
    text = "".join(f">{name}\n{letters}\n" for name, letters in genomes.items())
    return pc.read(io.StringIO(text), kind="genomes", **options)


def square(data, **options):
    matrix = pc.distances(data, **options)
    every = np.arange(len(matrix))
    return matrix.block(every, every)


BASE = genome(20_000, 0)
RATES = 0.002, 0.02, 0.1
FAMILY = {"base": BASE} | {f"at{rate}": mutated(BASE, rate, 1) for rate in RATES}


def test_the_distance_is_that_of_the_exact_jaccard_index():
    def words(text):
        return {min(word := text[i : i + 13], turned(word)) for i in range(len(text) - 12)}

    sets = [words(text) for text in FAMILY.values()]
    jaccard = np.array([len(sets[0] & other) / len(sets[0] | other) for other in sets])
    found = square(sketched(FAMILY, kmer_size=13, sketch_size=1_000_000))[0]
    assert found == pytest.approx(-np.log(2 * jaccard / (1 + jaccard)) / 13, rel=0.01)


def test_distances_track_the_divergence():
    assert square(FAMILY, model="mash")[0, 1:] == pytest.approx(RATES, rel=0.2)


@pytest.mark.skipif(not shutil.which("mash"), reason="Mash is not installed")
def test_distances_track_mash(tmp_path):
    files = sorted(folder_of(tmp_path, {n: [text] for n, text in FAMILY.items()}).iterdir())
    said = subprocess.check_output(["mash", "triangle", "-k", "15", "-s", "10000", *files])
    theirs = [float(cell) for cell in said.splitlines()[-1].split(b"\t")[1:]]
    ours = square(pc.read(*files, per_file=True, kmer_size=15, sketch_size=10_000))[-1, :-1]
    assert ours == pytest.approx(theirs, rel=0.1)


def test_plain_and_compiled_agree_however_a_contig_is_cut(monkeypatch):
    codes = np.frombuffer((BASE[:900] + "N" + BASE[900:2000]).encode().translate(DNA.codes), "u1")
    minhash._add.sized(np.inf)
    compiled = minhash.sketch_of([codes], 31, 500)
    monkeypatch.setattr(minhash._add, "sized", lambda _: minhash._add.source)
    monkeypatch.setattr(minhash, "_LETTERS_PER_CALL", 64)
    plain = minhash.sketch_of([codes], 31, 500)
    assert np.array_equal(plain.bins, compiled.bins)
    gc = sum(map(BASE[:2000].count, "GC")) / 2000
    assert plain[1:] == compiled[1:] == (2000, gc, 2000 - 2 * 30)


def test_strand_case_gaps_compression_and_order_of_contigs_change_nothing(tmp_path):
    first, second = BASE[:7000], BASE[7000:]
    folder_of(tmp_path, {"a": [first, second], "b": [turned(second).lower(), "", first]})
    gapped = first[:50] + "---" + first[50:] + "NNNN" + second
    (tmp_path / "c.1.fna.gz").write_bytes(gzip.compress(fasta([gapped]).encode()))
    genomes = pc.read(tmp_path)
    assert genomes.names == ("a", "b", "c.1")
    assert genomes.twins.tolist() == [0, 0, 0]


def test_sizes_follow_the_largest_genome_whatever_the_order():
    genomes = {"small": BASE[:300], "large": genome(40_000, 3)}
    with pytest.warns(pc.PhylocahWarning, match="distances of 1 genome .* 'small'"):
        one, other = sketched(genomes), sketched(dict(reversed(genomes.items())))
    # 2 × 40,000 / 4^13 is over 1 in 1,000, and 2 × 40,000 / 4^15 is under.
    assert (one.kmer_size, one.sites) == (15, 16384)
    assert np.array_equal(one.codes, other.codes[::-1])


@pytest.mark.parametrize("gc", [0.5, 0.15])
@pytest.mark.parametrize("k", [None, 15])
def test_unrelated_genomes_have_no_distance(gc, k):
    genomes = sketched({"a": genome(20_000, 1, gc), "b": genome(20_000, 2, gc)}, kmer_size=k)
    with pytest.raises(pc.PhylocahError, match="1 distance is undefined"):
        pc.distances(genomes)


def test_genomes_too_close_for_the_sketch_are_named():
    near = BASE[:100] + turned(BASE[100]) + BASE[101:]
    genomes = {"a": BASE, "b": near, "c": FAMILY["at0.02"]}
    with pytest.warns(pc.PhylocahWarning, match="At least 2 genomes are too close.*: 'a', 'b'"):
        sketched(genomes, sketch_size=200)
    assert square(sketched(genomes))[0, 1] == pytest.approx(1 / 20_000, rel=0.7)


def test_unknown_bases_do_not_pass_for_differences_unasked(phylocah, tmp_path):
    masked = BASE[:500] + "N" * 900 + BASE[1400:]
    folder_of(tmp_path / "in", {"a": [BASE], "b": [mutated(BASE, 0.0005, 1)], "c": [masked]})
    assert "some of them lack ('c') outweigh" in phylocah("dist", "in").err
    for option in (["--per-file"], ["--model", "mash"]):
        result = phylocah("dist", "in", *option)
        assert result.code == 0
        assert "lengthens the distances of 1 genome" in result.err


def test_a_folder_of_one_gene_is_better_aligned(phylocah, tmp_path):
    for name, text in {"a": BASE[:600], "b": turned(BASE[0]) + BASE[1:600]}.items():
        (tmp_path / f"{name}.fa").write_text(f">{name}\n{text}\n")
    assert "Use --input-kind sequences" in phylocah("dist", ".").err
    assert "a\t0\t1\n" in phylocah("dist", ".", "--input-kind", "sequences", "--model", "snp").out


def test_the_bootstrap_draws_hashes():
    far = mutated(BASE, 0.05, 5)
    genomes = {"a": BASE, "b": mutated(BASE, 0.01, 6), "c": far, "d": mutated(far, 0.01, 7)}
    tree = pc.build_tree(sketched(genomes, sketch_size=500), method="nj", bootstrap=5)
    assert np.nanmin(tree.support) == 100
    assert len({pc.to_newick(replicate) for replicate in tree.replicates}) == 5


def test_against_sketches_both_sides_alike(phylocah, tmp_path):
    folder_of(tmp_path / "known", {"long": [BASE, genome(15_000, 4)]})
    folder_of(tmp_path / "new", {"query": [BASE]})
    result = phylocah("dist", "new", "--against", "known")
    name, other, distance, *_ = result.out.splitlines()[1].split("\t")
    assert (name, other) == ("query", "long")
    assert float(distance) == pytest.approx(-np.log(2 * 20 / 55) / 13, rel=0.1)


def test_a_folder_for_each_sample(tmp_path):
    for name in ("s10", "s2"):
        folder_of(tmp_path / name, {"contigs": [BASE]})
        (tmp_path / name / "log.txt").write_text("all went well\n")
    with pytest.warns(pc.PhylocahWarning, match="2 items were passed over"):
        assert pc.read(tmp_path).names == ("s2", "s10")


@pytest.mark.parametrize(
    ("second", "options", "message"),
    [
        (["MKVLEEFPQRSTLLIEE" * 9], [], "in/b.fa: 'contig_1' is a protein"),
        ([BASE[:99] + "%" + BASE], [], "in/b.fa: 'contig_1' has '%' at site 100"),
        (["ACGTNNNNACGT" * 9], [], "in/b.fa: The genome 'b' has no 13 plain bases in a row"),
        ([BASE], ["--kmer-size", 32], "goes from 7 to 31"),
        ([BASE], ["--kmer-size", 8], "Use --kmer-size 13"),
        ([BASE], ["--sketch-size", 5], "goes from 100 to 1,000,000"),
        ([BASE], ["--model", "snp"], "--input-kind sequences"),
        ([BASE], ["--save-alignment", "x.fa"], "one sample, use --input-kind sequences"),
        ([BASE], ["--trim-ends", 5], "one genome, leave out --trim-ends"),
        ([genome(900, 8)] * 2, [], "--concatenate if each file holds one gene"),
    ],
)
def test_refusals(phylocah, tmp_path, second, options, message):
    folder_of(tmp_path / "in", {"a": [BASE[:9000], BASE[9000:]], "b": second})
    result = phylocah("tree", "in", *options)
    assert result.code == 1
    assert message in result.err


@pytest.mark.parametrize("names", ["auto", "header"])
def test_an_excluded_file_is_never_read(phylocah, tmp_path, names):
    (tmp_path / "in").mkdir()
    for name, text in FAMILY.items():
        (tmp_path / f"in/{name}.fa").write_text(f">{name}\n{text}\n")
    command = "dist", "in", "--per-file", "--names", names
    alone = phylocah(*command).out
    (tmp_path / "in/failed.fa").touch()
    (tmp_path / "in/host.fa").write_text(f">host\n{genome(40_000, 3)}\n")  # it needs a longer k
    assert phylocah(*command).code == 1
    assert phylocah(*command, "--exclude", "failed,host").out == alone != ""


def test_an_excluded_record_changes_no_distance():
    mixed = {"host": genome(40_000, 3), "failed": "", "peptide": "MKVLEEFPQ" * 9} | FAMILY
    found = square(mixed, model="mash", exclude=["host", "failed", "peptide"])
    assert np.array_equal(found, square(FAMILY, model="mash"))


def test_alignments_of_any_form_give_the_genomes_without_their_gaps():
    rows = {name: text[:300] + "--" + text[300:] for name, text in FAMILY.items()}
    text = "".join(f">{name}\n{row}\n" for name, row in rows.items())
    forms = [module.read(io.StringIO(text), "fasta") for module in (Align, AlignIO)]
    for form in [*forms, io.StringIO(text.replace("-", "."))]:
        assert np.array_equal(square(form, model="mash"), square(FAMILY, model="mash"))


def test_a_download_from_ncbi_gives_a_genome_for_each_assembly(tmp_path):
    for name in ("GCF_1.1", "GCF_2.1"):
        (folder := tmp_path / name).mkdir()
        (folder / f"{name}_ASM_genomic.fna").write_text(fasta([BASE[:9000], BASE[9000:]]))
        (folder / "cds_from_genomic.fna").write_text(fasta([BASE[:900], BASE[1000:1900]]))
        (folder / "protein.faa").write_text(fasta(["MKVLEEFPQRSTLLIEE" * 9]))
    with pytest.warns(pc.PhylocahWarning, match="4 items were passed over"):
        assert pc.read(tmp_path).names == ("GCF_1.1_ASM_genomic", "GCF_2.1_ASM_genomic")


def test_batches_of_samples_are_not_taken_for_genomes(phylocah, tmp_path):
    (tmp_path / "in").mkdir()
    for week in (1, 2):
        records = (f">w{week}s{k}\n{mutated(BASE[:3000], 0.002, 2 * week + k)}\n" for k in (0, 1))
        (tmp_path / f"in/week{week}.fa").write_text("".join(records))
    assert "--input-kind sequences if each record is one sample" in phylocah("tree", "in").err
    assert "4 DNA sequences" in phylocah("tree", "in", "--input-kind", "sequences").err
    assert "2 genomes" in phylocah("tree", "in", "--per-file").err


def test_contigs_are_not_taken_for_genomes(phylocah, tmp_path):
    for name in "ab":
        (tmp_path / name).write_text(f">{name}1\n{BASE[:9000]}\n>{name}2\n{BASE[9000:]}\n")
    assert "Use --per-file" in phylocah("tree", "a", "b", "--model", "mash").err
    assert phylocah("tree", "a", "b", "--per-file").out == "(a:0,b:0);\n"


def test_fish_mitochondria_and_pneumococci(shared, tmp_path):
    folder = shared / "genomes"
    fish = pc.build_tree(folder / "fish_mito25.fasta.gz", model="mash", method="nj")
    accepted = pc.read_newick(folder / "fish_mito25.reference.nwk")
    assert pc.compare(fish, accepted).distance <= 4
    with tarfile.open(folder / "spneumo5.tar.xz") as archive:
        for member in filter(tarfile.TarInfo.isfile, archive):
            (tmp_path / member.name.split("/")[-1]).write_bytes(archive.extractfile(member).read())
    published = pc.read_newick(folder / "spneumo5.attotree.nwk")
    assert pc.compare(pc.build_tree(tmp_path, method="nj"), published).distance == 0


def test_unrelated_plasmids_are_not_sent_to_the_aligner(tmp_path):
    random = np.random.default_rng(5)
    big, small = ("".join(random.choice(list("ACGT"), size)) for size in (30_000, 3000))
    for name, text in {"b1": big, "b2": big, "b3": big[:24_000], "s1": small, "s2": small}.items():
        (tmp_path / f"{name}.fa").write_text(f">{name}\n{text}\n")
    with pytest.warns(pc.PhylocahWarning):
        table = pc.find_clusters(tmp_path, method="single", threshold=0.025)
    assert table.labels().tolist() == [1, 1, 1, 2, 2]
