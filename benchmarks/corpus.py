"""Print the share of a folder's files from which plain `phylocah tree` gives a tree and a picture.

    python benchmarks/corpus.py FOLDER [--no-pictures]

The target is 97 % of sound files, such as those that other programs ship as examples.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path


def find_fault(file: Path, suffixes: list[str]) -> str:
    """Return the last line that the command says if it fails, and else nothing."""
    with tempfile.TemporaryDirectory() as folder:
        outputs = [Path(folder, f"t.{suffix}") for suffix in suffixes]
        words = [word for output in outputs for word in ("-o", output)]
        command = [sys.executable, "-m", "phylocah", "tree", file, *words]
        done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode == 0 and all(output.stat().st_size for output in outputs):
            return ""
    return done.stderr.strip().rpartition("\n")[2] or f"exit status {done.returncode}"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("--no-pictures", action="store_true")
    arguments = parser.parse_args()
    files, trees = sorted(arguments.folder.iterdir()), 0
    for file in files:
        if fault := find_fault(file, ["nwk"] if arguments.no_pictures else ["nwk", "svg"]):
            print(fault, file=sys.stderr)
        trees += not fault
    print("| files | trees | share | target |\n|---|---|---|---|")
    print(f"| {len(files)} | {trees} | {100 * trees / len(files):.1f} % | 97 % |")


if __name__ == "__main__":
    main()
