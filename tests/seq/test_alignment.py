import os
import random
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress

import numpy as np
import psutil
import pytest
from Bio import SeqIO
from Bio.Seq import reverse_complement

import phylocah as pc
from benchmarks.aligner import align_by_program, align_here
from phylocah import read_sequences
from phylocah.errors import PhylocahError, PhylocahWarning
from phylocah.seq.align import mafft, multiple, strands, together
from phylocah.seq.alphabets import PROTEIN
from phylocah.seq.checks.shifts import find_shifted_pair
from phylocah.seq.encoding import encode

pytestmark = pytest.mark.filterwarnings("ignore:.*aligned")

AMINO_ACIDS = "ACDEFGHIKLMNPQRSTVWY"


def relatives(seed, sites=300, change=0.08, letters="ACGT", count=6):
    draw = random.Random(seed)
    root = draw.choices(letters, k=sites)
    return {
        f"s{k}": "".join(draw.choice(letters) if draw.random() < change else x for x in root)
        for k in range(count)
    }


def ragged(seed, **options):
    rows = relatives(seed, **options).items()
    return {
        name: text[k : 40 * k + 20] + text[43 * k + 20 :] for k, (name, text) in enumerate(rows)
    }


@pytest.fixture
def saved(tmp_path):
    def rows(source, **options):
        read_sequences(source, save_alignment=tmp_path / "saved", **options)
        return {row.id: str(row.seq) for row in SeqIO.parse(tmp_path / "saved", "fasta")}

    return rows


@pytest.fixture
def no_aligner(monkeypatch):
    monkeypatch.setattr(mafft, "run_mafft", lambda *_, **__: pytest.fail("MAFFT was started"))


def test_a_deletion_is_found_and_the_letters_stay_as_written(saved):
    start, end = "augGCUAGCrAUCGGAUCCAUGCAAGUCGA", "UCGAUGGCAUUAGCCGAUAAGCUAGGCUAA"
    with pytest.warns(PhylocahWarning, match="aligned.*from 60 to 64"):
        rows = saved({"a": f"{start}CCCC{end}", "b": start + end, "c": start + end, "d": "-" * 61})
    gapped = f"{start}----{end}"
    assert rows == {"a": f"{start}CCCC{end}", "b": gapped, "c": gapped, "d": "-" * 64}


@pytest.mark.parametrize("letters", ["ACGT", AMINO_ACIDS])
def test_the_order_of_records_changes_nothing(saved, letters):
    raw = ragged(1, change=0.3, letters=letters)
    assert saved(dict(reversed(raw.items()))) == saved(raw)


@pytest.mark.parametrize("make", [ragged, relatives])
@pytest.mark.parametrize("turned", [["s0"], ["s2", "s5"]])
def test_reverse_strands_are_turned_and_named(saved, make, turned):
    raw = make(2)
    with pytest.warns(PhylocahWarning, match="reverse strand: " + ", ".join(map(repr, turned))):
        rows = saved(raw | {name: reverse_complement(raw[name]) for name in turned})
    assert rows == saved(raw)


@pytest.mark.parametrize(("sites", "change"), [(40, 0.05), (600, 0.05), (600, 0.35), (7000, 0.35)])
@pytest.mark.parametrize("turned", [[], [1, 7], [0, 2, 3, 4, 5]])
def test_strands_are_told_with_or_without_shared_kmers(sites, change, turned):
    texts = list(relatives(4, sites, change, count=12).values())
    texts = [reverse_complement(text) if k in turned else text for k, text in enumerate(texts)]
    assert np.flatnonzero(strands.find_turns(texts)).tolist() == turned


def test_strands_of_short_and_distant_sequences_are_told():
    texts = relatives(2, sites=120, change=0.3, count=40).values()
    texts = [reverse_complement(text) if k % 4 == 1 else text for k, text in enumerate(texts)]
    assert strands.find_turns(texts) == [k % 4 == 1 for k in range(40)]


def test_a_sequence_is_turned_only_on_evidence():
    longest, *others = relatives(4, sites=300, count=30).values()
    strangers = list(relatives(5, sites=200, change=1, count=25).values())
    turned = strands.find_turns([reverse_complement(longest + "A"), *others, *strangers])
    assert np.flatnonzero(turned).tolist() == [0]


@pytest.mark.parametrize(
    ("change", "count", "mode"),
    [(0.01, 6, "L-INS-i"), (0.01, 200, "FFT-NS-1"), (0.3, 6, "L-INS-i"), (0.3, 200, "FFT-NS-2")],
)
def test_the_mode_follows_the_job_and_the_methods_name_it(change, count, mode):
    rows = relatives(1, 100, change, AMINO_ACIDS, count)
    sentence = read_sequences(rows, align="always").history.prepared[0].sentence
    assert f"{mafft.PROGRAM} ({mode}" in sentence


@pytest.mark.skipif(mafft.IS_PORT or not shutil.which("mafft"), reason="needs both MAFFTs")
@pytest.mark.parametrize(
    ("mode", "options"),
    [("FFT-NS-2", ["--retree", "2"]), ("L-INS-i", ["--localpair", "--maxiterate", "2"])],
)
def test_a_mode_gives_what_the_mafft_program_does(mode, options):
    texts = [text.encode() for text in ragged(3, change=0.5, letters=AMINO_ACIDS).values()]
    fasta = b"".join(b">s\n%b\n" % text for text in texts)
    output = subprocess.check_output(["mafft", *options, "--quiet", "-"], input=fasta)
    theirs = [b"".join(record.split()) for record in output.split(b">s")[1:]]
    assert mafft.run_mafft(texts, PROTEIN, mode, frugal=False) == theirs


@pytest.mark.parametrize(("tail", "head"), [("A", "T"), ("CA", "TG")])
def test_a_repeat_does_not_settle_a_strand(tail, head):
    first, second = relatives(4, sites=600, change=0.3, count=2).values()
    assert strands.find_turns([first + tail * 60, head * 50 + second]) == [False, False]


def test_shifted_sequences_of_one_length_are_aligned(saved):
    text = relatives(3)["s0"]
    raw = {"a": text[:-5], "b": text[5:]}
    with pytest.warns(PhylocahWarning, match="shifted against each other"):
        assert saved(raw) == {"a": text[:-5] + "-" * 5, "b": "-" * 5 + text[5:]}
    assert saved(raw, align="never") == raw


@pytest.mark.parametrize(("letters", "sites"), [("ACGT", 20), (AMINO_ACIDS, 12)])
@pytest.mark.parametrize("shift", [1, 2, 3])
def test_short_sequences_shifted_by_a_few_letters(letters, sites, shift):
    for seed in range(10):
        text = "".join(random.Random(seed).choices(letters, k=sites + shift))
        assert find_shifted_pair(encode([("a", text[:sites]), ("b", text[shift:])])) == ("a", "b")


@pytest.mark.parametrize("seed", range(5))
def test_a_shift_is_seen_under_half_identity(seed):
    rows = relatives(seed, sites=1207, change=0.46)  # two of them are 47 % identical
    in_step = {name: text[:1200] for name, text in rows.items()}
    assert find_shifted_pair(encode(in_step.items())) is None
    assert "s3" in find_shifted_pair(encode({**in_step, "s3": rows["s3"][7:]}.items()))


def test_sequences_remember_that_they_were_aligned_here():
    sequences = read_sequences(ragged(1))
    subset = sequences.take(np.arange(2)).take_sites(np.arange(9))
    assert "MAFFT" in subset.history.prepared[0].sentence
    assert not read_sequences(relatives(1)).history.prepared


def test_question_marks_that_line_up_show_an_alignment(no_aligner):
    rows = {name: text[:50] + "??" + text[52:] for name, text in relatives(3, change=0.03).items()}
    rows["s1"] = rows["s1"][:-15] + rows["s1"][-14:] + "A"  # a small flaw, as real ones have
    assert find_shifted_pair(encode(rows.items()))
    assert not read_sequences(rows).history.prepared


def test_padding_does_not_pass_for_an_alignment(saved):
    text = relatives(3)["s0"]
    assert saved({"a": text, "b": text[5:] + "-" * 5}) == {"a": text, "b": "-" * 5 + text[5:]}


@pytest.mark.parametrize("letters", ["ACGT", AMINO_ACIDS])
@pytest.mark.parametrize("seed", range(10))
def test_a_shifted_stretch_is_seen_among_many_in_any_order(seed, letters):
    rows = relatives(seed, sites=1000, change=0.05, letters=letters, count=60)
    rows["outlier"] = relatives(seed + 100, sites=1000, letters=letters)["s0"]
    text = rows["s7"]
    rows["s7"] = text[:400] + text[401:550] + "A" + text[550:]
    pair = find_shifted_pair(encode(rows.items()))
    assert "s7" in pair
    assert find_shifted_pair(encode(reversed(rows.items()))) == pair


@pytest.mark.parametrize("letters", ["ACGT", "AG", "AAAAAATTTC", AMINO_ACIDS])
@pytest.mark.parametrize("sites", [1, 8, 30, 500])
@pytest.mark.parametrize("change", [0.05, 0.4, 1])
def test_alignments_without_gaps_are_left_alone(no_aligner, letters, sites, change):
    for seed in range(8):
        assert read_sequences(relatives(seed, sites, change, letters)).sites == sites


def test_repeats_are_no_shift(no_aligner):
    units = relatives(4, sites=20, change=0.1, count=60)
    texts = list(units.values())
    rows = {"a": "".join(texts), "b": "".join([*texts[:30], *texts[:3], *texts[33:]])}
    assert read_sequences(rows).sites == 1200


def test_always_and_never(saved):
    text = relatives(5)["s0"]
    assert saved({"a": text + "--", "b": "-" + text[:9] + "-" + text[9:]}, align="always") == {
        "a": text,
        "b": text,
    }
    with pytest.raises(PhylocahError, match="'b' has 3 sites but 'a' has 4"):
        read_sequences({"a": "ACGT", "b": "ACG"}, align="never")


def test_an_alignment_with_a_cut_record_is_not_aligned_anew(no_aligner):
    gapped = {name: text[:50] + "-" + text[50:] for name, text in relatives(6).items()}
    snps = {"a": "ACGT" * 20, "b": "GTAC" * 20, "c": "ACAC" * 20, "s5": "GTGT" * 20}
    for rows in (gapped, snps):
        with pytest.raises(PhylocahError, match="looks like an alignment, but 's5' has 40 sites"):
            read_sequences(rows | {"s5": rows["s5"][:40]})


@pytest.mark.parametrize(
    ("module", "limit"),
    [
        (together, "MAX_LETTERS"),
        (multiple, "MAX_SEQUENCES"),
        (multiple, "MAX_LENGTH"),
        (mafft, "MAX_CELLS"),
    ],
)
def test_too_big_a_job_is_refused_before_it_starts(monkeypatch, no_aligner, module, limit):
    monkeypatch.setattr(module, limit, 5)
    with pytest.raises(PhylocahError, match="another program"):
        read_sequences(ragged(7, sites=13_000, change=0.3))


def test_the_way_that_saves_memory_finds_the_same_deletion(monkeypatch, saved):
    monkeypatch.setattr(mafft, "LONGEST_IN_ONE_TABLE", 100)
    rows = relatives(8, change=0.15)
    aligned = saved(rows | {"s1": rows["s1"][:150] + rows["s1"][160:]})
    assert aligned["s0"] == rows["s0"]
    assert "-" * 10 in aligned["s1"][135:175]


@pytest.mark.parametrize("child", ["import os; print('noise'); os._exit(9)", "print('noise')"])
def test_a_failing_aligner_gives_one_sentence(monkeypatch, capfd, child):
    monkeypatch.setattr(mafft, "_CHILD", child)
    with pytest.raises(PhylocahError, match="The aligner failed"):
        read_sequences(ragged(9))
    assert capfd.readouterr() == ("", "")


def while_aligning(tmp_path):
    rows = ragged(10, sites=20_000, change=0.5)
    (tmp_path / "in").write_text("".join(f">{name}\n{text}\n" for name, text in rows.items()))
    script = (
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler);"
        "from phylocah import read_sequences; read_sequences('in')"
    )
    parent = subprocess.Popen(
        [sys.executable, "-c", script],
        cwd=tmp_path,
        env=os.environ | {"TMPDIR": str(tmp_path)},
        stderr=subprocess.PIPE,
    )
    while not list(tmp_path.glob("*/pre")) and parent.poll() is None:
        time.sleep(0.02)
    return parent, psutil.Process(parent.pid).children()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can tie a child to its parent")
def test_a_kill_ends_the_aligner_too(tmp_path):
    parent, (child,) = while_aligning(tmp_path)
    child.suspend()  # so that it cannot end by finishing
    parent.kill()
    parent.communicate()
    with suppress(psutil.NoSuchProcess):
        try:
            for _ in range(500):
                if child.status() == psutil.STATUS_ZOMBIE:
                    return
                time.sleep(0.02)
            pytest.fail("the aligner outlived its parent")
        finally:
            child.kill()


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
def test_ctrl_c_ends_the_aligner_and_removes_its_files(tmp_path):
    parent, children = while_aligning(tmp_path)
    parent.send_signal(signal.SIGINT)
    assert b"KeyboardInterrupt" in parent.communicate()[1]
    assert len(children) == 1
    assert not children[0].is_running() or children[0].status() == psutil.STATUS_ZOMBIE
    assert [path.name for path in tmp_path.iterdir()] == ["in"]


@pytest.mark.parametrize("name", ["mrsa_core.aln", "tb_lee_2015.informative_sites.fasta"])
def test_real_snp_alignments_are_left_alone(shared, name):
    assert find_shifted_pair(read_sequences(shared / "aligned" / name, align="never")) is None


@pytest.mark.skipif(not shutil.which("mafft"), reason="mafft is not installed")
@pytest.mark.parametrize(
    "name",
    ["unaligned/zika_34.fasta", "unaligned/paris_sud_cat_dna.fasta", "protein/globins7.fasta"],
)
def test_distances_agree_with_the_mafft_program(shared, name):
    aligned = (align((shared / name).read_bytes()) for align in (align_here, align_by_program))
    ours, theirs = (np.asarray(pc.distances(one, model="p")) for one in aligned)
    pairs = np.triu_indices(len(ours), 1)
    assert np.corrcoef(ours[pairs], theirs[pairs])[0, 1] >= 0.99
    assert ours.mean() / theirs.mean() == pytest.approx(1, abs=0.05)
