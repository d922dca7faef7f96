"""The letters of DNA and protein, and the byte that codes each."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from phylocah.messages import phrase

if TYPE_CHECKING:
    from phylocah.runtime.arrays import Bytes

MISSING = 0
INVALID = 255
GAPS = "-?"


@dataclass(frozen=True)
class Alphabet:
    """A plain letter's code is 2 * its place + 1, so bit 0 says that the site is present."""

    name: str
    plain: str
    unknown: str  # letters that count as missing, as gaps do
    synonyms: tuple[tuple[str, str], ...] = ()
    ambiguous: tuple[tuple[str, str], ...] = ()  # the unknown letters that rule some plain ones out

    @property
    def planes(self) -> int:
        """The number of bits in a code."""
        return (2 * len(self.plain) - 1).bit_length()

    def count_sequences(self, count: int) -> str:
        if self.name == "dna":
            return phrase("{n} DNA {n:sequence|sequences}", n=count)
        return phrase("{n} protein {n:sequence|sequences}", n=count)

    def encode(self, text: str | bytes) -> "Bytes":
        """Return the code of each letter."""
        import numpy as np  # the help loads no NumPy

        letters = text.encode() if isinstance(text, str) else text
        return np.frombuffer(letters.translate(self.codes), np.uint8)

    @cached_property
    def letters(self) -> bytes:
        """The table that turns codes back into letters, with N or X for all that is missing."""
        return "".join(self.unknown[0] + plain for plain in self.plain).encode().ljust(256)

    @cached_property
    def codes(self) -> bytes:
        """The table that `bytes.translate` takes."""
        codes = {letter: 2 * place + 1 for place, letter in enumerate(self.plain)}
        codes |= {letter: codes[meaning] for letter, meaning in self.synonyms}
        codes |= dict.fromkeys(self.unknown + GAPS, MISSING)
        return bytes(
            codes.get(letter, INVALID) for letter in bytes(range(256)).upper().decode("latin-1")
        )


_IUPAC = (
    *(("R", "AG"), ("Y", "CT"), ("K", "GT"), ("M", "AC"), ("S", "CG"), ("W", "AT")),
    *(("B", "CGT"), ("D", "AGT"), ("H", "ACT"), ("V", "ACG")),
)
_EITHER = (("B", "DN"), ("Z", "EQ"), ("J", "IL"))
# In this order the high bit tells pyrimidines from purines, and so transversions from transitions.
DNA = Alphabet("dna", "AGCT", "NRYKMSWBDHVXI*", (("U", "T"),), _IUPAC)
PROTEIN = Alphabet("protein", "ACDEFGHIKLMNPQRSTVWY", "XBZJUO*", (), _EITHER)
ALPHABETS = {alphabet.name: alphabet for alphabet in (DNA, PROTEIN)}

_NOT_LETTERS = bytes(byte for byte in range(256) if not bytes([byte]).isalpha())


def guess_alphabet(text: bytes) -> Alphabet:
    """Return DNA for mostly A, C, G, T or U, letters that make a quarter of a protein."""
    telling = text.upper().translate(None, _NOT_LETTERS + b"NX").replace(b"U", b"T")
    others = telling.translate(None, b"ACGT")
    # I is inosine only among all four bases. Silk is mostly A and G.
    if b"I" in others and not all(base in telling for base in b"ACGT"):
        return PROTEIN
    # Consensus sequences can be rich in IUPAC codes, but they hold no E, F, L, P or Q and few I.
    is_iupac = not others.translate(None, b"RYKMSWBDHVI") and 100 * others.count(b"I") <= len(
        telling
    )
    return DNA if len(others) <= len(telling) * (0.7 if is_iupac else 0.25) else PROTEIN
