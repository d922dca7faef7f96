"""Inverted parts and tails of vector, in genes that MAFFT aligns, make no SNP."""

import random

import numpy as np
import pytest
from Bio import SeqIO
from Bio.Seq import reverse_complement

import phylocah as pc
from phylocah.errors import PhylocahWarning
from phylocah.seq.align.foreign import blanked

pytestmark = pytest.mark.filterwarnings("ignore::phylocah.PhylocahWarning")

ADAPTER = "AGATCGGAAGAGCACACGTCTGAACTCCAGTCA"  # Illumina's TruSeq


def dna(length, seed):
    return "".join(random.Random(seed).choices("ACGT", k=length))


def changed(text, sites):
    swap = str.maketrans("ACGT", "CGTA")
    return "".join(x.translate(swap) if k in sites else x for k, x in enumerate(text))


def inverted(text, start, stop):
    return text[:start] + reverse_complement(text[start:stop]) + text[stop:]


ROOT = dna(900, 1)
# Each has SNPs of its own, away from all that is damaged below.
GENES = {name: changed(ROOT, range(150 + 7 * k, 280, 45)) for k, name in enumerate("abcd")}
DAMAGE = {
    "inverted": lambda text, seed: inverted(text, 200 * seed, 200 * seed + 150),
    "adapter": lambda text, _: text[:700] + ADAPTER,
    "vector": lambda text, seed: dna(100, seed) + text[110:],
    "past the others": lambda text, seed: text + dna(60, seed),
}


def snps(rows, **options):
    return np.asarray(pc.distances(pc.read_sequences(rows, **options), model="snp"))


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_only_the_true_snps_count(damage):
    rows = GENES | {"b": damage(GENES["b"], 2), "c": damage(GENES["c"], 3), "d": GENES["d"][5:]}
    with pytest.warns(PhylocahWarning, match="took as missing.*: '[bc]'"):
        assert (snps(rows) == 6 * (1 - np.eye(4))).all()


def test_the_saved_alignment_a_mask_and_anyway_agree(tmp_path):
    rows = {"a": GENES["a"], "b": GENES["b"][:700] + ADAPTER}
    (tmp_path / "m.bed").write_text("b\t150\t151\n")
    assert snps(rows, mask=tmp_path / "m.bed", save_alignment=tmp_path / "saved")[0, 1] == 5
    assert snps(tmp_path / "saved")[0, 1] == 6
    assert snps(rows, align="anyway")[0, 1] > 6


def test_an_inverted_part_is_found_between_distant_genes():
    rows = [(str(k), changed(ROOT, random.Random(k).sample(range(900), 90))) for k in range(5)]
    assert blanked(rows) == rows
    (_, text), *others = blanked([("0", inverted(rows[0][1], 350, 550)), *rows[1:]])
    assert others == rows[1:]
    assert (
        text[:330] + text[360:540] + text[570:] == rows[0][1][:330] + "N" * 180 + rows[0][1][570:]
    )


def test_the_rarer_letters_go_even_if_they_are_the_longest_genes():
    rows = [("long", ROOT[:840] + dna(60, 2)), *((k, "-" * 300 + ROOT[300:]) for k in "ab")]
    rows[2] = "b", changed(rows[2][1], [400])
    (_, text), *others = blanked(rows)
    assert others == rows[1:]
    assert text.startswith(ROOT[:835])
    assert text.endswith("N" * 55)


def test_hairpins_recombinants_and_snps_near_an_end_are_kept():
    root = ROOT[:400] + "TTCG" + reverse_complement(ROOT[340:400]) + ROOT[400:]
    recombinant = changed(root, [*range(600, 800, 4), 0, 2])
    rows = [("a", root), ("b", changed(root, [350, 420])), ("c", recombinant)]
    assert blanked(rows) == rows


def test_real_genes_keep_every_letter(shared, tmp_path):
    for name in ("ls_orchid.fasta", "paris_sud_cat_dna.fasta"):
        pc.read_sequences(shared / "unaligned" / name, save_alignment=tmp_path / name)
        given, saved = (
            [record.seq.replace("-", "").upper() for record in SeqIO.parse(path, "fasta")]
            for path in (shared / "unaligned" / name, tmp_path / name)
        )
        assert saved == given
