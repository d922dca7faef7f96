"""A lesson as an A4 document for pdflatex, with the tree in TikZ."""

import re
import unicodedata
from collections.abc import Iterator

from phylocah.view.lesson.document import Block, Document, Equations, Paragraph, Table, Verbatim
from phylocah.view.lesson.writers.figures import Moment, Plan
from phylocah.view.lesson.writers.typeset import Style, typeset
from phylocah.view.style import palette

_PREAMBLE = r"""\documentclass[a4paper,11pt]{article}
\usepackage[T1]{fontenc}
\usepackage{lmodern,amsmath,booktabs,graphicx,parskip,tikz}
\usepackage[margin=2cm]{geometry}
\raggedright \frenchspacing \hyphenpenalty=10000 \setlength{\fboxsep}{1.5pt}
\newsavebox{\fitted}
\newcommand{\fit}[1]{\sbox{\fitted}{#1}\ifdim\wd\fitted>\dimexpr\linewidth-3em\relax
  \resizebox{\dimexpr\linewidth-3em}{!}{\usebox{\fitted}}\else\usebox{\fitted}\fi}
\newcommand{\calculation}[1]{{\leftskip=1em\hangindent=2em\lineskiplimit=3pt\lineskip=3pt #1\par}}
\newcommand{\term}[1]{\fit{$\displaystyle #1$}}
\newcommand{\chosen}[1]{\fbox{\bfseries #1}}
\newcommand{\tied}[1]{\underline{#1}}"""

# Braces also keep apart what the font would join into a dash or a quotation mark.
_ESCAPES = str.maketrans(
    {mark: "\\" + mark for mark in "#$%&_{}"}
    | {mark: f"{{{mark}}}" for mark in "[]*"}
    | {mark: mark + "{}" for mark in "-,'<>"}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
    | {"`": r"\textasciigrave{}", "\u00a0": "~"}
)
_SYMBOLS = {
    "×": r"\times",
    "−": "-",
    "≈": r"\approx",
    "·": r"\cdot",
    "²": "^2",
    "√": r"\surd",
    "Σ": r"\Sigma",
    "Π": r"\Pi",
    "Δ": r"\Delta",
}
_GREEK_NAMES = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho"
_GREEK_NAMES += " sigma tau upsilon phi chi psi omega"
_SYMBOLS |= zip("αβγδεζηθικλμνξπρστυφχψω", ("\\" + n for n in _GREEK_NAMES.split()), strict=True)
# What LaTeX knows, and the T1 fonts hold. Any other character prints as its code point.
_KNOWN = re.compile("[\0-\x7f¡-¬®-ÿĀ-ĥĨ-ķĹ-ľŁ-ňŊ-ťŨ-žȘ-ț–—‘’“”…€]")
_LONGEST_WORD, _TABLE_ROOM = 30, 104
_ROLES = {"plain": "%s", "key": r"\textbf{%s}", "note": r"\textit{%s}"}
_MARKS = {"chosen": r"\chosen{%s}", "tied": r"\tied{%s}"}


def to_latex(document: Document) -> str:
    parts = [rf"{{\LARGE\bfseries {_escape(document.title)}\par}}"]
    for section in document.sections:
        parts.append(rf"\subsection*{{{_prose(section.title)}}}")
        parts += ["\n".join(_block(block, document)) for block in section.blocks]
    body = unicodedata.normalize("NFC", "\n\n".join(parts))
    unknown = sorted(set(_KNOWN.sub("", body)) | _SYMBOLS.keys() & set(body))
    declared = [rf"\DeclareUnicodeCharacter{{{ord(c):04X}}}{{{_stand_in(c)}}}" for c in unknown]
    return "\n".join([_PREAMBLE, *declared, r"\begin{document}", body, r"\end{document}", ""])


def _stand_in(character: str) -> str:
    if character in _SYMBOLS:
        return rf"\ensuremath{{{_SYMBOLS[character]}}}"
    return rf"\scalebox{{0.5}}{{[U+{ord(character):04X}]}}\allowbreak{{}}"


def _escape(text: str) -> str:
    return text.translate(_ESCAPES)


def _prose(text: str) -> str:
    """Escape, and let a very long word break anywhere."""
    return " ".join(
        "\\allowbreak\n".join(_escape(word[k : k + 4]) for k in range(0, len(word), 4))
        if len(word) > _LONGEST_WORD
        else _escape(word)
        for word in unicodedata.normalize("NFC", text).split(" ")
    )


def _symbols(text: str) -> str:
    text = re.sub(r"(?<=\d),(?=\d)", "{,}", text).replace(";", r"\,;\,")
    text = re.sub(r"\b(ln|min|max|det)\b", r"\\\1 ", text)
    text = re.sub(r"(?<=[ngkP])([123])\b", r"_\1", text)
    text = re.sub(r"e([−+]\d+)", r"\\cdot 10^{\1}", text)
    return re.sub("[^\0-\x7f]", lambda c: _SYMBOLS.get(c[0], rf"\text{{{c[0]}}}") + " ", text)


_STYLE = Style(
    _symbols,
    lambda name: rf"\text{{{_escape(name)}}}",
    r"\mathopen{}\left(%s\right)\mathclose{}",
    r"\frac{%s}{%s}",
    r"\sqrt{%s}",
    "^{%s}",
)


def _block(block: Block, document: Document) -> Iterator[str]:
    if isinstance(block, Paragraph):
        ending = r"\nopagebreak" if block.text.endswith(":") else ""
        yield _ROLES[block.role] % _prose(block.text) + ending
    elif isinstance(block, Equations):
        for line in block.add_signs():
            terms = [(_symbols(sign), typeset(term, _STYLE)) for sign, term in line]
            boxes = (rf"\term{{{sign and '{}' + sign} {term}}}" for sign, term in terms)
            yield r"\calculation{" + "\\allowbreak\n  ".join(boxes) + "}"
    elif isinstance(block, Table):
        yield from _table(block)
    elif isinstance(block, Verbatim):
        yield r"{\ttfamily\small\parskip=0pt"
        for text in block.text.split("\n"):
            letters = unicodedata.normalize("NFC", text).replace(" ", "\u00a0")
            yield r"\mbox{}" + _prose(letters).replace("'", r"\textquotesingle") + r"\par"
        yield "}"
    else:
        yield from _tree(document, block.lengths)


def _caption(text: str) -> str:
    return rf"{{\small {_prose(text)}\par}}\nopagebreak"


def _table(table: Table) -> Iterator[str]:
    if table.caption:
        yield _caption(table.caption)
    for band in table.bands(_TABLE_ROOM):
        columns = "".join("l" if k < band.text_columns else "r" for k in range(len(band.widths)))
        yield rf"\hspace*{{1em}}\fit{{\small\begin{{tabular}}{{{columns}}}\toprule"
        for row in band.rows:
            cells = (_MARKS.get(cell.mark, "%s") % _escape(cell.text) for cell in row)
            yield " & ".join(cells) + (r" \\\midrule" if row is band.rows[0] else r" \\")
        yield r"\bottomrule\end{tabular}}\par"


def _tree(document: Document, lengths: bool) -> Iterator[str]:
    plan, moment = Plan(document, lengths), Moment(document, document.sections[-1])
    bottom = plan.rows - 0.3
    colours = {fork.node: moment.colour(fork.node)[1:] for fork in plan.forks}
    for code in sorted({*colours.values(), palette.ALERT[1:]}):
        yield rf"\definecolor{{c{code}}}{{HTML}}{{{code}}}"
    row = 0.45 if lengths else 0.6
    if lengths or plan.first:
        yield _caption(document.say("tree_lengths" if lengths else "tree_top"))
    yield rf"\hspace*{{1em}}\fit{{\begin{{tikzpicture}}[x=10cm,y=-{row}cm,font=\small]"
    for fork in plan.forks:
        paths = (f"({fork.x:.4f},{fork.y:.3f}) |- ({x:.4f},{y:.3f})" for x, y in fork.ends)
        yield rf"\draw[thick,c{colours[fork.node]}] {' '.join(paths)};"
        if not lengths and (document.cast.tree.rooted or moment.names(fork.node)):
            style = rf"{'above' if fork.above else 'below'} left,inner sep=1.5pt,font=\scriptsize"
            yield rf"\node[{style}] at ({fork.x:.4f},{fork.y:.3f}) {{{fork.label}}};"
    for start, x, y, name, length, fits in plan.branches:
        aside = rf" \scriptsize $L$ = {length}" if length and not fits else ""
        yield rf"\node[right] at ({x:.4f},{y}) {{{_escape(name)}{aside}}};"
        if fits:
            style = r"fill=white,inner sep=1.5pt,font=\scriptsize"
            yield rf"\node[{style}] at ({(start + x) / 2:.4f},{y}) {{{length}}};"
    for tip in plan.tips:
        yield rf"\node[right] at ({tip.x:.4f},{tip.y}) {{{_escape(tip.label)}}};"
    if plan.cut is not None:
        yield rf"\draw[dashed,c{palette.ALERT[1:]}] ({plan.cut:.4f},-0.5) -- +(0,{bottom + 0.5:g});"
    yield rf"\draw (0,{bottom:g}) -- +(1,0);"
    for x, label in plan.ticks:
        yield rf"\draw ({x:.4f},{bottom:g}) -- +(0,0.15) node[below] {{{label}}};"
    yield rf"\node at (0.5,{bottom + 0.9 / row:g}) {{{_escape(plan.title)}}};"
    yield r"\end{tikzpicture}}\par"
