"""A lesson as Markdown with GitHub's tables. Formulas are plain text, which any viewer shows."""

import re

from phylocah.view.lesson.document import Block, Document, Equations, Paragraph, Table, Verbatim
from phylocah.view.lesson.writers.text import draw_tree

# An underscore inside a word is no mark. The last two would start a link.
_MARKS = re.compile(r"[\\`*\[\]<>&|~$#^@]|(?<![^\W_])_|_(?![^\W_])|:(?=\S)|(?<=www)\.")
_ROLES = {"plain": "{}", "key": "**{}**", "note": "> {}"}
_CELLS = {"chosen": "**\\[{}\\]**", "tied": "({})"}


def to_markdown(document: Document) -> str:
    parts = [f"# {_escape(document.title)}"]
    for section in document.sections:
        parts.append(f"## {_escape(section.title)}")
        parts += [_write_block(block, document) for block in section.blocks]
    return "\n\n".join(parts) + "\n"


def _escape(text: str) -> str:
    return _MARKS.sub(r"\\\g<0>", text)


def _write_block(block: Block, document: Document) -> str:
    if isinstance(block, Paragraph):
        return _ROLES[block.role].format(_escape(block.text))
    if isinstance(block, Equations):
        lines = (
            " ".join(f"{sign} {term.plain}" for sign, term in line) for line in block.add_signs()
        )
        return "\n".join(f"-{_escape(line)}" for line in lines)
    if isinstance(block, Table):
        columns = len(block.rows[0])
        rows = [
            [_CELLS.get(cell.mark, "{}").format(_escape(cell.text)) for cell in row]
            for row in block.rows
        ]
        rows.insert(1, [":--" if k < block.text_columns else "--:" for k in range(columns)])
        table = "\n".join(f"| {' | '.join(row + [''] * (columns - len(row)))} |" for row in rows)
        return f"*{_escape(block.caption)}*\n\n{table}" if block.caption else table
    text = block.text if isinstance(block, Verbatim) else draw_tree(document, block)
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}text\n{text}\n{fence}"
