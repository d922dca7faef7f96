"""Put the sections of a lesson together."""

from collections.abc import Iterator
from dataclasses import replace

from phylocah.cah.engine.strategies import weights_under
from phylocah.cah.results.dendrogram import Dendrogram
from phylocah.cah.results.tree import Tree
from phylocah.phylo.methods import method_named
from phylocah.view.lesson.document import Block, Document, Paragraph, Section
from phylocah.view.lesson.nodes import FIRST_STEPS, LAST_STEPS, Cast
from phylocah.view.lesson.sections import joining, merging
from phylocah.view.lesson.sections.ending import conclude
from phylocah.view.lesson.sections.measures import describe_distances
from phylocah.view.lesson.sections.splitting import work_out_splits
from phylocah.view.lesson.wording import Voice


def compose(tree: Dendrogram | Tree, k: int | None, say: Voice) -> Document:
    """Return the lesson of a dendrogram, cut into `k`, or of a tree fresh from joining."""
    assert tree.pairs is not None
    cast = Cast(tree.tree, tree.pairs, weights_under(tree.pairs, tree.method))
    levels, cut = None, None
    if isinstance(tree, Dendrogram):
        levels, cut = merging.Levels(tree, cast, say), None if k is None else tree.partition(k)
        method = list(merging.describe_method(levels, cast, say))
        work_out = work_out_splits if cast.top_down else merging.work_out_merges
        steps = list(work_out(levels, cast, say))
    else:
        method = list(joining.describe_method(cast, say))
        steps = list(joining.work_out_joins(cast, say))
    method.append(Paragraph(say("rounding")))
    if not cast.whole:
        method.append(Paragraph(say("abridged", first=FIRST_STEPS, last=LAST_STEPS), "note"))
    steps = list(_add_remarks(cast, say, steps, k))
    opening: list[Block] = list(describe_distances(cast, say))
    result = Section(say("result"), list(conclude(cast, say, levels, cut)))
    # Only now is it known which names the lesson uses.
    for label, name in cast.shortened.items():
        opening.append(Paragraph(say("shortened", label=label, name=name)))
    sections = [Section(say("distances"), opening), Section(say("method"), method), *steps, result]
    name = say(key) if say.knows(key := f"name_{tree.method}") else method_named(tree.method).title
    return Document(say("title", method=name), sections, tree, cut, cast, say)


def _add_remarks(cast: Cast, say: Voice, steps: list[Section], k: int | None) -> Iterator[Section]:
    """Say where steps are left out, and where K clusters are reached."""
    last = 0
    for step in steps:
        assert step.node is not None
        number, blocks = cast.number(step.node), list(step.blocks)
        if number > last + 1:
            text = say("skipped", first=last + 1, last=number - 1)
            if not cast.top_down:
                standing = ", ".join(map(cast.label_with_size, cast.alive(number - 1)))
                text += " " + say("standing", nodes=standing)
            blocks.insert(0, Paragraph(text, "note"))
        if k and k > 1 and k == (number + 1 if cast.top_down else cast.count - number):
            blocks.append(Paragraph(say("stop_here", k=k), "note"))
        last = number
        yield replace(step, blocks=blocks)
