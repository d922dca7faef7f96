import shutil
import subprocess

import pytest

import phylocah as pc


def write(path, rows):
    path.parent.mkdir(exist_ok=True)
    path.write_text("".join(f">{name}\n{text}\n" for name, text in rows.items()))
    return path


def rows_of(path):
    lines = path.read_text().splitlines()
    return {header[1:]: text for header, text in zip(lines[::2], lines[1::2], strict=True)}


@pytest.fixture
def genes(related, tmp_path):
    """Two aligned genes. The second lacks s0, has s5 to itself, and is in another order."""
    first, second = related(5, 300, 1, missing=""), related(6, 400, 2, missing="")
    first["s1"] = "R" + first["s1"][1:]
    second = {name: second[name] for name in ("s5", "s3", "s4", "s2", "s1")}
    write(tmp_path / "genes/16S rRNA.fasta", first)
    write(tmp_path / "genes/cyt-b.fasta", second)
    return first, second


def test_genes_are_joined_by_name_and_reported(phylocah, genes, tmp_path):
    first, second = genes
    options = "--concatenate", "--save-alignment", "all.fasta", "--undefined", "cap"
    result = phylocah("dist", "genes", *options, "--model", "snp")
    assert rows_of(tmp_path / "all.fasta") == {
        name: first.get(name, "-" * 300) + second.get(name, "-" * 400) for name in first | second
    }
    assert "2 genes were joined into 700 sites: '16S rRNA', 'cyt-b'" in result.err
    assert "one file only: 's0' (16S rRNA), 's5' (cyt-b)" in result.err
    assert result.out == phylocah("dist", "all.fasta", "--model", "snp", "--undefined", "cap").out
    sets = (tmp_path / "all.partitions.nex").read_text()
    assert "charset 16S_rRNA = 1-300;\n  charset cyt_b = 301-700;" in sets


@pytest.mark.skipif(not shutil.which("iqtree2"), reason="IQ-TREE is not installed")
def test_iqtree_reads_the_partitions(genes, tmp_path):
    with pytest.warns(pc.PhylocahWarning):
        pc.read(tmp_path / "genes", concatenate=True, save_alignment=tmp_path / "all.fasta")
    command = ["iqtree2", "-s", "all.fasta", "-p", "all.partitions.nex", "-m", "JC", "-n", "0"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    report = (tmp_path / "all.partitions.nex.iqtree").read_text()
    assert "6 taxa with 2 partitions and 700 total sites" in report


def test_a_raw_gene_is_aligned_alone_and_species_join_accessions(related, tmp_path):
    species = ["Homo sapiens", "Pan paniscus", "Mus musculus"]
    for gene in (1, 2):
        texts = list(related(3, 300, gene, missing="").values())
        whole = list(texts)
        if gene == 2:
            texts[0] = texts[0][40:]
        headers = [f"AB{gene}0000{row}.1 {name} gene {gene}" for row, name in enumerate(species)]
        write(tmp_path / f"in/g{gene}.fa", dict(zip(headers, texts, strict=True)))
    with pytest.raises(pc.PhylocahError, match=r"g1\.fa: None of its names.* names=.species"):
        pc.read(tmp_path / "in", concatenate=True)
    saved = tmp_path / "all.fa"
    with pytest.warns(pc.PhylocahWarning, match=r"'g2' was aligned first"):
        joined = pc.read(tmp_path / "in", concatenate=True, names="species", save_alignment=saved)
    assert list(joined.names) == species
    ends = [text[300:].upper() for text in rows_of(saved).values()]
    assert ends == ["-" * 40 + whole[0][40:], *whole[1:]]


def test_a_species_with_several_records_is_joined_by_specimen_or_refused(related, tmp_path):
    texts = list(related(3, 200, missing="").values())

    def joined(first, second):
        write(tmp_path / "in/a.fa", dict(zip(first, texts, strict=True)))
        write(tmp_path / "in/b.fa", dict(zip(second, texts, strict=False)))
        return pc.read(tmp_path / "in", concatenate=True, names="species")

    specimens = "X1-20|Aus aus", "X2-20|Aus bus", "X3-20|Aus aus"
    with pytest.warns(pc.PhylocahWarning):
        found = joined([f"{one}|COI" for one in specimens], [f"{one}|ITS" for one in specimens[1:]])
    assert dict(zip(found.names, found.present, strict=True)) == {
        "Aus aus X1-20": 200,
        "Aus bus": 400,
        "Aus aus X3-20": 400,
    }
    assert len(pc.distances(found, only="X2-20,X3-20")) == 2
    with pytest.raises(
        pc.PhylocahError, match=r"a\.fa: This file has several records of 'Aus aus'"
    ):
        joined(
            ["AB100001.1 Aus aus", "AB100002.1 Aus bus", "AB100003.1 Aus aus"],
            ["AB200001.1 Aus aus", "AB200002.1 Aus bus"],
        )


def test_an_excluded_taxon_cannot_stop_the_aligner(phylocah, related, tmp_path):
    stranger = related(1, 290, 9, missing="")["s0"]
    write(tmp_path / "a.fa", related(4, 300, 1, missing="") | {"s4": stranger})
    write(tmp_path / "b.fa", related(5, 300, 2, missing=""))
    arguments = "dist", "a.fa", "b.fa", "--concatenate"
    assert "'s4' is no more like" in phylocah(*arguments).err
    assert "4 DNA sequences, 600 sites" in phylocah(*arguments, "--exclude", "s4").err


def test_spellings_of_one_name_are_one_taxon(related, tmp_path):
    texts = list(related(2, 100, missing="").values())
    spellings = ("Homo sapiens", "Pan"), ("Homo sapiens", "Pan"), ("homo_sapiens", "Pan")
    files = [
        write(tmp_path / f"{number}.fa", dict(zip(names, texts, strict=True)))
        for number, names in enumerate(spellings)
    ]
    with pytest.warns(pc.PhylocahWarning) as notes:
        assert pc.read(*files, concatenate=True).names == ("Homo sapiens", "Pan")
    assert "'homo_sapiens' was taken for 'Homo sapiens'" in str(notes[0].message)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["a.fa", "b.fa"], "use --concatenate. If each file holds one sample, use --per-file"),
        (["a.fa", "--concatenate"], "one file for each gene"),
        (["a.fa", "a.fa", "--concatenate"], "would all be named 'a'"),
        (["a.fa", "p.fa", "--concatenate"], "a.fa holds DNA but p.fa holds protein"),
        (
            ["a.fa", "b.fa", "--concatenate", "--per-file"],
            "--concatenate does not go with --per-file",
        ),
        (["a.fa", "b.fa", "--concatenate", "--model", "mash"], "mash"),
        ([".", "--concatenate", "--save-alignment", "b.fa"], "it is also an input"),
    ],
)
def test_refusals(phylocah, related, tmp_path, arguments, message):
    write(tmp_path / "a.fa", related(4, 100, 1, missing=""))
    write(tmp_path / "b.fa", related(4, 150, 2, missing=""))
    write(tmp_path / "p.fa", related(4, 80, letters="ACDEFGHIKLMNPQRSTVWY", missing=""))
    result = phylocah("tree", *arguments)
    assert result.code == (2 if "does not go with" in message else 1)
    assert message in result.err


@pytest.mark.parametrize("form", ["{t}|g{g}", "uce-{g}_{t} |uce-{g}", "{t} has_{g}_hits"])
def test_the_names_that_the_refusal_offers_join_the_genes(related, tmp_path, form):
    for g in range(3):
        rows = zip(["Ant", "Bee", "Cat"], related(3, 200, g, missing="").values(), strict=True)
        write(tmp_path / f"g{g}.fa", {form.format(t=t, g=g): text for t, text in rows})
    with pytest.raises(pc.PhylocahError) as caught:
        pc.read(tmp_path, concatenate=True)
    (remedy,) = caught.value.remedies()
    with pytest.warns(pc.PhylocahWarning, match="3 genes"):
        joined = pc.read(tmp_path, concatenate=True, **remedy.options)
    assert (joined.names, joined.sites) == (("Ant", "Bee", "Cat"), 600)
