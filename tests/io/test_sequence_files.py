import gzip
import io
import random
import subprocess
import sys
import textwrap
from contextlib import nullcontext

import openpyxl
import pytest
from Bio import Align, AlignIO, SeqIO
from Bio.Seq import Seq
from Bio.SeqRecord import SeqRecord

from phylocah import read_sequences
from phylocah.errors import PhylocahError, PhylocahWarning
from phylocah.io.sequences import reader
from phylocah.io.sequences.formats import holds_sequences
from phylocah.io.text import open_text
from phylocah.runtime import memory, progress

AMINO_ACIDS = "ACDEFGHIKLMNPQRSTVWY"


def read(text, **options):
    return read_sequences(io.StringIO(text), **options)


def content(sequences):
    """Return {name: letters}, with "-" for whatever is missing."""
    plain = sequences.alphabet.plain
    rows = ("".join(plain[c // 2] if c else "-" for c in r) for b in sequences.codes() for r in b)
    return dict(zip(sequences.names, rows, strict=True))


def family(seed, letters="ACGT"):
    """Return a random alignment whose first row has no gap."""
    draw = random.Random(seed)
    root = draw.choices(letters, k=draw.randint(70, 150))
    rows = [root] + [
        [draw.choice(letters + "-") if draw.random() < 0.15 else letter for letter in root]
        for _ in range(draw.randint(2, 6))
    ]
    return {f"s{number}": "".join(row) for number, row in enumerate(rows)}


def fasta(rows, write=str, header=">{}"):
    return "".join(f"{header.format(name)}\n{write(text)}\n" for name, text in rows.items())


def pieces(text, width):
    return [text[start : start + width] for start in range(0, len(text), width)]


def numbered(text):
    lines = pieces(text, 60)
    return "\n".join(f"{60 * k + 1:>9} {' '.join(pieces(s, 10))}" for k, s in enumerate(lines))


def dotted(rows):
    name, first = next(iter(rows.items()))
    dots = {
        other: "".join("." if a == b else b for a, b in zip(first, text, strict=True))
        for other, text in rows.items()
    }
    return dots | {name: first}


def records(rows, kind="DNA"):
    return [
        SeqRecord(Seq(t), n, n, "", annotations={"molecule_type": kind}) for n, t in rows.items()
    ]


def by_biopython(name):
    def write(rows):
        kind = "DNA" if set(rows["s0"]) <= set("ACGT") else "protein"
        SeqIO.write(records(rows, kind), file := io.StringIO(), name)
        return file.getvalue()

    return write


def table(line, top=""):
    return lambda rows: top + "".join(line.format(*row) + "\n" for row in rows.items())


def phylip(rows, write=str):
    body = "".join(f"{name}  {write(text)}\n" for name, text in rows.items())
    return f"{len(rows)} {len(rows['s0'])}\n{body}"


def in_tens(text):
    return " ".join(pieces(text, 10))


def blocks(rows, line="{name}  {letters}", later=None, end=""):
    """Return the rows interleaved, 50 sites at a time. `later` is for all blocks but the first."""
    text = ""
    for start in range(0, len(rows["s0"]), 50):
        form = later if later and start else line
        for name, row in rows.items():
            part = row[start : start + 50]
            text += form.format(name=name, letters=part, tens=in_tens(part), at=start + len(part))
            text += "\n"
        text += end + "\n"
    return text


def counts(rows, options=""):
    return f" {len(rows)} {len(rows['s0'])} {options}\n"


def anagene(rows, kind=None, offsets=None):
    kind = kind or (1 if set(next(iter(rows.values()))) <= set("ACGT") else 3)
    return "; Anagène - Fenêtre Edition\n" + "".join(
        f"; {name}\n; Type {kind}\n; Dec  {offset}\n; Type sauvage du gène\n; \n"
        + "\n".join(pieces(text, 70))
        + "\n;-\n"
        for (name, text), offset in zip(rows.items(), offsets or [0] * len(rows), strict=True)
    )


def nexus(rows, form, matrix):
    return (
        f"#NEXUS\nbegin taxa; dimensions ntax = {len(rows)}; taxlabels {' '.join(rows)}; end;\n"
        f"BEGIN CHARACTERS; DIMENSIONS NCHAR={len(rows['s0'])}; FORMAT GAP=- {form};\n"
        f"MATRIX\n{matrix};\nEND;\nBEGIN HYPHY;\nrate[0] = 1; Tree t = (a,b);\nEND;\n"
    )


def numbered_in_comments(text):
    return "\n".join(f"[{60 * k + 1}] {in_tens(line)}" for k, line in enumerate(pieces(text, 60)))


MEGA = "#MEGA\n!Title Sites #1 to 9;\n!Format DataType=DNA\n  {};\n[a [nested]\n#comment]\n"

FORMS = {
    "lower case": lambda rows: fasta(rows, str.lower),
    "wrapped": lambda rows: fasta(rows, lambda text: "\n".join(pieces(text, 60))),
    "blank lines": lambda rows: "\n \n" + fasta(rows).replace("\n", "\n\n"),
    "no final newline": lambda rows: fasta(rows).rstrip(),
    "trailing space": lambda rows: fasta(rows).replace("\n", " \t\n"),
    "title": lambda rows: "Séquences du TP 3\n; by 2 pupils\n" + fasta(rows),
    "comments": lambda rows: fasta(rows, header=">{}\n; a comment"),
    "space after >": lambda rows: fasta(rows, header="> {}"),
    "indented": lambda rows: textwrap.indent(fasta(rows), "  "),
    "descriptions": lambda rows: fasta(rows, header=">{}\tgene > 3"),
    "positions first": lambda rows: fasta(rows, numbered),
    "positions last": lambda rows: fasta(rows, lambda t: f"{t[:60]}\t60\n{t[60:]} {len(t)}"),
    "no-break spaces": lambda rows: fasta(rows, lambda text: "\xa0".join(pieces(text, 10))),
    "joined files": lambda rows: fasta(rows, header="\ufeff>{}"),
    "final stop": lambda rows: fasta(rows, "{}*".format),
    "one final stop": lambda rows: fasta(rows | {"s1": rows["s1"] + "*"}),
    "dots as gaps": lambda rows: fasta(rows).replace("-", "."),
    "tildes as gaps": lambda rows: fasta(rows).replace("-", "~"),
    "dots as matches": lambda rows: fasta(dotted(rows)),
    "tabs": table("{}\t{}"),
    "tabs under headings": table("{}\t{}", "Exercice 2\nEspèce\tSéquence\n"),
    "quoted CSV": table('"{}","{}"', "name,sequence\n"),
    "other columns": table("{};France, 2020;{};na"),
    "a title in cells": table("{};{}", "Cytochrome b;;\nTable 1;Primates\n;\nName;Sequence\n"),
    "a gene as heading": table("{}\t{}", "Taxon\tCOI\n"),
    "numbered rows": lambda rows: (
        ",name,sequence\n"
        + "".join(f"{k},{name},{text}\n" for k, (name, text) in enumerate(rows.items()))
    ),
    "empty columns": table(";{};;{};"),
    "line breaks in cells": lambda rows: "".join(
        f'{name},"{text[:50]}\n{text[50:]}","a\n""note"""\n' for name, text in rows.items()
    ),
    "sequence first": table("{1}\t{0}"),
    "spaces": table("{} {}"),
    "table of dots": lambda rows: table("{}\t{}")(dotted(rows)),
    "phylip with dots": lambda rows: phylip(dotted(rows)),
    "wrapped phylip": lambda rows: phylip(rows, lambda text: "\n".join(pieces(text, 50))),
    "phylip with names in each block": lambda rows: counts(rows) + blocks(rows, "{name:10}{tens}"),
    "phylip with positions": lambda rows: (
        counts(rows) + blocks(rows, "{name:10}{tens} {at}", "{tens}  {at}")
    ),
    "paml with names first": lambda rows: (
        counts(rows, "I") + "\n".join(rows) + "\n1\n" + blocks(rows, "{tens}", end="51")
    ),
    "paml with genes": lambda rows: counts(rows, "G") + "G 2\n1122\n12\n" + blocks(rows),
    "clustal in tens": lambda rows: "CLUSTAL W\n\n" + blocks(rows, "{name}   {tens} {at}"),
    "clustal, conservation cut": lambda rows: "CLUSTAL W\n\n" + blocks(rows, end="     *:"),
    "clustal, conservation shifted": lambda rows: "CLUSTAL W\n\n" + blocks(rows, end="** ."),
    "mega": lambda rows: MEGA.format("") + fasta(rows, in_tens, "#{}_{{group=a|year=2}}"),
    "mega, interleaved": lambda rows: (
        MEGA.format(f"NSeqs={len(rows)} NSites={len(rows['s0'])} Identical=. Indel=_")
        + blocks(dotted(rows), "#{name} {tens} [{at}]", end="!Label __+;").replace("-", "_")
    ),
    "mega, no semicolon": lambda rows: "#mega\n!Title x\n" + fasta(rows, header="#{}") + "!End;",
    "mega 1": lambda rows: "#mega\nTITLE: a\n b\n" + blocks(rows, '#{name} {letters} "exon 1"'),
    "frameshifts": lambda rows: fasta(rows).replace("-", "!"),
    "paml with bare >": lambda rows: counts(rows) + fasta(rows, header=">\n{}"),
    "nexus, wrapped": lambda rows: nexus(rows, "", fasta(rows, numbered_in_comments, "{}")),
    "nexus, interleaved": lambda rows: nexus(rows, "Interleave", blocks(rows, "{name} {tens}")),
    "nexus, no labels": lambda rows: nexus(rows, "NOLABELS", fasta(rows, header="")),
    "nexus, no labels, interleaved": lambda rows: nexus(
        rows, "labels=no interleave=yes", blocks(rows, "{tens}")
    ),
    "anagene": anagene,
} | {
    name: by_biopython(name)
    for name in ("clustal", "stockholm", "nexus", "phylip", "phylip-relaxed", "phylip-sequential")
}


@pytest.mark.parametrize("letters", ["ACGT", AMINO_ACIDS])
@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_clean_result(form, letters):
    for seed in range(12):
        rows, draw = family(seed, letters), random.Random(seed)
        text = FORMS[form](rows).replace("\n", draw.choice(["\n", "\r\n", "\r"]))
        data = draw.choice([bytes, gzip.compress])(text.encode(draw.choice(["utf-8", "utf-16"])))
        with open_text(io.BytesIO(data)) as source:
            assert holds_sequences(source)
            assert content(read_sequences(source)) == rows


def test_python_objects():
    rows = family(1)
    sources = [
        rows,
        {name: Seq(text) for name, text in rows.items()},
        records(rows),
        SeqIO.to_dict(records(rows)),
        SeqIO.parse(io.StringIO(fasta(rows)), "fasta"),
        AlignIO.read(io.StringIO(fasta(rows)), "fasta"),
        Align.read(io.StringIO(fasta(rows)), "fasta"),
    ]
    for source in sources:
        assert content(read_sequences(source)) == rows


@pytest.mark.parametrize("source", [None, 3, [("a", "ACGT")], {"a": None}, {}, [], {"a": ""}])
def test_other_objects_are_refused(source):
    with pytest.raises(PhylocahError):
        read_sequences(source)


def test_several_files_and_the_one_at_fault(tmp_path):
    paths = [tmp_path / name for name in "abc"]
    for path, text in zip(paths, [">x\nAC-T", "y\tACGT\nz\tACGA", ">w\n"], strict=True):
        path.write_text(text)
    assert content(read_sequences(paths[:2])) == {"x": "AC-T", "y": "ACGT", "z": "ACGA"}
    with pytest.raises(PhylocahError, match=r"c: The record 'w' has no letters"):
        read_sequences(paths)


def test_records_past_those_held_as_text_are_streamed(monkeypatch, tmp_path):
    monkeypatch.setattr(reader, "_LETTERS_HELD", 100)
    rows = family(2)
    assert content(read(fasta(rows))) == rows
    read(fasta(rows), save_alignment=tmp_path / "saved")
    assert (tmp_path / "saved").read_text() == fasta(rows)


@pytest.mark.parametrize(
    "text",
    [
        "3\nA\nB 1\nC 2 3\n",
        "  3\nCat 0 1 2\nGnat 1 0 3\nTuna 2 3 0\n",
        "\tACGT\tGATA\nACGT\t0\t1\nGATA\t1\t0\n",
        "1 2\n3 4\n5 6\n",
        "name,x,y,remark\na,1,2,aucun\nb,3,4,aucun\n",
        "age;x\n<20;1\n>60;2\nall;3\n",
        "chat\nchien\ntata\n",
        "ACGTACGT\nACGTACGA\n",
        "Jean DUPONT\nAnne MARTIN\n",
        "a\tTHE QUICK BROWN FOX JUMPS\nb\tOVER THE VERY LAZY OLD DOG\n",
        "A\t----\t2\nB\t----\t----\n",
        "((a:1,b:1):1,c:2);\n",
        "2 2\nfirst 1 2\nsecond 3 4\n",
        "anticonstitutionnellement\n",
        f"{'ACGTTGCAGG' * 4}\n{'ACGTTGCAGA' * 4}\n",
        f"{'ACGTTGCAGG' * 4}\n{'TTAGC' * 9}\n",
        "#mega\n!Format DataType=Distance;\n[1] #a\n[2] #b\n[1]\n[2] 0.1\n",
        "#mega\nTITLE: x\n#a\n#b\n0.1\n",
        "#NEXUS\nbegin taxa; end; BEGIN Distances; matrix a 0 b 1 0; end;",
    ],
)
def test_tables_and_words_are_not_sequences(text):
    with open_text(io.StringIO(text)) as source:
        assert not holds_sequences(source)


NEXUS = "#NEXUS\nbegin data; dimensions ntax=2 nchar=4; format datatype={};\nmatrix\n{}\n;end;"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("hello\n", "No sequences were recognised"),
        (">a\n>b\n", "'a' has no letters"),
        (">a\nACGT\n>b\n(AC", "looks like words"),
        (">a\nACGT\n>a\nACGA\n", "duplicate name 'a'"),
        (">a\nACGT\n>\nACGA\n", "2 has no name"),
        (">a\nACGT\n>b\nAC0T\n", "'b' has '0' at site 3"),
        (">a\nACGT\n>b\nAСGT\n", "'b' has 'С' at site 2"),
        (">a\nACGT\n>b\nAC–T\n", "'b' has '–' at site 3"),
        (">a\nACGTACGT>c\nACGT\n>b\nACGT\n", "start a new line"),
        (">a\nACGT\n(ACGT)\n>b\nACGT\n", "looks like words"),
        ("2 4\na  ACGGT\nb  ACGA\n", "do not fit"),
        ("2 4 P\na  ACGT\nb  ACGA\n\n9 9 9 1\n", "patterns of sites"),
        (NEXUS.format("dna", "a ACGT\nb ACG"), "'b' has 3 sites where 4"),
        (NEXUS.format("dna", "a ACGT"), "1 sequence, which is not"),
        (NEXUS.format("dna transpose", "1 AA\n2 CC\n3 GG\n4 TA"), "transposed"),
        (NEXUS.format("dna", "a ACGT\nb ACGA")[:-6], "cut short"),
        (">a\n2 >b\nACGT\n", "a number before '>'"),
        ("ACGTACGTAC\n>b\nACGTACGTAC\n", "before the first header"),
        (f">a\n{'ACGT' * 5}\n>b\n{AMINO_ACIDS}\n", "'a' looks like DNA"),
        (f">a\n{'ACGT' * 50}\n>b\n{AMINO_ACIDS}\n", "'b' looks like protein"),
        (">a\n..T.....\n>b\nACGTACGT\n", "whether the dots are gaps"),
        (">a\nACGTACGT\n>b\nACGTACGA\n>c\n........\n", "whether the dots are gaps"),
        (">a\nACGTACGT\n>b\n..T.....\n>c\n..T..\n", "'c' stand for .* differ in length"),
        (f">a beta globin of\nHomo sapiens\n{AMINO_ACIDS}\n", "'Homo sapiens' looks like words"),
        (f">a\n{AMINO_ACIDS}\n\nMus musculus\n", "'Mus musculus' looks like words"),
        (">a\nMetValLeuSer---Pro\n", "three-letter code"),
        ("a,NA\nb,ACGTACGT\nc,ACGTACGA\n", "'a,NA' has no sequence"),
        (f"a,{AMINO_ACIDS}\nb,None\nc,{AMINO_ACIDS}\n", "'b,None' has no sequence"),
        ("a\t\nb\tACGTACGT\nc\tACGTACGA\n", "'a' has no sequence"),
        ("a\tAC%TACGT\nb\tACGTACGT\nc\tACGTACGA\n", "'a' has '%'"),
        ("a\tACGTACGT\tGGGGCCCC\nb\tACGTACGT\tGGGGCCCA\n", "2 columns hold sequences"),
        ("3 4\na ACGT\nb ACGA\n", "announces 3 sequences"),
        ("2 4\na         ACGT\nb         ACGA\nc         ACGG\n", "announces 2 sequences"),
        ("0 4\na ACGT\nb ACGA\n", "announces 0 sequences"),
        ("2 5\na ACGT\nb ACGA\n", "of 5 sites"),
        ("2 4\na ACGT\nb ACGA\n\nAC\nAC\n", "of 4 sites"),
        ("2 8\na ACGTACGT\nb ..C.....\n\nCow ........\n", "announces 2 sequences"),
        ("2 4\na ACGT\nb ACGA\n" * 2, "several alignments"),
        ("2 14\nAAAAAAAAAA CC\nGGGGGGGGGG TT\nACACACACAC GG\nTGTGTGTGTG AA\n", "more than one way"),
        ("#mega\n#a ACGT\n#b ACG\n", "'b' has 3 sites where 4"),
        ("#mega\n!Format NSites=5;\n#a ACGT\n#b ACGA\n", "'a' has 4 sites where 5"),
        ("#mega\n!Format NSeqs=3;\n#a ACGT\n#b ACGA\n", "2 sequences, which is not"),
        ("#mega\n#a\n#b\n0.1\n", "distances, not sequences"),
        ("#NEXUS\nbegin distances; matrix a 0; end;", "distances, not sequences"),
        (anagene({"a": "ACGT"}) + anagene({"b": "MKLV"}), "'a' is DNA or RNA but 'b' is a protein"),
        (anagene({"a": "MetVolLeu"}, 2), "'Vol' at site 2"),
        (anagene({"a": "MetVa"}, 2), "'Va' at site 2"),
        (anagene({"a": "ACGT"}) + "; b\nACGA\n;-\n", "follows 'a' lacks a line"),
        ("CLUSTAL W\n\nPan paniscus ACGT\nMus musculus ACGA\n", "not valid Clustal"),
        ("CLUSTAL W\n\na ACGT\n\nCLUSTALW\n", "cut short"),
        ("CLUSTAL W\n\n", "cut short"),
        ("CLUSTAL W\n\na ACGT\n\nCLUSTAL W\n", "cut short"),
        ("CLUSTAL W\n\na ACGT\nb AC\n", "not valid Clustal"),
        ("# STOCKHOLM 1.0\na ACGT\nb ACGA\n", "cut short"),
        ("# STOCKHOLM 1.0\na ACGT\nb ACGA\n//\n" * 2, "several alignments"),
        (NEXUS.format("dna", "a ACGT\na ACGA"), "duplicate name 'a'"),
        (NEXUS.format("standard", "a 0101\nb 0110"), "not DNA or protein"),
        (NEXUS.format("dna", "a ACGT\nb ACGA") * 2, "several alignments"),
        ("#NEXUS\nbegin trees; tree t = (a,b); end;", "no DATA or CHARACTERS"),
    ],
)
def test_bad_input_names_its_cause(text, message):
    with pytest.raises(PhylocahError, match=message):
        read(text)


@pytest.mark.parametrize("between", ["", "-", " ", " - "])
@pytest.mark.parametrize("case", [str, str.upper])
def test_three_letter_code(between, case):
    rows = {"a": ["Met", "Val", "His", "Leu", "Thr"], "b": ["Met", "Trp", "Gln", "Lys", "Asp"]}
    text = fasta(rows, lambda residues: case(between.join(residues)))
    assert content(read(text)) == {"a": "MVHLT", "b": "MWQKD"}


def test_a_name_over_two_lines_and_a_stray_quote():
    assert read('"Homo\nsapiens",ACGTACGT\nb,ACGTACGA\n').names == ("Homo sapiens", "b")
    assert read('"a,ACGTACGT\nb,ACGTACGA\n"c,ACGTACGG\n').names == ('"a', "b", '"c')


def test_names_that_are_bases_before_a_space():
    rows = {"A": "ACGTACGTACGT", "B": "ACGTACGTACGA", "C": "ACGTACGAACGA"}
    assert content(read(table("{} {}")(rows))) == rows


def test_a_title_that_could_be_a_row_is_named():
    rows = family(3, AMINO_ACIDS)
    with pytest.warns(PhylocahWarning, match="title above the sequences: 'Table 1,Primates'"):
        assert content(read(table("{},{}", "Table 1,Primates\n")(rows))) == rows


@pytest.mark.parametrize("numbers", [False, True])
def test_a_workbook(numbers):
    rows, book = family(4) | {'a "b";\tc': family(4)["s0"]}, openpyxl.Workbook()
    for row in [["TP 3"], [], ["Espèce", "Séquence"], *rows.items()]:
        book.active.append([None, *row[:1], *([1.5] if numbers else row[1:])])
    book.save(file := io.BytesIO())
    with open_text(io.BytesIO(file.getvalue())) as source:
        assert holds_sequences(source) != numbers
        if not numbers:
            expected = {name.replace("\t", " "): text for name, text in rows.items()}
            assert content(read_sequences(source)) == expected


@pytest.mark.parametrize("form", ["wrapped", "clustal"])
def test_reading_stops_when_memory_runs_short(monkeypatch, form):
    monkeypatch.setattr(memory, "_BYTES_BETWEEN_CHECKS", 100)
    text = FORMS[form](family(5))
    assert content(read(text)) == family(5)
    with memory.limited_to(50), pytest.raises(PhylocahError, match=r"to read on needs .*MB"):
        read(text)


def test_reading_reports_progress():
    amounts, rows = [], family(6)
    token = progress.reporter.set(lambda *_: nullcontext(amounts.append))
    try:
        read(fasta(rows))
    finally:
        progress.reporter.reset(token)
    assert sum(amounts) == len(rows)


def test_nexus_sets_and_sites_with_several_states():
    text = NEXUS.format("dna", "'a (AC)' A{AG}GT\nb AC(CT)A")
    text += "begin sets; charset third = 3-.\\3; end; begin trees; tree t = (x,; end;"
    assert content(read(text)) == {"a (AC)": "A-GT", "b": "AC-A"}


@pytest.mark.parametrize("between", ["  ", "\n"])
def test_phylip_as_paml_writes_it(between):
    text = f"  2  12\n\nhuman{between}ATG CCC GGG TTT\nchimp{between}ATG CCC --- TTA\n"
    assert content(read(text)) == {"human": "ATGCCCGGGTTT", "chimp": "ATGCCC---TTA"}


def test_phylip_notes_are_left_out():
    rows = family(7)
    with pytest.warns(PhylocahWarning, match="notes .* from 'From a paper of 1982'"):
        assert content(read(phylip(rows) + "\nFrom a paper of 1982\n// NOTE\n 4 9\n")) == rows


def test_paml_names_hold_spaces_and_its_rows_end_at_the_sites_announced():
    text = "2 6\n1.grey seal\nATGCCC\n2.fin whale  ATG\nCCA TAG\n"
    with pytest.warns(PhylocahWarning, match="after them were not read, in '2.fin whale'"):
        assert content(read(text)) == {"1.grey seal": "ATGCCC", "2.fin whale": "ATGCCA"}


@pytest.mark.parametrize("tree", ["((a,b),c);", "((a:0.1,b:0.2)N1,\nc:1)", "\n(a,b,c):0.0\n"])
def test_the_tree_that_ends_a_file_of_hyphy(tree):
    rows = {"a": "ACGT", "b": "ACGA", "c": "ACCA"}
    with pytest.warns(PhylocahWarning, match="tree after the last sequence"):
        assert content(read(fasta(rows) + tree)) == rows


def test_nexus_names_with_hyphens_and_mixed_data():
    text = NEXUS.format("mixed(Standard:1-1, DNA:2-4)", "Aus_bus-cus {01}CGT\n2-b 1C(A,G)A")
    with pytest.warns(PhylocahWarning, match="Only 3 of its 4 columns"):
        assert content(read(text)) == {"Aus_bus-cus": "CGT", "2-b": "C-A"}


def test_an_empty_record_has_only_missing_sites():
    found = content(read(">a\n>b\nACGT\n>c\n*\n>d\nACGA\n>e\n\ufeff"))
    assert list(found.values()) == ["----", "ACGT", "----", "ACGA", "----"]


def test_small_strict_phylip():
    text = " 2 12\nLynx rufusACGTACGTAC GT\nSample 2  ACGTACGTAC GA\n"
    assert content(read(text)) == {"Lynx rufus": "ACGTACGTACGT", "Sample 2": "ACGTACGTACGA"}
    assert read("2 4\nsequence_10 ACGT\nsequence_21 ACGA\n").names == ("sequence_10", "sequence_21")


@pytest.mark.parametrize("names", [("CYT1_MOUSE", "CYT2_HUMAN"), ("Chimpanzee", "Orangoutan")])
@pytest.mark.parametrize("interleaved", [False, True])
def test_phylip_whose_counts_fit_both_ways(names, interleaved):
    rows = dict(zip(names, [AMINO_ACIDS + "MKLVEFFPQW", AMINO_ACIDS + "MKLVEFFPQA"], strict=True))
    firsts = [f"{name} {text[:10]}\n" for name, text in rows.items()]
    seconds = [f"{text[10:]}\n" for text in rows.values()]
    lines = firsts + seconds if interleaved else [firsts[0], seconds[0], firsts[1], seconds[1]]
    assert content(read("2 30\n" + "".join(lines))) == rows


def test_anagene_proteins_and_offsets():
    text = anagene({"a 1": "MetValHisLeuTer", "b": "MetTrp---LysTer"}, 2)
    assert content(read(text)) == {"a 1": "MVHL", "b": "MW-K"}
    text = anagene({"a": "ACGTTGCA", "b": "TTGCAGG"}, offsets=[2, 5])
    assert content(read(text)) == {"a": "ACGTTGCA--", "b": "---TTGCAGG"}


@pytest.mark.parametrize("letters", ["ACGT", AMINO_ACIDS])
@pytest.mark.parametrize(
    "write", [str, str.lower, numbered, lambda text: "\r\n".join(pieces(text, 35))]
)
def test_files_with_no_header_are_named_after_the_file(tmp_path, letters, write):
    for seed in range(12):
        rows = {f"{name}.F": text[:70] for name, text in family(seed, letters).items()}
        paths = [tmp_path / f"{name}.seq.gz" for name in rows]
        for path, text in zip(paths, rows.values(), strict=True):
            path.write_bytes(gzip.compress(write(text).encode()))
        with open_text(paths[0]) as source:
            assert holds_sequences(source)
        assert content(read_sequences(paths)) == rows


def test_rows_numbered_in_turn_are_a_table():
    rows = dict(zip("123", family(8).values(), strict=False))
    assert content(read(table("{} {}")(rows))) == rows


def test_a_long_file_is_checked_and_mended_to_its_end():
    row = AMINO_ACIDS * 500
    clean = fasta({f"s{k}": row for k in range(450)}, lambda text: "\n".join(pieces(text, 60)))
    late = read(f"{clean} >last\n; a comment\n{numbered(row)}\n")
    assert len(late) == 451
    assert len({codes.tobytes() for batch in late.codes() for codes in batch}) == 1
    with pytest.raises(PhylocahError, match="'Mus musculus' looks like words"):
        read(f"{clean}>last\nMus musculus\n{row[11:]}\n")


@pytest.mark.parametrize("size", [1, 7, 100])
def test_records_may_straddle_blocks(monkeypatch, size):
    monkeypatch.setattr("phylocah.io.text._HEAD_SIZE", 200)
    monkeypatch.setattr("phylocah.io.text._BUFFER_SIZE", size)
    for form in ["wrapped", "blank lines", "no final newline", "descriptions", "joined files"]:
        assert content(read(FORMS[form](family(9)))) == family(9)


@pytest.mark.parametrize(
    ("word", "letters"),
    [
        ("sapiens", AMINO_ACIDS),
        ("Felis", AMINO_ACIDS.lower()),
        ("PRECURSOR", AMINO_ACIDS),
        ("mRNA", "ACGTTGCAAC"),
        ("virus", "ACGTTGCAAC"),
    ],
)
def test_the_last_word_of_a_wrapped_header(word, letters):
    with pytest.raises(PhylocahError, match=f"'{word}' looks like words"):
        read(f">a\n{word}\n{letters}\n>b\n{letters}\n")


@pytest.mark.parametrize(
    "lines", [("MKLV", AMINO_ACIDS), ("atg", "ACGTTGCAAC"), ("mklvefpq", "MKLVEFPQ", "mk")]
)
def test_a_short_or_masked_first_line_is_no_word(lines):
    assert content(read(">a\n" + "\n".join(lines))) == {"a": "".join(lines).upper()}


def test_inosine_and_stars_in_dna_are_missing():
    assert content(read(">a\nGGIACiGT*ACGT\n")) == {"a": "GG-AC-GT-ACGT"}
    assert content(read(f">a\n{'ACGTRY' * 20}I\n")) == {"a": "ACGT--" * 20 + "-"}


@pytest.mark.parametrize("peptide", ["GAGAGSGAGAGIGAGA", "MKIVTGSAIRDAHGTCA", "AAIA", "CCTSICGAYK"])
def test_peptides_whose_letters_could_all_be_bases(peptide):
    assert content(read(f">a\n{peptide}\n")) == {"a": peptide}


@pytest.mark.parametrize("peptide", ["MKIVSWIRDHIY", "gigavikgiaaa"])
def test_a_peptide_whose_letters_could_all_be_bases_among_dna(peptide):
    genes = "".join(f">g{k}\nACGTACGTACGT\n" for k in range(30))
    with pytest.raises(PhylocahError, match="'p' looks like protein but others are DNA"):
        read(f"{genes}>p\n{peptide}\n")
    assert content(read(f"{genes}>p\nGGIACIGGIAAI\n"))["p"] == "GG-AC-GG-AA-"


def test_nexus_marks_and_quoted_names():
    text = NEXUS.format("protein gap=_ matchchar=.", "'Homo sapiens 1' MKLX\nb_2 ._V.")
    assert content(read(text)) == {"Homo sapiens 1": "MKL-", "b_2": "M-V-"}


def test_a_stop_in_the_last_column_of_an_alignment_is_a_missing_site():
    assert content(read(">a\nMKLV*\n>b\nMKLVE\n")) == {"a": "MKLV-", "b": "MKLVE"}


def test_alphabets():
    assert content(read(">a\nacguNRY?-T\n")) == {"a": "ACGT-----T"}
    assert content(read(">a\nMNLXBZJ*E\n")) == {"a": "MNL-----E"}
    assert content(read(">a\nACGTN\n", alphabet="protein")) == {"a": "ACGTN"}
    with pytest.raises(PhylocahError, match="'L' at site 2, which is not a DNA letter"):
        read(">a\nMLE\n", alphabet="dna")


def names(headers, naming):
    return list(read(fasta(dict.fromkeys(headers, "ACGT")), names=naming).names)


def test_names():
    headers = ["Black Bear", "NM_1.2 Homo sapiens", "sp|P1| x", "s1 liver", "s1 heart", "=a(b):'c'"]
    assert names(headers, "auto") == ["Black Bear", "NM_1.2", "sp|P1|", *headers[3:]]
    assert names(headers, "header") == headers
    assert names(headers[:4], "id") == ["Black", "NM_1.2", "sp|P1|", "s1"]
    assert read_sequences({"s1 liver": "ACGT"}).names == ("s1 liver",)
    assert read("#1 liver\tACGT\n#2 heart\tACGA\n").names == ("#1 liver", "#2 heart")


def test_species():
    expected = {
        "NM_018947.6 Homo sapiens cytochrome c, mRNA": "Homo sapiens NM_018947.6",
        "gb|BC021994.1| [organism=Homo sapiens] [gcode=1]": "Homo sapiens gb|BC021994.1|",
        "XM_003896182.3 PREDICTED: Papio anubis cytochrome c": "Papio anubis",
        "NP_031834.1 Cytochrome c, somatic [Mus musculus]": "Mus musculus",
        "sp|P00004|CYC_HORSE Cytochrome c OS=Equus caballus OX=9796 GN=CYCS": "Equus caballus",
        "KX156774.2 Zika virus strain ZIKV": "Zika virus",
        "gi|2765658|emb|Z78533.1|CIZ78533 C.irapeanum 5.8S rRNA gene": "C.irapeanum",
        "sp|P00044|CYC1_YEAST c OS=Pichia sp. (strain ATCC 1 / S2) OX=5": "Pichia sp.",
        "UniRef90_P00008 Cytochrome c n=5 Tax=Lepus timidus TaxID=62621": "Lepus timidus",
        "1HDA_1|Chains A, C|HEMOGLOBIN (ALPHA CHAIN)|Bos taurus (9913)": "Bos taurus",
        "NM_017076.2 Rattus norvegicus poliovirus receptor (Pvr)": "Rattus norvegicus",
        "NR_044648.2 [Clostridium] innocuum strain B-3 16S": "[Clostridium] innocuum",
        "WP_000001.1 RecA [[Eubacterium] rectale]": "[Eubacterium] rectale",
        "NR_074224.1 Candidatus Pelagibacter ubique 16S": "Candidatus Pelagibacter ubique",
        "AB000001.1 Bacillus cf. cereus 16S": "Bacillus cf. cereus",
        "NC_001416.1 Enterobacteria phage lambda, complete": "Enterobacteria phage lambda",
        "NP_000001.1 x [Pan troglodytes] >NP_000002.1 x [Pan paniscus]": "Pan troglodytes",
        "AB000002.1\xa0Lynx\xa0lynx pasted from a page": "Lynx lynx",
        "s1 Liver sample": "s1",
    }
    with pytest.warns(PhylocahWarning, match="No species was found in 1 header.*'s1'"):
        assert names(expected, "species") == list(expected.values())


def test_genbank():
    genes = records({"AB000001.1": "ACGTACGT", "AB000002.1": "ACGTACGA"})
    for gene, species in zip(genes, ["Felis catus", "Lynx lynx"], strict=True):
        gene.description, gene.annotations["organism"] = "cytochrome b", species
    text = "".join(gene.format("genbank") for gene in genes)
    assert content(read(text)) == {"AB000001.1": "ACGTACGT", "AB000002.1": "ACGTACGA"}
    assert read(text, names="species").names == ("Felis catus", "Lynx lynx")
    with pytest.raises(PhylocahError, match="cut short"):
        read(text[:-6])


def test_a_small_aligned_file_loads_nothing_that_it_does_not_need(examples):
    script = (
        "import sys, phylocah; phylocah.read_sequences(sys.argv[1]);"
        "print(*{'numba', 'phylocah.seq.align.mafft'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", script, examples / "primates.fasta"]
    assert subprocess.check_output(command).strip() == b""


@pytest.mark.parametrize(
    ("name", "count", "sites"),
    [
        ("aligned/primates.nex", 12, 898),
        ("aligned/sars_cov_2_europe_aligned.fasta.xz", 28, 29903),
        ("formats/aster_pearson.pro", 1, 107),
        ("formats/avian_ovomucoids.nex", 89, 88),
        ("formats/Crab_rRNA.meg", 13, 421),
        ("formats/Drosophila_Adh.meg", 11, 762),
        ("formats/anagene_globines.edi", 6, 146),
        ("formats/emboss_globins.aln", 7, 164),
        ("formats/interleaved_example.phy", 17, 1998),
        ("formats/reference_dna.phy", 6, 13),
        ("formats/hedgehog.aln", 5, 447),
        ("formats/ids-with-spaces.phy", 18, 162),
        ("formats/reference_dna2.phy", 6, 39),
        ("formats/rfam2.seed.txt", 13, 153),
        ("protein/globins45.sto", 45, 156),
        ("tables/six_especes_30nt.txt", 6, 30),
    ],
)
def test_real_files(shared, name, count, sites):
    sequences = read_sequences(shared / name)
    assert (len(sequences), sequences.sites) == (count, sites)


@pytest.mark.parametrize(
    "twins", [("h3n2_na_20.fasta", "h3n2_na_20.phylip"), ("muscle.fa", "muscle.aln")]
)
def test_real_twins(shared, twins):
    first, second = (content(read_sequences(shared / "formats" / name)) for name in twins)
    assert first == second


def test_real_tables_are_not_sequences(shared):
    for path in [*shared.glob("tables/*"), *shared.glob("formats/*dist*"), *shared.glob("*/*.res")]:
        with open_text(path) as source:
            assert holds_sequences(source) == (path.name == "six_especes_30nt.txt"), path


def test_a_comment_may_come_before_the_word_nexus():
    data = "begin data; dimensions ntax=2 nchar=4; matrix\na ACGT\nb ACGA\n; end;"
    assert list(read(f"[made by hand]\n#NEXUS\n{data}").texts()) == ["ACGT", "ACGA"]
