import json
import subprocess
import sys

# Every verb's kernels on data full of ties, with Numba forced on or off by the first argument.
JOBS = """
import json, sys
import numpy as np
import phylocah as pc
from phylocah.cah.engine import mutual_neighbours, neighbourhoods, strategies
from phylocah.runtime.jit import kernels
from phylocah.seq.distance import counts, edit_counts

kernels.STEPS_WORTH_COMPILING = kernels._STEPS_ONCE_LOADED = float(sys.argv[1])
mutual_neighbours.SMALLEST_ROUND = 10
dna, protein = (pc.read_sequences(records, align="never") for records in json.load(sys.stdin))
results = [pc.distances(dna, model=m).values.tolist() for m in ("jc69", "tn93", "logdet")]
results.append(pc.distances(protein).values.tolist())
for method in ("upgma", "single", "ward", "centroid", "nj", "bionj", "divisive", "medoid"):
    results.append(pc.to_newick(pc.build_tree(dna, model="snp", method=method, bootstrap=2)))
edit_counts._WORDS_WORTH_IT = edit_counts._FEWEST_SEQUENCES = counts.FEWEST_SIDE = 0
edit_counts._MARKS_A_WORD = np.inf
strategies.FEWEST_FOR_NEIGHBOURHOODS, neighbourhoods.LARGEST_GROUP = 0, 16
neighbourhoods._ITEMS_PER_LANDMARK = 4
results.append(pc.cluster(dna, model="k80", gamma=0.5).linkage.tolist())
points = pc.Points(np.random.default_rng(0).integers(0, 9, (50, 2)))
for method in ("single", "ward", "centroid", "ward-course"):
    results.append(pc.cluster(points, method).linkage.tolist())
print(json.dumps(["numba" in sys.modules, results]))
"""


def test_compiled_equals_uncompiled(related):
    """NumPy checks the indices of one run. With NUMBA_BOUNDSCHECK=1, Numba checks the other's."""
    data = json.dumps(
        [related(37, 700, rate=0.002), related(19, 70, letters="ACDEFGHIKLMNPQRSTVWY")]
    )
    (loaded, plain), (compiled, fast) = (
        json.loads(
            subprocess.check_output(
                [sys.executable, "-W", "error::RuntimeWarning", "-c", JOBS, steps],
                input=data,
                text=True,
            )
        )
        for steps in ("inf", "0")
    )
    assert compiled and not loaded
    assert plain == fast
