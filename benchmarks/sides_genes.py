"""Turn a simulated alignment into raw genes, whose indels are those that they inherited.

Usage: python benchmarks/sides_genes.py ALIGNED.fasta RAW.fasta
"""

import sys
from pathlib import Path

if __name__ == "__main__":
    Path(sys.argv[2]).write_bytes(Path(sys.argv[1]).read_bytes().replace(b"-", b""))
