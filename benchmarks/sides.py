"""One side of one comparison, in a process of its own: `sides.py NAME ARGUMENT...`.

A side that is timed in process prints "seconds: X" last. Each imports only what it uses, since the
others are timed whole.
"""

import sys
import time


def timed(job, warm_up=None) -> None:
    """Time `job`, after `warm_up` has loaded or compiled its code."""
    if warm_up:
        warm_up()
    start = time.perf_counter()
    job()
    print("seconds:", time.perf_counter() - start)


def timed_again(job, memory: str) -> None:
    """Time a second run of `job`, in the memory that the first one freed or in "fresh" memory."""
    job()
    # A virtual machine takes freed memory back after a moment, and is slow to give it again.
    time.sleep(5 if memory == "fresh" else 0)
    timed(job)


def pair(path: str) -> None:
    import fastcluster
    import hammingdist
    import numpy as np

    # Backwards, a lower triangle is SciPy's condensed matrix of the sequences in reverse order.
    values = hammingdist.from_fasta_large(path).lt_array[::-1].astype(np.float64)
    fastcluster.linkage(values, "average", preserve_input=False)


def biopython(path: str) -> None:
    from Bio import AlignIO, Phylo
    from Bio.Phylo.TreeConstruction import DistanceCalculator, DistanceTreeConstructor

    matrix = DistanceCalculator("identity").get_distance(AlignIO.read(path, "fasta"))
    Phylo.write(DistanceTreeConstructor().upgma(matrix), sys.stdout, "newick")


def linkage(who: str, method: str, path: str, memory: str) -> None:
    import phylocah as pc

    if who == "peer":
        from fastcluster import linkage as cluster
    else:
        cluster = pc.cluster
    values = pc.distances(path).values.copy()
    timed_again(lambda: cluster(values, method), memory)


def points(who: str, method: str, seed: str) -> None:
    import numpy as np

    xy = np.random.default_rng(int(seed)).random((100_000, 2))
    if who == "peer":
        from fastcluster import linkage_vector as cluster
    else:
        import phylocah as pc

        def cluster(xy, method):
            return pc.cluster(pc.Points(xy), method)

    timed(lambda: cluster(xy, method), lambda: cluster(xy[:8000], method))


def joining(who: str, path: str) -> None:
    import numpy as np

    import phylocah as pc

    matrix = pc.distances(path)
    small = matrix.block(np.arange(2500), np.arange(2500))
    if who == "peer":
        from anjl import dynamic_nj

        square = matrix.square().astype(np.float32)
        timed(lambda: dynamic_nj(square), lambda: dynamic_nj(small.astype(np.float32)))
    else:
        bare = pc.DistanceMatrix(matrix.values, matrix.names)  # it knows no more than the peer's
        timed(lambda: pc.build_tree(bare, method="nj"), lambda: pc.build_tree(small, method="nj"))


def distances(who: str, path: str, model: str, memory: str) -> None:
    import numpy as np

    import phylocah as pc

    sequences = pc.read_sequences(path)
    if who == "peer":
        from scipy.spatial.distance import pdist

        codes = np.concatenate(list(sequences.codes()))
        timed_again(lambda: pdist(codes, "hamming"), memory)
    else:
        timed_again(lambda: pc.distances(sequences, model=model), memory)


def matrix_file(who: str, direction: str, path: str) -> None:
    import tempfile

    import numpy as np

    import phylocah as pc

    matrix = pc.distances(path)
    square = matrix.square()
    with tempfile.TemporaryDirectory() as folder:
        file = f"{folder}/matrix.tsv"
        if direction == "write":
            ours, peer = lambda: pc.save(matrix, file), lambda: np.savetxt(file, square)
        else:
            pc.save(matrix, file)
            numbers = {"delimiter": "\t", "skiprows": 1, "usecols": range(1, len(matrix) + 1)}
            ours, peer = lambda: pc.read(file), lambda: np.loadtxt(file, **numbers)
        timed(peer if who == "peer" else ours)


def shape(name: str, method: str, count: str) -> None:
    """Cluster a matrix of an awkward shape, its items in random order unless "sorted"."""
    import numpy as np
    from scipy.spatial.distance import pdist

    import phylocah as pc

    def make(count: int):
        random = np.random.default_rng(0)
        radii = 1 + random.random(count)
        radii = np.sort(radii)[::-1] if "sorted" in name else radii
        if name == "ordinary":
            return pdist(random.random((count, 10)))
        if name == "ties":
            return pdist(random.integers(0, 3, (count, 10)), "cityblock")
        join = {"ladder": np.maximum, "star": np.add, "identical": lambda a, b: 0 * b}
        return np.concatenate(
            [join[name.split()[-1]](r, radii[i + 1 :]) for i, r in enumerate(radii)]
        )

    values = make(int(count))
    timed(
        lambda: pc.build_tree(values, method=method),
        lambda: pc.build_tree(values, method=method),
    )


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
