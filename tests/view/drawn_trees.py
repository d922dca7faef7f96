"""Trees for the tests of pictures."""

import numpy as np
from scipy.cluster.hierarchy import linkage

from phylocah.cah.items.points import Points
from phylocah.cah.results.dendrogram import Dendrogram
from phylocah.cah.results.tree import Tree
from phylocah.view.tree import text_tree as text
from phylocah.view.tree.pictures import render_tree
from phylocah.view.tree.settings import PictureSettings

ODD_NAMES = (
    "<b>x</b> & 'y' \"z\"",
    "Être  humain",
    "$x^$ %_#\\ {0}",
    "=SUM(A1):(a,b);[c]",
    'xml:id= font-family="DejaVu Sans" <g ></g>',
    "Ωμέγα Жук",
    "long " * 59 + "names",
)


def picture(tree, kind, **options):
    return render_tree(tree, [kind], PictureSettings(**options))[kind]


def text_tree(tree, **options):
    return text.draw_text_tree(tree, PictureSettings(**options))


def clustered(values, names=None, method="average"):
    points = Points(values, names)
    return Dendrogram(points, linkage(points.values, method), method)


def five():
    """Single linkage on a line: a+b at 2, d+e at 4, ab+c at 8, the root at 20."""
    return clustered([0, 2, 10, 30, 34], "abcde", "single")


def cloud(count, seed=0):
    return clustered(np.random.default_rng(seed).normal(size=(count, 2)))


def ladder(count):
    merges = [[count + k - 1 if k else 0, k + 1, k + 1, k + 2] for k in range(count - 1)]
    return Dendrogram(Points(np.arange(count)), np.array(merges, float), "single")


def star(lengths):
    count = len(lengths)
    return Tree(tuple(f"t{k}" for k in range(count)), [count] * count + [-1], [*lengths, 0])


def bushy(count, seed):
    """A tree with forks of one to four children, and lengths of which many are 0."""
    rng, parent, loose = np.random.default_rng(seed), [-1] * count, list(range(count))
    while len(loose) > 1:
        for _ in range(min(len(loose), rng.integers(1, 5))):
            parent[loose.pop(rng.integers(len(loose)))] = len(parent)
        loose.append(len(parent))
        parent.append(-1)
    names = tuple(f"t{k}" for k in range(count))
    return Tree(names, parent, rng.integers(0, 3, len(parent)), rng.integers(0, 101, len(parent)))
