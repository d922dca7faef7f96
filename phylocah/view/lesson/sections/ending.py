"""The last section: the tree, its levels, the ultrametric, the Newick and the partition."""

from collections.abc import Iterator
from math import isclose

import numpy as np

from phylocah.cah.engine.linkages import BY_NAME
from phylocah.cah.items.points import Points
from phylocah.cah.results.cuts import Partition
from phylocah.cah.results.portraits import portraits
from phylocah.cah.ties import TOLERANCE
from phylocah.io.trees.newick import to_newick
from phylocah.view.lesson.document import Block, Drawing, Paragraph, Table, Verbatim
from phylocah.view.lesson.labels import clip
from phylocah.view.lesson.nodes import LAST_STEPS, MOST_ITEMS, Cast
from phylocah.view.lesson.sections.matrices import read_pairs, tabulate
from phylocah.view.lesson.sections.merging import Levels
from phylocah.view.lesson.wording import Voice
from phylocah.view.style.captions import make_printable

_MOST_IN_NEWICK = 100


def conclude(
    cast: Cast, say: Voice, levels: Levels | None, cut: Partition | None
) -> Iterator[Block]:
    yield Drawing(lengths=levels is None and cast.whole)
    if levels is None:
        yield Paragraph(say("unrooted", root=cast.label(cast.tree.root)))
    else:
        if cut:
            yield from _describe_cut(cast, say, cut)
            if _cuts_a_tie(cast, levels, cut):
                yield Paragraph(say("cut_tied", k=cut.count), "note")
            if levels.inertia and isinstance(cast.pairs, Points) and cut.count <= MOST_ITEMS:
                yield from _describe_classes(cast, say, cast.pairs, cut)
        yield _tabulate_steps(cast, say, levels)
        if levels.inertia:
            yield from levels.inertia.conclude(cut)
        yield Paragraph(say("ultrametric"))
        yield _tabulate_ultrametric(cast, say, levels)
        if cast.whole:
            yield Drawing(lengths=True)
    if cast.count <= _MOST_IN_NEWICK:
        yield Paragraph(say("newick"))
        yield Verbatim(make_printable(to_newick(cast.tree)))
    else:
        yield Paragraph(say("newick_too_long"))


def _cuts_a_tie(cast: Cast, levels: Levels, cut: Partition) -> bool:
    """Tell whether the last step before the cut had a rival, which leaves other clusters."""
    if not 0 < cut.merges < cast.count - 1:
        return False
    first_above = cast.count + cut.merges
    if cast.top_down:
        return first_above in levels.tied
    # For a step that is not shown: where levels only rise, two equal ones were a tie.
    equal = isclose(levels[first_above - 1], levels[first_above], rel_tol=TOLERANCE)
    return first_above - 1 in levels.tied or (equal and BY_NAME[levels.tree.method].reducible)


def _describe_classes(cast: Cast, say: Voice, points: Points, cut: Partition) -> Iterator[Block]:
    classes = list(portraits(points, cut.labels))
    rows = [["", *(f"{say('cluster')} {each.cluster}" for each in classes), say("all_rows")]]
    means = np.column_stack([*(each.means for each in classes), classes[0].overall])
    for feature, row in zip(points.features[:MOST_ITEMS], means, strict=False):
        rows.append([clip(feature), *(say.decimal(mean).text for mean in row)])
    rows.append([say("typical"), *(cast.label(each.typical) for each in classes)])
    caption = say("mean_profiles" if points.metric == "chi2" else "means")
    if len(points.features) > MOST_ITEMS:
        caption = say("excerpt", caption=caption)
    yield Table.of_texts(caption, rows)
    yield Paragraph(say("about_typical"))


def _tabulate_steps(cast: Cast, say: Voice, levels: Levels) -> Table:
    rows = [[say("step"), say("cluster"), say("parts"), say("level")]]
    for node in cast.list_step_nodes():
        parts = " + ".join(map(cast.label, cast.children[node]))
        rows.append(
            [say.quantity(cast.number(node)), cast.label(node), parts, say.quantity(levels[node])]
        )
    return Table.of_texts(say("levels"), rows, text_columns=3)


def _tabulate_ultrametric(cast: Cast, say: Voice, levels: Levels) -> Table:
    nodes = cast.alive(0 if cast.whole else cast.count - 1 - LAST_STEPS)
    joints = cast.tree.common_ancestors(cast.pairs.order[[cast.ranks[node] for node in nodes]])
    values = {pair: levels[int(joint)] for pair, joint in read_pairs(nodes, joints).items()}
    merged = levels.tree.levels
    inverted = (merged[1:] < merged[:-1] * (1 - TOLERANCE)).any()
    return tabulate(cast, say, say("cophenetic_table" if inverted else "ultrametric_table"), values)


def _describe_cut(cast: Cast, say: Voice, cut: Partition) -> Iterator[Block]:
    made = cut.count - 1 if cast.top_down else cut.merges
    key = "cut_splits" if cast.top_down else "cut_merges"
    yield Paragraph(say(key, k=cut.count, made=made), "key")
    order = cast.pairs.order
    for number in range(1, min(cut.count, MOST_ITEMS) + 1):
        members = order[np.flatnonzero(cut.labels[order] == number)].tolist()
        listed = cast.list_items(members, MOST_ITEMS)
        yield Paragraph(say("cut_cluster", number=number, size=len(members), members=listed))
    if cut.count > MOST_ITEMS:
        yield Paragraph(say("cut_more"))
