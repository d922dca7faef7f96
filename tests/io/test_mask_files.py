"""A mask is read as BED only if it is one."""

import openpyxl
import pytest

import phylocah as pc
from phylocah.io.sequences.bed import read_bed


@pytest.fixture
def read(tmp_path):
    def ranges(name, text):
        (tmp_path / name).write_text(text)
        mask = read_bed(tmp_path / name)
        return mask and mask.ranges

    return ranges


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("m.txt", "ref\t2\t3\nref\t6\t9\n"),
        ("m.tsv", "chrom\tstart\tend\tnote\nref\t2\t3\tx, 1\nref\t6\t9\ty\n"),
        ("m.bed", "name,from,to\nref,2,3\nref,6,9\n"),
        ("m.txt", "3\n7-9\n"),
        ("m.bed", "POS\n3\n# a repeat\n7..9\n"),
    ],
)
def test_sites_3_and_7_to_9(read, name, text):
    assert read(name, text) == ((2, 3), (6, 9))


def test_sites_and_names_may_be_listed_in_a_workbook(tmp_path):
    for name, cells in (("sites", [2, "4-5"]), ("names", ["c"])):
        book = openpyxl.Workbook()
        for cell in cells:
            book.active.append([cell])
        book.save(tmp_path / f"{name}.xlsx")
    rows = {"a": "ACGTACGTACGT", "b": "ATGAACGTACGA", "c": "ACGTACGTACGG"}
    options = {"mask": tmp_path / "sites.xlsx", "exclude": tmp_path / "names.xlsx"}
    matrix = pc.distances(rows, model="snp", align="never", **options)
    assert (matrix.names, matrix.values.tolist()) == (("a", "b"), [1])


@pytest.mark.parametrize(
    ("name", "text", "code"),
    [
        ("m.csv", "Name,Type,Minimum,Maximum\nrepeat,misc,3,9\n", "files.mask-unclear"),
        ("m.tsv", "gene\tfirst\tlast\nrpoB\t3\t9\n", "files.mask-unclear"),
        ("m.csv", "3,7,9\n", "files.mask-unclear"),
        ("m.bed", "repeat,misc,3,9\n", "files.mask-line"),
        ("m.txt", "3\nref 6 9\n", "files.mask-line"),
        ("m.txt", "sampleA\nsampleB\n", "files.mask-line"),
        ("m.txt", "0\n3\n", "files.mask-no-site"),
    ],
)
def test_other_tables_are_a_question(read, name, text, code):
    with pytest.raises(pc.PhylocahError) as caught:
        read(name, text)
    assert caught.value.code == code


@pytest.mark.parametrize("text", ["", "# none\n", "Chrom\tChromStart\tChromEnd\tComment\n"])
def test_a_mask_with_no_site_masks_nothing(read, text):
    with pytest.warns(pc.PhylocahWarning, match="nothing is masked"):
        assert read("m.bed", text) is None
