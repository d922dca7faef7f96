"""Find the ends of raw DNA that are a known adapter. No other letter is ever set aside."""

import re

from Bio.Seq import reverse_complement

# The first letters of Illumina's 3' adapters, as the Edwards laboratory lists them in
# github.com/linsalrob/EdwardsLab, Adapters/IlluminaAdapters.fa. Each is one 19-mer of 3e11.
_ADAPTERS = (
    "AGATCGGAAGAGCACACGT",  # TruSeq, read 1
    "AGATCGGAAGAGCGTCGTG",  # TruSeq, read 2
    "CTGTCTCTTATACACATCT",  # Nextera
    "TGGAATTCTCGGGTGCCAA",  # TruSeq small RNA
)
_LONGEST = 100  # letters in an adapter with its index
_AT_THE_END = re.compile("|".join(_ADAPTERS), re.IGNORECASE)
_AT_THE_START = re.compile(f".*({'|'.join(map(reverse_complement, _ADAPTERS))})", re.IGNORECASE)


def blank_adapters(text: str) -> str:
    """Return `text` with N from an adapter to the end that it is near, on either strand."""
    reach = min(_LONGEST, len(text) // 2)
    head = _AT_THE_START.match(text, endpos=reach)
    tail = _AT_THE_END.search(text, pos=len(text) - reach)
    start, stop = head.end() if head else 0, tail.start() if tail else len(text)
    return "N" * start + text[start:stop] + "N" * (len(text) - stop)
