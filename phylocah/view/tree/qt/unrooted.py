"""A tree with no root, by Felsenstein's equal angles. ete3 has no such layout.

Each clade has a wedge in proportion to its rows, and its branch runs down the middle, so that no
two branches cross. Points are complex numbers.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PyQt5.QtCore import QRectF
from PyQt5.QtGui import QTransform

from phylocah.view.tree.folding import Folded

Points = NDArray[np.complex128]


class Spread(NamedTuple):
    nodes: Points
    ends: Points  # of the rows: a folded one reaches beyond its node
    headings: Points  # of each node's branch, with a length of 1
    axis: float  # how long the tree's height is drawn

    @property
    def extent(self) -> QRectF:
        every = np.append(self.nodes, self.ends)
        return QRectF(every.real.min(), every.imag.min(), np.ptp(every.real), np.ptp(every.imag))

    def frame(self, row: int, x: float) -> QTransform:
        """Return the frame along a row's branch in which its node is at `x`."""
        heading, origin = self.headings[row], self.nodes[row] - x * self.headings[row]
        turn = heading.real, heading.imag, -heading.imag, heading.real
        return QTransform(*turn, origin.real, origin.imag)

    def find_slide(self, row: int, size: float) -> float:
        """Return how far beyond its tip a name must start to be clear of its two neighbours."""
        rows, slide = len(self.ends), 0.0
        for side in (-1, 1) if rows > 4 else ():
            other = (row - side) % rows
            apart = side * ((self.ends[row] - self.ends[other]) / self.headings[other]).imag
            slide = max(slide, (size - apart) / math.sin(math.tau / rows))
        return slide


def spread_nodes(folded: Folded, radius: float) -> Spread:
    """Return the tree as large as a circle about the origin allows."""
    tree, rows = folded.tree, len(folded.rows)
    headings = -1j * np.exp(1j * math.tau * (tree.starts + tree.sizes / 2) / rows)
    nodes = headings * tree.length
    for node in reversed(range(tree.root)):
        nodes[node] += nodes[tree.parent[node]]
    beyond = np.array([row.reach for row in folded.rows]) - tree.depths[:rows]
    ends = nodes[:rows] + headings[:rows] * beyond
    centre = Spread(nodes, ends, headings, 0).extent.center()
    nodes, ends = (points - complex(centre.x(), centre.y()) for points in (nodes, ends))
    scale = radius / (abs(np.append(nodes, ends)).max() or 1)
    return Spread(scale * nodes, scale * ends, headings, scale * folded.height)
