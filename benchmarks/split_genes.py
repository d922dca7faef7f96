"""Cut a simulated alignment into a folder of genes of equal length.

python benchmarks/split_genes.py ALIGNMENT FOLDER [SEED]
"""

import sys
from pathlib import Path

GENE_SITES = 1000

if __name__ == "__main__":
    lines, folder = Path(sys.argv[1]).read_text().split(), Path(sys.argv[2])
    folder.mkdir()
    for number, first in enumerate(range(0, len(lines[1]), GENE_SITES)):
        records = zip(lines[::2], lines[1::2], strict=True)
        text = "".join(f"{header}\n{row[first : first + GENE_SITES]}\n" for header, row in records)
        (folder / f"gene{number}.fasta").write_text(text)
