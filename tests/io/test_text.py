import bz2
import gzip
import io
import lzma
import random
import subprocess
import sys
import tarfile
import zipfile

import openpyxl
import pytest

from phylocah.errors import PhylocahError
from phylocah.io import text
from phylocah.io.text import open_text

TEXT = ">Être humain\nACGT\n>cœur à 37 °C\nACGA\n"
PACKERS = [gzip.compress, bz2.compress, lzma.compress]


def read(data):
    with open_text(io.BytesIO(data)) as source:
        return "".join(source.lines)


def zipped(*members):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for member in members:
            archive.writestr(member, "x")
    return file.getvalue()


@pytest.mark.parametrize("pack", [bytes, *PACKERS])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_every_way_of_saving_gives_the_same_text(pack, end, encoding):
    assert read(pack(TEXT.replace("\n", end).encode(encoding))) == TEXT


def test_short_texts_are_not_taken_for_another_encoding():
    draw = random.Random(0)
    words = ["Être", "à", "°", "Müller", "»", "ø", "µ", "œ", "€", "Ñandú", "Žilina"]
    for encoding in ["utf-8", "cp1252", "utf-16"] * 60:
        choices = words if encoding == "cp1252" else [*words, "猫", "Человек", "🐍"]
        content = "".join(f">{draw.choice(choices)}\nACGT\n" for _ in range(draw.randint(1, 3)))
        assert read(content.encode(encoding)) == content


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize("size", range(40, 46))
def test_letters_and_line_ends_may_straddle_chunks(monkeypatch, encoding, size):
    monkeypatch.setattr(text, "_START_SIZE", size * 2 if encoding == "utf-16" else size)
    assert read((TEXT * 30).replace("\n", "\r\n").encode(encoding)) == TEXT * 30


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_late_first_accent(encoding):
    content = ">a\nACGT\n" * 100_000 + TEXT
    assert read(content.encode(encoding)) == content


@pytest.mark.parametrize("name", ["Chèvre", "Chimpanzé"])
def test_mac_roman_is_not_read(name):
    with pytest.raises(PhylocahError, match="Save it as plain text in UTF-8"):
        read(f">{name}\rACGT\r".encode("mac_roman"))


def test_a_late_change_of_encoding_is_refused():
    with pytest.raises(PhylocahError, match=r"later accents.*Save it as UTF-8"):
        read(TEXT.encode() + b"ACGT\n" * 1_000_000 + TEXT.encode("cp1252"))


@pytest.mark.parametrize(("name", "pack"), [("a.gz", bytes), ("a.xz", gzip.compress)])
def test_the_extension_is_ignored(tmp_path, name, pack):
    (tmp_path / name).write_bytes(pack(TEXT.encode()))
    with open_text(tmp_path / name) as source:
        assert source.head == TEXT


@pytest.mark.parametrize("pack", PACKERS)
def test_compressed_standard_input(pack):
    script = "from phylocah.io.text import open_text\n"
    script += "with open_text('-') as s: print(ascii([*s.lines][0]))"
    run = subprocess.run(
        [sys.executable, "-c", script], input=pack(TEXT.encode()), capture_output=True, check=True
    )
    assert run.stdout.decode().strip() == ascii(">Être humain\n")


@pytest.mark.parametrize("pack", PACKERS)
def test_cut_and_damaged_archives(pack):
    data = pack("".join(random.Random(0).choices("ACGT\n", k=5000)).encode())
    with pytest.raises(PhylocahError, match="cut short"):
        read(data[:-30])
    with pytest.raises(PhylocahError, match="damaged"):
        read(data[:500] + bytes(8) + data[508:])


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf \r\n", "empty"),
        (gzip.compress(b"", mtime=0), "empty"),
        (zipped("[Content_Types].xml", "word/document.xml"), "Word"),
        (zipped("a.fasta"), "zip archive"),
        (tarfile.TarInfo("a.fasta").tobuf(), "tar archive"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "old Word or Excel"),
        (b"%PDF-1.7\n", "PDF"),
        (b"{\\rtf1\\ansi >a", "RTF"),
        (b"@read1\nACGT\n+\n>III\n", "FASTQ"),
        (b"#FormatVersion Mauve1\n> 1:1-4 + a.fa\nACGT\n", "XMFA"),
        (b">1:1-4 + adk\nACGT\n>2:1-4 + adk\nACGA\n=\n", "XMFA"),
        (b">query\nMKLVEF\n>hit\n-KLpqVEF\n", "A3M"),
        (b"CHR\tPOS\tREF\ts1\nchr\t4\tA\tG\n", "snippy's table"),
        (b"CHROM\tPOS\tTYPE\tREF\tALT\n", "snippy's list"),
        (b"a gene\n\nx.seq  Length: 8  Check: 12  ..\n\n 1 ACGTACGT\n", "GCG file"),
        (b"Seq-entry ::= set {\n", "ASN.1"),
        (b"BLASTN 2.13.0+\n", "BLAST"),
        (b"HMMER3/f [3.3]\n", "profile HMM"),
        (b"H\tVN:Z:1.0\n", "GFA"),
        (b'[{"name": "a"}]', "JSON"),
        (b"\t\0\0\0\x0eSnapGene", "SnapGene"),
        (b">P1;CRAB\nalpha crystallin\nMDITIHNP*\n", "PIR"),
        (b"##fileformat=VCFv4.2\n", "VCF"),
        (bytes(range(256)) + bytes(9), "not text"),
        (b"name,x\na,1\0\nb,2\n", "not text"),
        (">a\nACGT\n".encode("utf-16-le"), "not text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_files_are_named(data, message):
    with pytest.raises(PhylocahError, match=message):
        read(data)


@pytest.mark.parametrize(
    "content",
    [
        ">a\nMKLVef\n>b\nM-LVef\n",
        ">a\naacACGT\n>b\ncACGT\n",
        ">a\nac-gt\n>b\na-g\n",
        ">1:1-4 + a\nACGT\n",
    ],
)
def test_fasta_that_resembles_another_format_is_let_through(content):
    assert read(content.encode()) == content


def test_a_workbook_gives_its_cells_and_its_lines():
    book = openpyxl.Workbook()
    for row in (["name", 'a "b"'], [], ["two\nlines", 1.5]):
        book.active.append(row)
    book.save(file := io.BytesIO())
    with open_text(io.BytesIO(file.getvalue())) as source:
        assert source.sheet == [["name", 'a "b"'], [], ["two\nlines", "1.5"]]
        assert list(source.lines) == ['name\t"a ""b"""\n', "two lines\t1.5\n"]


def test_missing_files_and_folders(tmp_path):
    with (
        pytest.raises(PhylocahError, match="gone: This file cannot be read"),
        open_text(tmp_path / "gone"),
    ):
        pass
    with pytest.raises(PhylocahError, match="folder"), open_text(tmp_path):
        pass


def test_other_faults_are_not_blamed_on_the_file():
    with pytest.raises(BrokenPipeError), open_text(io.BytesIO(gzip.compress(b"a\n"))):
        raise BrokenPipeError


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_LINE_BYTES"])
def test_limits_count_decompressed_bytes(monkeypatch, limit):
    monkeypatch.setattr(text, limit, 1_000_000)
    assert len(read(gzip.compress(b"A" * 1_000_000))) == 1_000_000
    with pytest.raises(PhylocahError, match="the limit"):
        read(gzip.compress(b"A" * 1_000_001))
