"""Feed damaged sequence files to the readers: only PhylocahError may come out, and promptly.

Usage: python tests/fuzz/sequences.py SECONDS [SEED]
"""

import bz2
import gzip
import io
import lzma
import random
import signal
import sys
import time
import traceback
import warnings

from Bio import SeqIO
from Bio.Seq import Seq
from Bio.SeqRecord import SeqRecord

from phylocah import read_sequences
from phylocah.errors import PhylocahError, PhylocahWarning

ROWS = {"a1": "ACGTTGCAAC" * 7, "b2": "ACGATGC-AC" * 7, "c3": "ACGTTGGAAC" * 7}
MARKS = [*">;#.~*-?'\"[](){},:=\t\n\r 019NXé\0\ufeff\u2028", "//", "\n\n", "99999999", "end;"]
SECONDS_A_CASE = 10


class Hang(BaseException):
    """Not an Exception, which the readers would take for a parser's complaint."""


def hang(*_):
    raise Hang


def samples():
    records = [
        SeqRecord(Seq(t), n, n, annotations={"molecule_type": "DNA"}) for n, t in ROWS.items()
    ]
    for name in ("fasta", "tab", "clustal", "stockholm", "nexus", "genbank", "phylip"):
        SeqIO.write(records, file := io.StringIO(), name)
        yield file.getvalue()
    yield "#mega\n!Format NSeqs=2 Identical=.;\n[c]\n#a_{x} ACGT\n#b ..C.\n\n#a AC\n#b .T\n"
    yield "; a\n; Type 2\n; Dec  0\nMetValLeu\n;-\n; b\n; Type 3\n; Dec  1\nVLE\n;-\n"
    yield " 2 8 G\nG 2\n11112222\na\nACGT 4\nACGT 8\nb\nACGT 4\nACGA 8\n// notes\n"
    yield "#NEXUS\nbegin taxa; taxlabels a b; end; begin data; dimensions nchar=4;\n" + (
        "format datatype=mixed(dna:2-4) nolabels interleave; matrix\n0A\n1A\nG{AT}\nGT; end;"
    )
    yield "1 ACGTTGCAAC GGATCCATGC AAGTCGATCG\n31 CGTTGCAACG GA\n"
    yield "title\n>NM_00001.1 Homo sapiens\n;a\n 1 MKLVE FFPQ*\n>b [Mus sp.]\n..I.. ....*\n"
    yield 'name;seq\n"a;b";ACGTACGTAC\nc;..T.......\n'
    yield "TP 3,,\n,name,sequence\n0,a,ACGTACGTAC\n# note\n1,b,ACGTACGTAA\n"
    yield "Exercice 2\nA ACGTACGTAC GT\nB ACGTACGTAA GT\nC ACGTACGTAA GG\n"
    yield ">sp|P1|A_B x OS=Mus sp. (strain 1) OX=1\nMet-Val-Leu-Ser\n>b\nMet Val Leu Pro\n"
    yield ">a\nACGTTGCAACGGATCCATGCAAGTCGATCGATGG\n>b\nCGTTGCAACGGATCCATGCAAGTCGATCGATGGA\n"


def damaged(draw, text):
    for _ in range(draw.randint(1, 4)):
        start = draw.randrange(len(text) + 1)
        stop = start + draw.choice([0, 0, 1, 1, 5, 40, 10_000])
        other = text[draw.randrange(len(text) + 1) :][:40]
        text = text[:start] + draw.choice(["", other, *draw.choices(MARKS, k=3)]) + text[stop:]
    data = text.encode(draw.choice(["utf-8"] * 8 + ["utf-16", "cp1252"]), "replace")
    data = bytearray(draw.choice([bytes] * 27 + [gzip.compress, bz2.compress, lzma.compress])(data))
    if data and draw.random() < 0.1:
        data[draw.randrange(len(data))] = draw.randrange(256)
    return bytes(data)


def main(seconds, seed=0):
    warnings.simplefilter("error")
    warnings.simplefilter("ignore", PhylocahWarning)
    signal.signal(signal.SIGALRM, hang)
    draw, texts, end = random.Random(seed), list(samples()), time.monotonic() + seconds
    read = refused = failed = 0
    while time.monotonic() < end and failed < 10:
        data = damaged(draw, draw.choice(texts))
        # Starting the aligner costs as much as a hundred cases.
        align = draw.choice(["never"] * 30 + ["auto"] * 2 + ["always"])
        signal.alarm(SECONDS_A_CASE)
        try:
            read_sequences(io.BytesIO(data), align=align, names=draw.choice(["auto", "species"]))
            read += 1
        except PhylocahError:
            refused += 1
        except (Exception, Hang):
            failed += 1
            print(f"align={align} {data!r}\n{traceback.format_exc(limit=-3)}")
        signal.alarm(0)
    print(f"{read} read, {refused} refused, {failed} failed")
    return failed > 0


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
