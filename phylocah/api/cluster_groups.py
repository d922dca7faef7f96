"""Clusters beside what is known of their samples: dates, counts by a column, and crossed groups."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from phylocah.cah.items.names import name_order
from phylocah.io.tables.cells.delimited import Cell
from phylocah.io.tables.cells.numbers import is_unlabelled
from phylocah.messages import phrase

Columns = Mapping[str, Mapping[str, str]]
Labels = Mapping[str, int]  # of the samples that are not set aside

VERDICTS = ("matched", "split", "merged", "mixed")


def described(labels: Labels, metadata: Columns, counted_by: Columns) -> dict[str, dict[int, Cell]]:
    """Return columns for a summary: each cluster's first and last dates, and counts of values."""
    from phylocah.view.style.columns import order_values

    columns: dict[str, dict[int, Cell]] = {}
    kinds = {title: order_values(map(str, values.values())) for title, values in metadata.items()}
    for title, (kind, days) in kinds.items():
        if kind == "dates":
            dated = {name: str(text) for name, text in metadata[title].items() if name in labels}
            ordered = sorted((days[t], t, labels[name]) for name, t in dated.items() if t in days)
            columns[f"first_{title}"] = {number: text for _, text, number in reversed(ordered)}
            columns[f"last_{title}"] = {number: text for _, text, number in ordered}
    if not counted_by:
        first = [title for title, (kind, _) in kinds.items() if kind == "categories"][:1]
        counted_by = {title: metadata[title] for title in first}
    for title, values in counted_by.items():
        if f"first_{title}" not in columns:
            crossed = _crossed(labels, values)[1]
            columns[f"by_{title}"] = {number: _listed(found) for number, found in crossed.items()}
    return columns


def crossing(labels: Labels, groups: Mapping[str, str]) -> Iterator[list[Cell]]:
    """Yield for each group its name, size, clusters, the other groups in those, and a verdict.

    A group is matched by one cluster, split over several of its own, merged with others in one,
    or else mixed. Its samples that are noise, numbered 0, are one more part, shared with no group.
    """
    by_group, by_cluster = _crossed(labels, groups)
    names = list(by_group)
    for group in (names[place] for place in name_order(names)):
        clusters = by_group[group]
        total, noise = clusters.total(), clusters.pop("0", 0)
        others = sorted(
            {other for number in clusters for other in by_cluster[int(number)]} - {group}
        )
        parts = [f"cluster {number}: {size}" for number, size in _largest_first(clusters)]
        parts += [f"noise: {noise}"] if noise else []
        verdict = VERDICTS[(len(parts) > 1) + 2 * bool(others)] if clusters else "noise"
        yield [group, total, "; ".join(parts), "; ".join(others), verdict]


def crossing_line(labels: Labels, groups: Mapping[str, str], level: float) -> str:
    verdicts = Counter(row[-1] for row in crossing(labels, groups))
    line = phrase(
        "at {level:.6g}, {n} {n:group|groups}: "
        "{matched} matched, {split} split, {merged} merged, {mixed} mixed",
        level=level,
        n=verdicts.total(),
        **{verdict: verdicts[verdict] for verdict in VERDICTS},
    )
    return f"{line}, {phrase('{n} noise', n=verdicts['noise'])}" if verdicts["noise"] else line


def _crossed(
    labels: Labels, groups: Mapping[str, str]
) -> tuple[dict[str, Counter[str]], dict[int, Counter[str]]]:
    by_group, by_cluster = (
        defaultdict[str, Counter[str]](Counter),
        defaultdict[int, Counter[str]](Counter),
    )
    for name, number in labels.items():
        if not is_unlabelled(group := str(groups.get(name, "")).strip()):
            by_group[group][str(number)] += 1
            by_cluster[number][group] += 1
    return by_group, by_cluster


def _largest_first(counts: Counter[str]) -> list[tuple[str, int]]:
    texts = list(counts)
    return sorted(((texts[k], counts[texts[k]]) for k in name_order(texts)), key=lambda x: -x[1])


def _listed(counts: Counter[str]) -> str:
    return "; ".join(f"{text} ({size})" for text, size in _largest_first(counts))
