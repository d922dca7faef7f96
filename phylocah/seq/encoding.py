"""Turn a stream of aligned records into `Sequences`, checking every letter on the way."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from phylocah.errors import PhylocahError
from phylocah.runtime.arrays import Bytes, Ints, frozen
from phylocah.seq.alphabets import DNA, INVALID, PROTEIN, Alphabet, guess_alphabet
from phylocah.seq.letter_counts import Account
from phylocah.seq.packed import BATCH_SITES, pack
from phylocah.seq.sequences import Sequences

Record = tuple[str, str]  # a name and its letters
Rename = Callable[[list[str]], Iterable[str]]

MAX_SITES = 100_000_000

_LETTERS_TO_GUESS_FROM = 50_000
_MOST_LETTERS_KEPT = 2000
_AMBIGUOUS = 64
_CAPITAL = 0xDF  # clears the bit that makes an ASCII letter small
_FEWEST_TO_TELL = 20  # a shorter peptide may well be all A, C, G and T


class UnequalLengths(PhylocahError):
    """Records that cannot be the rows of one alignment."""


def encode(
    records: Iterable[Record], alphabet: Alphabet | None = None, rename: Rename = list
) -> Sequences:
    """Pack `records` as they come. The alphabet is told from the first ones unless given.

    `rename` gets all the names after the last record, and returns those to keep.
    """
    batches = _batches(iter(records))
    first = next(batches, None)
    if first is None:
        raise PhylocahError("sequences.none")
    chosen = alphabet or alphabet_of(first)
    names: list[str] = []
    gaps: list[Ints] = []
    ambiguities: list[Ints] = []

    def tables() -> Iterator[Ints]:
        model = None
        for batch in chain([first], batches):
            found = None if model is None else _pack_like(model, batch)
            if found is None:
                found = _pack_whole(batch, chosen, guessed=alphabet is None)
                last = found.ambiguities[found.ambiguities[:, 0] == len(batch) - 1]
                usual = _Batch(found.planes[:, -1:], last, found.gaps[-1:])
                model = (batch[-1], usual) if chosen is DNA else None
            ambiguities.append(found.ambiguities + np.array([len(names), 0, 0]))
            names.extend(name for name, _ in batch)
            gaps.append(found.gaps)
            yield found.planes

    sequences = Sequences.from_planes(lambda: rename(names), tables(), chosen, len(first[0][1]))
    start = "".join(text[:_LETTERS_TO_GUESS_FROM] for _, text in first[:100]).upper()
    written = {}
    if len(sequences) * sequences.sites <= _MOST_LETTERS_KEPT:
        written = {name: row[1].upper() for name, row in zip(sequences.names, first, strict=True)}
    is_rna = chosen is DNA and start.count("U") > start.count("T")
    listed = frozen(np.concatenate(ambiguities, dtype=np.int32))
    account = Account(sequences.sites - np.concatenate(gaps), sequences.present, sequences.present)
    return replace(sequences, is_rna=is_rna, written=written, ambiguities=listed, account=account)


class _Batch(NamedTuple):
    planes: Ints
    ambiguities: Ints  # as in `Packed`
    gaps: Ints  # of each row


def _count_gaps(letters: bytes, width: int) -> Ints:
    """Return the number of gaps in each row of so many letters."""
    are_gaps = np.frombuffer(letters, dtype=np.uint8).reshape(-1, width) == ord("-")
    counts: Ints = np.bitwise_count(np.packbits(are_gaps, axis=1)).sum(axis=1, dtype=np.int64)
    return counts


def _pack_whole(records: list[Record], alphabet: Alphabet, *, guessed: bool) -> _Batch:
    letters = _joined(records)
    codes = _check_letters(letters, records, alphabet, guessed).reshape(len(records), -1)
    places = np.flatnonzero(codes == _AMBIGUOUS)
    capitals = np.frombuffer(letters, np.uint8)[places] & _CAPITAL
    found = np.column_stack([*divmod(places, codes.shape[1]), capitals])
    return _Batch(pack(codes, alphabet.planes), found, _count_gaps(letters, codes.shape[1]))


def _pack_like(model: tuple[Record, _Batch], records: list[Record]) -> _Batch | None:
    """Pack DNA by the words whose text differs from that of a packed record: few, in genomes.

    Return None if they are many, or if a letter needs the checks of `checked_codes`.
    """
    record, usual = model
    padding = "-" * (-len(record[1]) % 64)
    own = np.frombuffer(_joined([record], padding), dtype=np.uint64)
    table = np.frombuffer(_joined(records, padding), dtype=np.uint64).reshape(len(records), -1)
    # Eight letters are compared at once, and eight such answers are one number for a word.
    places = np.flatnonzero((table != own).view(np.uint64) != 0)
    if 2 * 8 * len(places) > table.size:
        return None
    words = table.reshape(-1, 8).take(places, axis=0).tobytes()
    codes = np.frombuffer(words.translate(_mark_ambiguous(DNA)), dtype=np.uint8)
    if codes.max(initial=0) == INVALID or b"I" in words or b"i" in words:
        return None
    planes = np.repeat(usual.planes, len(records), axis=1)
    for plane, packed in zip(planes, pack(codes[None], DNA.planes), strict=True):
        plane.put(places, packed)
    # An ambiguous letter is in a word that differs, or is one of the model's.
    letters, at = table.view(np.uint8), np.flatnonzero(codes == _AMBIGUOUS)
    _, sites, own_letters = usual.ambiguities.T
    rows, which = np.nonzero(letters[:, sites] & _CAPITAL == own_letters)
    both = np.append(64 * places[at // 64] + at % 64, rows * letters.shape[1] + sites[which])
    both = np.unique(both, return_index=True)[0]  # without an index, NumPy loads its masked arrays
    found = np.column_stack([*divmod(both, letters.shape[1]), letters.ravel()[both] & _CAPITAL])
    before = _count_gaps(own.tobytes(), 64)
    changed, word = divmod(places, len(before))
    more = np.bincount(changed, _count_gaps(words, 64) - before[word], len(records))
    return _Batch(planes, found, usual.gaps + more.astype(np.int64))


@cache
def _mark_ambiguous(alphabet: Alphabet) -> bytes:
    """Return the table of codes, with a bit that no plane takes for the ambiguous letters."""
    table = bytearray(alphabet.codes)
    for letter, _ in alphabet.ambiguous:
        table[ord(letter)] = table[ord(letter.lower())] = _AMBIGUOUS
    return bytes(table)


def alphabet_of(records: list[Record]) -> Alphabet:
    lengths = [len(text) for _, text in records]
    if (step := 1 + 100 * sum(lengths) // _LETTERS_TO_GUESS_FROM) <= 100:
        return guess_alphabet(_joined(records))
    # Stretches, since every n-th letter may always fall in the same few columns.
    ends, starts = np.cumsum(lengths), np.arange(0, sum(lengths), step)
    places = zip(ends.searchsorted(starts, "right"), starts, strict=True)
    sample = _joined([("", records[row][1][start - ends[row] :][:100]) for row, start in places])
    return guess_alphabet(sample if sample.strip(b"-?NnXx") else _joined(records))


def checked_codes(records: list[Record], alphabet: Alphabet, *, guessed: bool) -> Bytes:
    """Return the codes of all the records, end to end."""
    return _check_letters(_joined(records), records, alphabet, guessed) & ~np.uint8(_AMBIGUOUS)


def _check_letters(
    letters: bytes, records: list[Record], alphabet: Alphabet, guessed: bool
) -> Bytes:
    codes = np.frombuffer(letters.translate(_mark_ambiguous(alphabet)), dtype=np.uint8)
    if codes.max() == INVALID:
        site = int(codes.argmax())
        for record in records:
            if site < len(record[1]):
                raise _bad_letter(record, site, alphabet, guessed)
            site -= len(record[1])
    if guessed and alphabet is PROTEIN:
        # Every DNA letter is a protein letter too, so nothing above has caught a gene.
        for name, text in records:
            if _is_surely_dna(text):
                raise _mixture(name, DNA)
    if guessed and alphabet is DNA and (b"I" in letters or b"i" in letters):
        # Nor has it caught a peptide whose letters are all IUPAC codes, with I for inosine.
        for name, text in records:
            if _is_peptide(text.encode()):
                raise _mixture(name, PROTEIN)
    return codes


def _is_peptide(text: bytes) -> bool:
    """Bases and inosines alone are a primer, however short."""
    others = text.upper().translate(None, b"ACGTUNX-?*")
    return b"I" in others and bool(others.strip(b"I")) and guess_alphabet(text) is PROTEIN


def _is_surely_dna(text: str) -> bool:
    if "L" in text or "l" in text:
        return False
    telling = text.encode().translate(None, b"-?NnXx")
    return len(telling) >= _FEWEST_TO_TELL and guess_alphabet(telling) is DNA


def _bad_letter(record: Record, site: int, alphabet: Alphabet, guessed: bool) -> PhylocahError:
    name, text = record
    if guessed and alphabet is DNA and alphabet_of([record]) is PROTEIN:
        return _mixture(name, PROTEIN)
    is_residue = PROTEIN.codes[_joined([(name, text[site])])[0]] != INVALID
    return PhylocahError(
        "sequences.not-dna" if alphabet is DNA else "sequences.not-protein",
        text[site] == ">" and "sequences.new-line",
        guessed and is_residue and "sequences.all-protein",
        name=name,
        letter=text[site],
        site=site + 1,
    )


def _mixture(name: str, found: Alphabet) -> PhylocahError:
    code = "sequences.dna-among-proteins" if found is DNA else "sequences.protein-among-dna"
    return PhylocahError(code, "sequences.all-protein", name=name)


def _joined(records: list[Record], padding: str = "") -> bytes:
    """Return a byte for each character: for one that is not ASCII, a byte of no alphabet."""
    text = padding.join([*(text for _, text in records), ""])
    if text.isascii():
        return text.encode()
    points = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), dtype="<u4")
    return points.clip(max=INVALID).astype(np.uint8).tobytes()


def _batches(records: Iterator[Record]) -> Iterator[list[Record]]:
    batch: list[Record] = []
    first, sites = "", 0
    for name, text in records:
        if not sites:
            first, sites = name, len(text)
        if not 0 < sites <= MAX_SITES:
            raise PhylocahError("sequences.too-long", name=name, sites=sites, most=MAX_SITES)
        if len(text) != sites:
            raise UnequalLengths(
                "sequences.unequal", name=name, sites=len(text), first=first, expected=sites
            )
        batch.append((name, text))
        if len(batch) * sites >= BATCH_SITES:
            yield batch
            batch = []
    if batch:
        yield batch
