"""The aligner asks for the memory that MAFFT will take, not for the most that it could."""

import random

import pytest

from phylocah.errors import PhylocahError
from phylocah.runtime.memory import limited_to
from phylocah.seq.align import mafft, multiple
from phylocah.seq.alphabets import DNA


def align_in_200_mb(monkeypatch, sites, change, is_port=False):
    monkeypatch.setattr(mafft, "IS_PORT", is_port)
    draw = random.Random(1)
    ancestor = draw.choices("ACGT", k=sites)
    texts = [
        "".join(draw.choice("ACGT") if draw.random() < change else c for c in ancestor)
        for _ in range(5)
    ]
    monkeypatch.setattr(mafft, "run_mafft", lambda texts, *_, **__: texts)
    with limited_to(200e6):
        return multiple.align_texts(texts, DNA).rows == texts


# MAFFT's own peak is under 70 MB on each of these.
@pytest.mark.parametrize(("sites", "change"), [(16_500, 0.01), (16_500, 0.2), (11_000, 0.01)])
def test_mitochondrial_and_viral_genomes_fit_in_little_memory(monkeypatch, sites, change):
    assert align_in_200_mb(monkeypatch, sites, change)


def test_sequences_without_anchors_are_refused(monkeypatch):
    with pytest.raises(PhylocahError, match=r"Aligning needs 5\d\d MB"):  # MAFFT takes 520
        align_in_200_mb(monkeypatch, 8000, 1)


def test_the_port_has_no_frugal_way_for_distant_genomes(monkeypatch):
    with pytest.raises(PhylocahError, match=r"Aligning needs 3\.3 GB"):  # as it takes on five fish
        align_in_200_mb(monkeypatch, 16_500, 0.2, is_port=True)
