"""Draw a tree with box-drawing characters."""

from dataclasses import replace

from phylocah.cah.results.dendrogram import Dendrogram
from phylocah.cah.results.tree import Tree
from phylocah.view.style.captions import Captions
from phylocah.view.tree.folding import Folded
from phylocah.view.tree.layout import NodePlaces
from phylocah.view.tree.runs import MIXED
from phylocah.view.tree.settings import PictureSettings
from phylocah.view.tree.sketch import NO_ROOM, Sketch

MAX_TIPS = 60

_WIDTH, _MARGIN = 54, 2
_UP, _DOWN, _LEFT, _RIGHT = 1, 2, 4, 8
_STROKES = " │││─┘┐┤─└┌├─┴┬┼"  # by the sum of the directions that leave a cell
_CLADE, _BUNDLE, _CUT = "━", "┅", "┊"
_SIGNS = {"clade": _CLADE * 2, "bundle": _BUNDLE * 2}


def draw_text_tree(tree: Tree | Dendrogram, options: PictureSettings) -> str:
    """Return the tree over its scale, with no final newline, folded as the pictures are."""
    sketch = Sketch(tree, replace(options, hide_names=False, layout="rectangular"), MAX_TIPS)
    folded, cuts, say = sketch.folded, sketch.cuts, sketch.say
    layout = NodePlaces(folded, cuts[-1:], say, ticks=5, from_midpoint=options.from_midpoint)
    line = next((_find_column(place) for place, _ in layout.cuts if place is not None), None)
    columns = _place_nodes(folded, layout, line)
    lengths = [column - columns[up] for column, up in zip(columns, folded.tree.parent, strict=True)]
    notes = {node: text for node, text in sketch.notes.items() if len(text) < lengths[node]}
    grid = _draw_branches(folded.tree, columns, notes)
    numbers = [_write_address(row, say) for row in zip(*map(folded.labels, cuts), strict=True)]
    numbers = numbers or [""] * len(folded.rows)
    labels, width = [""] * len(grid), max(map(len, numbers))
    for place, row in enumerate(folded.rows):
        title, name = sketch.label(place, brackets=False)
        label = f"{title} ({name})" if title and name else title or name
        if row.folded:
            end = max(columns[place], _find_column(layout.ends[place]))
            end = max(end, *columns) if folded.ultrametric else end
            stroke = _BUNDLE if row.branches > 1 else _CLADE
            grid[2 * place][columns[place] + 1 : end + 2] = stroke * (end + 1 - columns[place])
        label += "".join(f" {text}" for text, _ in sketch.list_marks(place))
        labels[2 * place] = f" {numbers[place]:{width}}{label}"
    for cells in grid:
        if line is not None and cells[line] == " ":
            cells[line] = _CUT
    lines = ["".join(cells).rstrip() + label for cells, label in zip(grid, labels, strict=True)]
    keys = [f"{_CUT}  {title}" for _, title in layout.cuts]
    keys += [f"{_SIGNS.get(sign, sign):2} {words}".lstrip() for sign, words in sketch.list_signs()]
    if len(cuts) > 1:
        levels = " / ".join(say.level(each.level) for each in cuts)
        keys.append(say("in brackets, the clusters at {}", levels))
    if sketch.support_key and sketch.several_supports:
        keys.append(sketch.support_key)
    if left_out := len(sketch.notes) - len(notes):
        keys.append(say(NO_ROOM, left_out))
    parts = [lines, _draw_scale(layout), [" " * _MARGIN + key for key in keys]]
    return "\n\n".join("\n".join(part) for part in parts if part)


def _write_address(labels: tuple[int, ...], say: Captions) -> str:
    """Return a row's clusters, from the highest cut's, with * where it holds several."""
    if set(labels) == {MIXED}:
        return ""
    address = ".".join("*" if label == MIXED else str(label) for label in labels)
    address = f"c{address}" if len(labels) > 1 else address  # as the table of clusters has it
    return f"[{address if any(labels) else say('noise')}] "


def _find_column(place: float) -> int:
    return _MARGIN + round(place * _WIDTH)


def _place_nodes(folded: Folded, layout: NodePlaces, line: int | None) -> list[int]:
    """Return each node's column: its true one, give or take one to keep a short branch visible."""
    tree = folded.tree
    columns = list(map(_find_column, layout.xs))
    for node in reversed(range(tree.root)):
        true, above = columns[node], columns[tree.parent[node]]
        wanted = above + 1 if tree.length[node] > 0 else above
        columns[node] = max(true, min(wanted, true + 1, _find_column(1)))
    if line is not None:
        # Rounding must not put a merge on the wrong side of the line.
        columns = [
            min(column, line - 1) if label == MIXED else max(column, line + 1)
            for column, label in zip(columns, folded.clusters.tolist(), strict=True)
        ]
        for node in range(tree.root):
            columns[tree.parent[node]] = min(columns[tree.parent[node]], columns[node])
    return columns


def _draw_branches(tree: Tree, columns: list[int], notes: dict[int, str]) -> list[list[str]]:
    """Return the cells: tips take the even lines, and each fork an odd line of its own."""
    cells = [[0] * (_find_column(1) + 4) for _ in range(2 * len(tree) - 1)]
    lines = [2 * leaf for leaf in range(len(tree))]

    def across(line: int, start: int, stop: int) -> None:
        for column in range(start, stop):
            cells[line][column] |= _RIGHT
            cells[line][column + 1] |= _LEFT

    for node in range(len(tree), len(tree.parent)):
        children = tree.children[node]
        lines.append(max(2 * int(tree.starts[children[len(children) // 2]]) - 1, 0))
        for line in range(lines[children[0]], lines[children[-1]]):
            cells[line][columns[node]] |= _DOWN
            cells[line + 1][columns[node]] |= _UP
        for child in children:
            across(lines[child], columns[node], columns[child] + (child < len(tree)))
    across(lines[-1], 0, columns[-1])
    grid = [[_STROKES[cell] for cell in line] for line in cells]
    for node, text in notes.items():
        grid[lines[node]][columns[node] - len(text) : columns[node]] = text
    return grid


def _draw_scale(layout: NodePlaces) -> list[str]:
    if not layout.ticks:
        return [" " * _MARGIN + layout.title]
    rule, numbers = [" "] * _MARGIN + ["─"] * (_WIDTH + 1), ""
    for place, label in sorted(layout.ticks):
        rule[_find_column(place)] = "┬"
        start = _find_column(place) - len(label) // 2
        numbers = numbers.ljust(max(start, len(numbers) + bool(numbers))) + label
    return ["".join(rule), numbers, (" " * _MARGIN + layout.title.center(_WIDTH + 1)).rstrip()]
