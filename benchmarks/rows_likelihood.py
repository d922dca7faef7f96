"""The speed of maximum likelihood: whole processes on two threads, with supports."""

from collections.abc import Iterator
from pathlib import Path

from table import HERE, Command, Row, Workload, side_in, verb

side = side_in("sides_likelihood.py")


def ml(alignment: Path | Workload, *model: str) -> Command:
    # The peers take an alignment as it is, and phylocah would mend some of these.
    return verb("tree", alignment, "--method", "ml", "--align", "never", "--threads", 2, *model)


def rows(data: Path, seed: int) -> Iterator[Row]:
    real = {name: data / f"likelihood/{name}.phy.xz" for name in ("101", "140", "218", "500")}
    for title, alignment, model, target in [
        ("500", real["500"], "gtr", "6x"),
        ("218", real["218"], "gtr", "6x"),
        ("140", real["140"], "lg", "2x"),
        ("gene 5,000", Workload("gene", 5000), "gtr", "15x, 1.5 GB"),
    ]:
        named, peer = ml(alignment, "--model", model), side("veryfasttree", alignment, model)
        yield Row(f"ml, {title}, {model}", named, "VeryFastTree", peer, target)
        yield Row(f"ml, {title}, choosing the model", ml(alignment), model, named, "0.5x")
    peer = side("iqtree", real["101"], "gtr")
    yield Row("ml, 101, gtr", ml(real["101"], "--model", "gtr"), "IQ-TREE", peer, "30x")
    for kind, count in ("gene", 20_000), ("virus", 5000):
        yield Row(f"large ml on {kind} {count:,}", ml(Workload(kind, count), "--model", "gtr"))
    genes = Workload("genes", 40, HERE / "split_genes.py")
    yield Row("large ml on 500 genes of 40 taxa", ml(genes, "--model", "gtr", "--concatenate"))
