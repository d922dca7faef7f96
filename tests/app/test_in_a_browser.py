"""From upload to download, in Chromium."""

import shlex
import shutil
from io import StringIO
from pathlib import Path

from Bio import Phylo

from tests.view.browsing import centre

MATRIX = "\tA\tB\tC\tD\nA\t0\t2\t6\t10\nB\t2\t0\t5\t9\nC\t6\t5\t0\t4\nD\t10\t9\t4\t0\n"


def follow(page, action, *arguments):
    """Do what sends a form, and wait until its step has ended."""
    with page.expect_navigation():
        action(*arguments)
    page.wait_for_selector("main:not(:has(#waiting))")
    page.wait_for_load_state()


def download_all(page):
    files = {}
    for link in page.locator(".downloads a").all():
        with page.expect_download() as started:
            link.click()
        files[started.value.suggested_filename] = started.value.path().read_bytes()
    return files


def check_the_copied_commands(page, phylocah, files):
    page.click("[data-copy=command]")
    for line in page.evaluate("navigator.clipboard.readText()").splitlines():
        assert phylocah(*shlex.split(line)[1:]).code == 0
    assert [name for name, data in files.items() if Path(name).read_bytes() != data] == []


def test_a_tree_is_built_rerooted_by_a_click_and_made_again_by_its_commands(
    page, phylocah, examples
):
    shutil.copy(examples / "primates.fasta", "mes espèces.fasta")
    Path("homes.csv").write_text("name,home\nPan,Africa\nGorilla,Africa\nPongo,Asia\n")
    follow(page, page.set_input_files, "#files", "mes espèces.fasta")
    assert page.inner_text("#summary") == "12 DNA sequences"
    follow(page, page.click, "#quick .main")

    page.set_input_files("#look-metadata", "homes.csv")
    page.check("#look-italic")
    page.evaluate("scrollTo(0, 0)")
    # The branch of two sisters is the one that runs halfway between their rows.
    rows = [page.locator(f"#figure text:text('{name}')") for name in ("Homo", "Pan")]
    middle = sum(centre(row)[1] for row in rows) / 2
    branches = map(centre, page.locator("[data-branch]").all())
    [place] = [(x, y) for x, y in branches if abs(y - middle) < 3]
    follow(page, page.mouse.click, *place)

    for form in ("look", "settings"):
        assert page.input_value(f"#{form}-outgroup") == "Homo_sapiens,Pan"
    assert page.is_visible("#rebuild"), "the methods paragraph tells of another root"
    assert page.locator("#figure text:text('Asia')").count() == 1
    files = download_all(page)
    assert sorted(Path(name).suffix for name in files) == [
        ".html",
        ".nex",
        ".nwk",
        ".pdf",
        ".png",
        ".svg",
        ".txt",
    ]
    tree = Phylo.read(StringIO(files["mes espèces-tree-figure.nwk"].decode()), "newick")
    assert ["Homo_sapiens", "Pan"] in [
        sorted(tip.name for tip in c.get_terminals()) for c in tree.root
    ]
    check_the_copied_commands(page, phylocah, files)

    follow(page, page.click, "#rebuild")
    assert page.is_checked("#look-italic") and not page.is_visible("#rebuild")
    assert page.locator("#figure text:text('Asia')").count() == 1
    page.go_back()

    page.reload()
    assert page.is_checked("#look-italic")
    page.go_back()
    assert page.locator("#command").inner_text().count("phylocah ") == 1
    with page.expect_popup() as opened:
        page.click("#open")
    opened.value.wait_for_selector("#tree text", state="attached")


def test_pasted_cells_give_a_french_correction_that_prints_in_one_step(page):
    follow(page, page.click, "[name=lang][value=fr]")
    page.fill("#pasted", MATRIX)
    follow(page, page.click, ".paste button")
    assert page.locator(".names li").all_inner_texts() == list("ABCD")
    page.focus("[name=job]")
    page.keyboard.press("ArrowLeft")  # the last job, by the keyboard
    follow(page, page.click, "#correction .main")
    lesson = page.frames[1]
    assert lesson.get_attribute("html", "lang") == page.get_attribute("html", "lang") == "fr"
    assert "7,5" in lesson.text_content("main")  # the last merge: (6 + 10 + 5 + 9) / 4
    lesson.evaluate("() => { window.print = () => { window.printed = true; }; }")
    page.click("#print")
    assert lesson.evaluate("window.printed")


def test_dropped_files_and_a_remedy_lead_to_clusters_and_their_workbook(page, phylocah):
    genes = {
        "one.fa": ">a\nACGTACGTAC\n>b\nACGTACGTAA\n>c\nACGTTTGTCC\n",
        "two.fa": ">a\nGGATCCATGC\n>b\nGGATCCATGC\n>c\nGGATCGATGC\n",
    }
    for name, text in genes.items():
        Path(name).write_text(text)
    drop = """genes => {
        const dataTransfer = new DataTransfer();
        for (const name in genes) dataTransfer.items.add(new File([genes[name]], name));
        document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    }"""
    follow(page, page.evaluate, drop, genes)
    follow(page, page.click, ".error button:has-text('Join the genes')")
    page.click("text=Outbreak clusters")
    page.fill("#snp-outbreak-threshold", "1")
    follow(page, page.press, "#snp-outbreak-threshold", "Enter")
    rows = [row.split("\t")[:2] for row in page.locator("#table tr").all_inner_texts()]
    assert rows[1:] == [["a", "1"], ["b", "1"], ["c", "2"]]
    files = download_all(page)
    assert "one-clusters.xlsx" in files
    check_the_copied_commands(page, phylocah, files)
