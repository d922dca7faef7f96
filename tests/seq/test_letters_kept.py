"""In genes that MAFFT aligns, no letter is set aside but those of a known adapter."""

import random

import numpy as np
import pytest
from Bio import SeqIO
from Bio.Seq import reverse_complement

import phylocah as pc
from phylocah.errors import PhylocahWarning

pytestmark = pytest.mark.filterwarnings("ignore::phylocah.PhylocahWarning")

TRUSEQ, NEXTERA = "AGATCGGAAGAGCACACGTCTGAACTCCAGTCA", "CTGTCTCTTATACACATCTCCGAGCCCACGAGAC"


def dna(length, seed):
    return "".join(random.Random(seed).choices("ACGT", k=length))


def changed(text, sites):
    swap = str.maketrans("ACGT", "CGTA")
    return "".join(x.translate(swap) if k in sites else x for k, x in enumerate(text))


ROOT = dna(900, 1)
# Each has three SNPs of its own, away from all that is damaged below.
GENES = {name: changed(ROOT, range(150 + 7 * k, 280, 45)) for k, name in enumerate("abcd")}


def snps(rows, **options):
    return np.asarray(pc.distances(pc.read_sequences(rows, **options), model="snp"))


def read_letters(path):
    return {one.id: one.seq.replace("-", "").upper() for one in SeqIO.parse(path, "fasta")}


@pytest.mark.parametrize("adapter", [TRUSEQ, NEXTERA.lower()])
def test_an_adapter_at_either_end_makes_no_snp(adapter):
    rows = GENES | {
        "b": GENES["b"][:700] + adapter,
        "c": reverse_complement(adapter) + GENES["c"][100:],
    }
    with pytest.warns(PhylocahWarning) as notes:
        assert (snps(rows) == 6 * (1 - np.eye(4))).all()
    (note,) = (one.message for one in notes if one.message.code == "align.adapters")
    assert (note.fields["names"], note.fields["letters"]) == (["b", "c"], 2 * len(adapter))


def test_the_saved_alignment_a_mask_and_anyway_agree(tmp_path):
    rows = {"a": GENES["a"], "b": GENES["b"][:700] + TRUSEQ}
    (tmp_path / "m.bed").write_text("b\t150\t151\n")
    assert snps(rows, mask=tmp_path / "m.bed", save_alignment=tmp_path / "saved")[0, 1] == 5
    assert snps(tmp_path / "saved")[0, 1] == 6
    assert snps(rows, align="anyway")[0, 1] > 6


@pytest.mark.parametrize(
    "odd",
    [
        ROOT[:400] + reverse_complement(ROOT[400:550]) + ROOT[550:],
        ROOT[:840] + dna(50, 2),
        dna(100, 2) + ROOT[110:],
        ROOT[:400] + TRUSEQ + ROOT[400:],
    ],
    ids=["inverted", "own end", "own start", "adapter inside"],
)
def test_being_unlike_the_others_costs_no_letter(tmp_path, odd):
    rows = GENES | {"odd": odd}
    pc.read_sequences(rows, align="always", save_alignment=tmp_path / "saved")
    assert read_letters(tmp_path / "saved") == rows


def test_copies_change_no_distance():
    rows = {"a": GENES["a"], "b": GENES["b"][:840] + dna(50, 2), "c": GENES["c"][5:]}
    alone = snps(rows)
    assert alone[0, 1] > 20
    for name, text in rows.items():
        assert (snps(rows | {f"copy {name}{k}": text for k in range(4)})[:3, :3] == alone).all()


def test_real_genes_keep_every_letter(shared, tmp_path):
    for name in ("ls_orchid.fasta", "paris_sud_cat_dna.fasta"):
        pc.read_sequences(shared / "unaligned" / name, save_alignment=tmp_path / name)
        given, saved = map(read_letters, (shared / "unaligned" / name, tmp_path / name))
        assert list(saved.values()) == list(given.values())
