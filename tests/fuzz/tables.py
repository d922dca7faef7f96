"""Feed the table readers damaged files; only PhylocahError may come out.

Usage: python tests/fuzz/tables.py SECONDS [FIRST_SEED]
"""

import io
import itertools
import random
import re
import sys
import tempfile
import time
import traceback
import warnings
import zipfile
from pathlib import Path

import openpyxl

from phylocah import read
from phylocah.errors import PhylocahError, PhylocahWarning
from phylocah.io.tables.metadata import read_metadata

KINDS = ["matrix", "pairs", "profiles", "points", "words"]
# | separates cells and / separates rows.
SKETCHES = [
    "|A|B|C|D/A|0|2.5|4|7/B|2.5|0|5|8/C|4|5|0|3/D|7|8|3|0",
    "|A|B|C/B|2.5/C|4|5/D|7|8|3",
    "|B|C|D/A|2.5|4|7/B||5|8/C|||3",
    "|A|B|C/A|100 %|87 %|75,8 %/B||100 %|75 %/C|||100 %",
    "A|2.5|4|7/B|5|8/C|3/D",
    "0/2.5|0/4|5|0",
    "0|1|2/1|0|3/2|3|0",
    "3/A         0|1/ |2/B         1|0/ |3/C         2|3/ |0",
    "3/A/B|1/C|2|3",
    "Title//name|x|y|kind/A|0|1|cat/B|7|4.5|cat/C|-9|6|dog/Total|-2|11.5",
    "1/2/3,5/8",
    "x|y|name/1|2|A/2|5|B/1|7|C",
    "A (1|2)/B = (3,5|4)/C(0|7)",
    "a|b|distance/A|B|1/A|C|2/B|C|3",
    "name|word/A|chat/B|chien",
    'name|host|year/A|"cat, ""old"""|2020/B|dog|',
    "1|2|0.5/1|3|0.7/2|3|0.1/3|1|0.7/3|4|2",
    "Time|0|10|20/A|1|2|4/B|3|1|2/C|0|1|1",
    "#mega/!Format DataFormat=LowerLeft NTaxa=3;/[1] #A/#B/#C/1/2|3",
    "#NEXUS/begin distances; dimensions ntax=3; format interleave; matrix/A 0/'B' 1 0/C 2 3 0;",
    "# Percent Identity Matrix/1: A 100 90/2: B 90 100",
    "FILE|ST|a|b|c|d|e/A|1|1|INF-2|3|LNF|70000/B|2|1|2|-|4|5",
    "A|ecoli|1|a(1)|b(~2)|c(3)|d(4)|e(-)/B|ecoli|-|a(1)|b(2)|c(1,3)|d(4)|e(5)",
]
PIECES = [
    *"\t\n\r ,;|\"'%-.#:=[]()01x\0é²٣−\u00a0\x1c\u2028",
    *["", "A", "B", "NA", "1e308", "-1e308", "1e-320", "1,234", "007", "100", "true", "Total"],
    *["9" * 400, "[1]", "```", "sep=;", "id", "2020", "Source: x", "\n\n"],
]


def damaged(text: str, rng: random.Random) -> str:
    parts = re.split(r"([\t\n,; <>\"])", text)
    for _ in range(rng.randint(0, 5)):
        at = rng.randrange(len(parts) + 1)
        copied = parts[rng.randrange(len(parts) + 1) :][: rng.randint(0, 12)]
        new = rng.choice([[rng.choice(PIECES)], [rng.choice(PIECES)], copied, []])
        parts[at : at + rng.choice([0, 1, 1, 2, 9])] = new
    return "".join(parts)


def workbook(sketch: str, rng: random.Random) -> bytes:
    book, clean, result = openpyxl.Workbook(), io.BytesIO(), io.BytesIO()
    for row in sketch.split("/"):
        book.active.append([float(c) if re.fullmatch(r"[\d.]+", c) else c for c in row.split("|")])
    book.save(clean)
    with zipfile.ZipFile(clean) as source, zipfile.ZipFile(result, "w") as target:
        for name in source.namelist():
            text = source.read(name).decode()
            target.writestr(name, damaged(text, rng) if "sheet1" in name else text)
    return result.getvalue()


def try_one(seed: int, path: Path) -> None:
    rng = random.Random(seed)
    sketch = rng.choice(SKETCHES)
    text = sketch.replace("/", "\n").replace("|", rng.choice("\t,; "))
    path.write_bytes(workbook(sketch, rng) if seed % 100 == 0 else damaged(text, rng).encode())
    if seed % 5 == 1:
        read_metadata(path, ["A", "B", "C"])
        return
    kind, similarity = rng.choice([None] * 4 + [*KINDS]), rng.choice([None] * 4 + [True, False])
    options = [{"half": "lower"}, {"half": "upper"}, {"transpose": True}, {"columns": "x,A"}]
    read(path, kind=kind, similarity=similarity, align="never", **rng.choice([{}] * 8 + options))


def main(seconds: float, first_seed: int) -> int:
    warnings.simplefilter("error")
    warnings.simplefilter("ignore", PhylocahWarning)
    end, places = time.monotonic() + seconds, set()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table"
        for seed in itertools.count(first_seed):
            if time.monotonic() > end:
                break
            try:
                try_one(seed, path)
            except PhylocahError:
                pass
            except Exception as error:
                frames = traceback.extract_tb(error.__traceback__)
                last = [
                    frame for frame in frames if "phylocah" in frame.filename or frame is frames[0]
                ][-1]
                if (place := f"{last.filename}:{last.lineno}") not in places:
                    places.add(place)
                    print(f"seed {seed}, {place}: {error!r}\n    {path.read_bytes()!r:.300}")
    print(f"{seed - first_seed:,} files, {len(places)} faults")
    return 1 if places else 0


if __name__ == "__main__":
    sys.exit(main(float(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 0))
