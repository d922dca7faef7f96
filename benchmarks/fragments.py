"""Print the share of the true splits that are found when many sequences are fragments.

python benchmarks/fragments.py [SEED...]
"""

import sys
import tempfile
import warnings
from functools import partial
from pathlib import Path

import numpy as np
from accuracy import fasttree, peer, share_found
from accuracy_sets import Sample, workloads

import phylocah as pc

# The share of the sequences that are cut, the sites that each keeps, and where those may start.
CUTS = {
    "two fifths cut to the first or last 700 sites": (0.4, 700, [0, 800]),
    "seven tenths cut to 500 sites, anywhere": (0.7, 500, range(1001)),
}


def cut(sample: Sample, title: str, seed: int) -> Sample:
    (share, kept, starts), random = CUTS[title], np.random.default_rng(seed)
    sequences, records = pc.read_sequences(sample.fasta, align="never"), []
    for name, text in zip(sequences.names, sequences.texts(), strict=True):
        if random.random() < share:
            start = random.choice(starts)
            text = text[start : start + kept].rjust(start + kept, "-").ljust(len(text), "-")
        records.append(f">{name}\n{text.replace('N', '-')}\n")
    fasta = sample.fasta.with_name(f"{sample.fasta.stem}_{kept}.fasta")
    fasta.write_text("".join(records))
    return Sample(fasta, sample.true_tree)


def main() -> None:
    seeds = [int(word) for word in sys.argv[1:]] or [1, 2, 3, 4, 5]
    ours = partial(pc.build_tree, method="me", align="never")
    builds = ours, partial(ours, undefined="cap"), peer("noml", partial(fasttree, ["-noml"]))
    warnings.simplefilter("ignore", pc.PhylocahWarning)
    print("| fragments | `me` | `me`, capped | FastTree without likelihood |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        whole = list(workloads("gene", seeds, Path(folder)))
        for title in CUTS:
            samples = [cut(sample, title, seed) for sample, seed in zip(whole, seeds, strict=True)]
            cells = (", ".join(f"{share_found(b, one):.1f}" for one in samples) for b in builds)
            print(f"| {title} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
