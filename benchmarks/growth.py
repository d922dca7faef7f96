"""Time every verb, kind of input and output at two sizes, ten times apart.

    python benchmarks/growth.py [WORD...] [--seed 7]

Each job runs as a command, as a call in Python and in the app, once its code is compiled. A job
that needs every pair may take 100 times longer at the larger size, and any other about 10 times.
The app's time includes the upload, a first reading, and the pictures that it always makes.
"""

import argparse
import os
import subprocess
import time
import warnings
from io import BytesIO
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

import numpy as np
from Bio import SeqIO
from run import WORKLOADS, written
from table import HERE, PROGRAM, Workload
from werkzeug.datastructures import FileStorage, MultiDict
from werkzeug.test import encode_multipart

import phylocah as pc
from phylocah.api.request.declaring import OPTIONS
from phylocah.app.server import open_app

RAW = HERE / "sides_reference.py"
SINGLE = "--method single --threshold 5"
DATED = "--metadata @known.csv --dates date"
# The smaller size, and the command. A word such as @gene.fasta is an input, made at each size.
JOBS = [
    *((1000, f"tree @gene.{form} -o out.nwk") for form in ("fasta", "phy", "aln", "meg")),
    *((1000, f"tree @gene.fasta --method {method}") for method in ("nj", "bionj", "me")),
    (1000, "tree @pieces.fasta --method me"),
    (300, "tree @protein.fasta --model lg"),
    (200, "tree @gene.fasta --method ml"),
    (50, "tree @protein.fasta --method ml"),
    (100, "tree @virus.fasta --method ml"),
    (20, "tree @gene.fasta --method ml --bootstrap 100"),
    (100, "tree @gene.fasta --bootstrap 100 --support transfer"),
    (300, "tree @gene.raw"),
    (200, "tree @virus.raw --samples out.tsv"),
    (100, "tree @gene.fasta @snps.fasta --concatenate"),
    (1000, "tree @virus.fasta --method nj --mutations out.tsv --methods out.txt"),
    (1000, f"tree @virus.fasta --method nj {DATED} --root dates --plot-dates out.svg"),
    (300, "tree @gene.fasta --show-alignment -o out.pdf"),
    (1000, "tree @gene.fasta -o out.html"),
    (300, "tree @gene.csv"),
    (300, "dist @gene.fasta -o out.tsv"),
    (300, "dist @gene.fasta --long -o out.tsv"),
    (50, "dist @gene.fasta -o out.xlsx"),
    (1000, "dist @gene.fasta --nearest 3 -o out.tsv"),
    (1000, "dist @gene.fasta --metadata @known.csv --group-by site -o out.tsv"),
    (1000, f"cluster @virus.fasta --model snp {SINGLE} -o out.html"),
    (1000, f"cluster @alleles.tsv {SINGLE} -o out.xlsx"),
    (10_000, f"cluster @pairs.tsv {SINGLE}"),
    (10_000, "cluster @points.csv --method ward -k 10 --summary out.tsv"),
    (20, "explain @points.csv --method ward -o out.pdf"),
    *((10_000, f"draw @first.nwk -o out.{form}") for form in ("nex", "xml", "svg", "pdf", "html")),
    (300, "draw @first.nwk --layout unrooted -o out.pdf"),
    (300, "draw @first.nwk --metadata @known.csv -o out.png"),
    (10_000, "compare @first.nwk @second.nwk"),
]
FUNCTIONS = {
    "tree": pc.build_tree,
    "dist": pc.distances,
    "cluster": pc.find_clusters,
    "explain": pc.explain,
    "draw": lambda tree, outputs, **options: pc.draw(tree, outputs, **options),
    "compare": lambda trees: list(pc.compare(*trees).rows()),
}
APP_JOBS = {
    "tree": "quick",
    "dist": "distances",
    "cluster": "outbreak",
    "explain": "correction",
    "draw": "draw",
}
fetch = build_opener(ProxyHandler({})).open  # the app is on this machine
OPTION_NAMES = {flag: name for name, option in OPTIONS.items() for flag in option.flags}


def input_file(name: str, count: int, seed: int) -> Path:
    kind, form = name.split(".")
    if form in ("fasta", "raw") and kind != "pieces":
        return written(Workload(kind, count, RAW if form == "raw" else None), seed)
    path = WORKLOADS / f"{kind}-{count}-{seed}.{form}"
    if not path.exists():
        write(name, path, count, seed)
    return path


def write(name: str, path: Path, count: int, seed: int) -> None:
    random, names = np.random.default_rng([seed, len(name)]), [f"s{k}" for k in range(count)]

    def table(titles: list[str], rows: np.ndarray) -> None:
        between = "," if path.suffix == ".csv" else "\t"
        lines = [titles, *([name, *row] for name, row in zip(names, rows.tolist(), strict=True))]
        path.write_text("".join(between.join(map(str, line)) + "\n" for line in lines))

    if path.suffix == ".nwk":
        pc.save(pc.cluster(pc.Points(random.random((count, 2)), names=names), "ward"), path)
    elif name == "points.csv":
        table(["name", "x", "y"], random.normal(size=(count, 2)))
    elif name == "known.csv":
        columns = random.choice(list("ABCDEFGH"), count), random.integers(1990, 2020, count)
        table(["name", "site", "date"], np.column_stack(columns))
    elif name == "pieces.fasta":  # two in five keep only one end
        with path.open("w") as file:
            for record in SeqIO.parse(input_file("gene.fasta", count, seed), "fasta"):
                text = str(record.seq)
                ends = text[:700].ljust(len(text), "-"), text[-700:].rjust(len(text), "-")
                file.write(f">{record.id}\n{random.choice([*ends, text, text, text])}\n")
    elif name == "pairs.tsv":
        others = np.minimum(np.arange(count) + random.integers(1, 9, count), count)
        rows = np.column_stack([[f"s{k}" for k in others], random.integers(11, size=count)])
        table(["sample1", "sample2", "distance"], rows)
    elif name == "alleles.tsv":
        codes = np.ones((count, 2000), dtype=int)
        for row in range(1, count):
            codes[row] = np.where(random.random(2000) < 0.002, row, codes[random.integers(row)])
        table(["FILE", *(f"locus{k}" for k in range(2000))], codes)
    elif name == "gene.csv":
        pc.save(pc.distances(input_file("gene.fasta", count, seed)), path)
    elif name == "gene.meg":
        text = input_file("gene.fasta", count, seed).read_text().replace(">", "#")
        path.write_text(f"#MEGA\n!Title genes;\n{text}")
    else:
        form = {".phy": "phylip-relaxed", ".aln": "clustal"}[path.suffix]
        SeqIO.convert(input_file("gene.fasta", count, seed), "fasta", path, form)


def read_words(words: list[str | Path]) -> tuple[list[Path], dict[str, str | Path | bool]]:
    """Return the inputs and the options among the words that follow a verb."""
    inputs, options, name = [], {}, None
    for word in words:
        if word in OPTION_NAMES:
            options[name := OPTION_NAMES[word]] = True
        elif name:
            options[name] = word
        else:
            inputs.append(Path(word))
    return inputs, options


def time_command(verb: str, words: list[str | Path]) -> float:
    start = time.perf_counter()
    said = subprocess.run([PROGRAM, verb, *words], capture_output=True, check=True).stderr
    return time_command(verb, words) if b"compiling" in said else time.perf_counter() - start


def time_call(verb: str, words: list[str | Path]) -> float:
    (inputs, options), start = read_words(words), time.perf_counter()
    FUNCTIONS[verb](inputs if inputs[1:] else inputs[0], **options)
    return time.perf_counter() - start


def time_app(verb: str, words: list[str | Path]) -> float:
    if verb not in APP_JOBS:
        return np.nan
    inputs, options = read_words(words)
    if "outputs" in options:
        options["outputs"] = Path(options["outputs"]).suffix
    reading = [(name, True) for name in options if name == "concatenate"]
    with open_app(0, "en") as address:
        start = time.perf_counter()
        step = send_form(f"{address}data", [("data", path) for path in inputs])
        if reading:
            step = send_form(f"{step}/jobs/read", reading)
        step = send_form(f"{step}/jobs/{APP_JOBS[verb]}", list(options.items()))
        seconds = time.perf_counter() - start
        assert b"/files/" in fetch(step).read(), "the app gave no result"
    return seconds


def send_form(address: str, fields: list[tuple[str, str | Path | bool]]) -> str:
    """Return the address of the step that a form starts, once it has ended."""
    form = MultiDict()
    for name, value in fields:
        upload = isinstance(value, Path) and FileStorage(BytesIO(value.read_bytes()), value.name)
        form.add(name, upload or ("true" if value is True else value))
    boundary, body = encode_multipart(form)
    kind = {"Content-Type": f"multipart/form-data; boundary={boundary}"}
    step = fetch(Request(address, body, kind)).url
    while b'"ended":true' not in fetch(f"{step}/progress").read():
        pass
    return step


def time_job(command: str, count: int, seed: int) -> list[float]:
    verb, *rest = command.split()
    words = [input_file(word[1:], count, seed) if word[0] == "@" else word for word in rest]
    return [door(verb, words) for door in (time_command, time_call, time_app)]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("words", nargs="*")
    parser.add_argument("--seed", type=int, default=7)
    arguments = parser.parse_args()
    WORKLOADS.mkdir(exist_ok=True)
    os.chdir(WORKLOADS)
    warnings.simplefilter("ignore", pc.PhylocahWarning)
    print("| job | n | command: n, 10n | Python | app |\n|---|---|---|---|---|")
    for count, command in JOBS:
        if not arguments.words or any(word in command for word in arguments.words):
            times = [time_job(command, size, arguments.seed) for size in (count, 10 * count)]
            cells = [f"{small:.2f}, {large:.2f}" for small, large in zip(*times, strict=True)]
            cells = [f"`{command.replace('@', '')}`", f"{count:,}", *cells]
            print(f"| {' | '.join(cells).replace('nan, nan', '')} |", flush=True)


if __name__ == "__main__":
    main()
