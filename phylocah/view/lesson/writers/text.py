"""A lesson for the terminal, 80 columns wide."""

import textwrap
from collections.abc import Iterator

from rich.cells import cell_len

from phylocah.view.lesson.document import Block, Document, Drawing, Equations, Paragraph, Table
from phylocah.view.tree.settings import PictureSettings
from phylocah.view.tree.text_tree import draw_text_tree

WIDTH = 80

_MOST_TIPS = 24
_FRAMES = {"chosen": "[{}]", "tied": "({})"}


def to_text(document: Document) -> str:
    parts = [_underline(document.title, "=")]
    for section in document.sections:
        parts.append(_underline(section.title, "-"))
        for block in section.blocks:
            text = "\n".join(line.rstrip() for line in _write_block(block, document))
            if isinstance(block, Equations) and parts[-1].endswith(":"):
                text = f"{parts.pop()}\n{text}"
            parts.append(text)
    return "\n\n".join(parts) + "\n"


def draw_tree(document: Document, block: Drawing) -> str:
    """Return the tree to scale, or with its lengths; an unrooted one is drawn once, both ways."""
    cast, lengths = document.cast, "\n".join(_list_branches(document) if block.lengths else ())
    if lengths and cast.tree.rooted:
        return lengths
    cuts, aliases = (
        [document.cut] if document.cut else [],
        zip(cast.tree.names, cast.names, strict=True),
    )
    look = PictureSettings(cuts, aliases=dict(aliases), max_tips=_MOST_TIPS, lang=document.say.lang)
    return "\n\n".join(filter(None, [draw_text_tree(document.tree, look), lengths]))


def _list_branches(document: Document) -> Iterator[str]:
    cast, say = document.cast, document.say
    yield from (say("tree_lengths"), "")
    waiting = [(cast.tree.root, "  ", "  ")]  # a node, what starts its line and those of its parts
    while waiting:
        node, start, below = waiting.pop()
        yield start + cast.label(node)
        for child in reversed(cast.children[node]):
            fork, stem = "└ " if child == cast.children[node][-1] else "├│"
            length = say.decimal(cast.tree.length[child]).text
            waiting.append((child, f"{below}{fork}─ {length} ─ ", f"{below}{stem} "))


def _underline(title: str, rule: str) -> str:
    return f"{title}\n{rule * min(cell_len(title), WIDTH)}"


def _write_block(block: Block, document: Document) -> Iterator[str]:
    if isinstance(block, Paragraph):
        yield from _wrap(block.text, "")
    elif isinstance(block, Equations):
        for line in block.add_signs():
            terms = [f"{sign} {term.plain}".lstrip() for sign, term in line]
            rows = [f"  {terms[0]}"]
            for term in terms[1:]:
                if cell_len(f"{rows[-1]} {term}") <= WIDTH:
                    rows[-1] += f" {term}"
                else:
                    rows += _wrap(term, " " * 6)
            yield from rows
    elif isinstance(block, Table):
        yield from _write_table(block)
    else:
        yield draw_tree(document, block) if isinstance(block, Drawing) else block.text


def _wrap(text: str, indent: str) -> list[str]:
    return textwrap.wrap(
        text,
        WIDTH,
        initial_indent=indent,
        subsequent_indent=indent * 2,
        break_on_hyphens=False,
        break_long_words=False,
    )


def _write_table(table: Table) -> Iterator[str]:
    yield from _wrap(table.caption, "")
    for number, band in enumerate(table.split_columns(WIDTH)):
        widths = band.widths
        if number:
            yield ""
        for row in band.rows:
            line = ""
            for column, (cell, width) in enumerate(zip(row, widths, strict=False)):
                text = _FRAMES.get(cell.mark, " {} ").format(cell.text)
                gap = width - 2 - cell_len(cell.text)
                line += text + " " * gap if column < band.text_columns else " " * gap + text
            yield line
