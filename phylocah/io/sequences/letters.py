"""What people write in and around sequences that is not a site, or not the letter it seems."""

import re
import string
from collections.abc import Iterable, Iterator
from itertools import chain, islice

import numpy as np
from numpy.typing import NDArray

from phylocah.errors import PhylocahError
from phylocah.seq.encoding import Record

# A digit between letters is no position but a slip, and stays to be reported.
_POSITIONS = re.compile(r"(?<!\S)\d+(?!\S)")
_ORDINARY = (string.ascii_letters + "-?*.~! \n").encode()
_RECORDS_TO_JUDGE_BY = 100
_RESIDUE = "(?:Ala|Arg|As[np]|Cys|Gl[nuy]|His|Ile|Leu|Lys|Met|Phe|Pro|Ser|Thr|Trp|Tyr|Val)"
_IN_THREE_LETTERS = re.compile(rf"-*+(?:{_RESIDUE}-*+){{4}}", re.IGNORECASE)


def strip_layout(text: str) -> str:
    """Return the letters without white space and position numbers."""
    return "".join((text if is_ordinary(text) else _POSITIONS.sub("", text)).split())


def is_ordinary(text: str) -> bool:
    """Tell whether there is nothing but letters, marks for gaps and stops, spaces and line ends."""
    return text.isascii() and not text.encode().translate(None, _ORDINARY)


def check_size(title: str, records: list[Record], count: str, sites: str) -> None:
    """Refuse an alignment that is ragged, or unlike the numbers that its file may announce."""
    for name, text in records:
        expected = int(sites) if sites.isdecimal() else len(records[0][1])
        if len(text) != expected:
            raise PhylocahError(
                "sequences.row-length", format=title, name=name, sites=len(text), expected=expected
            )
    if not records or (count.isdecimal() and int(count) != len(records)):
        raise PhylocahError("sequences.row-count", format=title, count=count, found=len(records))


def translate_marks(records: list[Record], same: str, gap: str, missing: str) -> list[Record]:
    """Return the records without the marks that their file defines, each of which may be ""."""
    marks = {same: ".", gap: "-", missing: "?"}
    table = {ord(mark): meaning for mark, meaning in marks.items() if len(mark) == 1}
    plain = [(name, text.translate(table)) for name, text in records]
    return [_fill_dots(record, plain[0]) for record in plain] if same else plain


def tidy_letters(records: Iterable[Record], allow_empty: bool) -> Iterator[Record]:
    """Yield the records of one file with "-" for every gap, and with no dot or final stop."""
    given = records if allow_empty else _fill_empty(records)
    return _remove_stops(_replace_dots(map(_respell, given)))


def _fill_empty(records: Iterable[Record]) -> Iterator[Record]:
    """Give an empty record as many gaps as a neighbour has sites: a tree then leaves it out."""
    empty, sites = [], 0
    for name, text in records:
        if is_empty := text in ("", "*"):
            empty.append(name)
        else:
            sites = len(text)
        if empty and sites:
            yield from ((one, "-" * sites) for one in empty)
            empty = []
        if not is_empty:
            yield name, text
    if empty:
        raise PhylocahError("sequences.no-letters", name=empty[0])


def _respell(record: Record) -> Record:
    name, text = record
    if _IN_THREE_LETTERS.match(text):
        text = _shorten_residues(name, text)
    return name, text.replace("~", "-").replace("!", "-")  # MACSE pads a frameshift with "!"


def _shorten_residues(name: str, text: str) -> str:
    """Turn Met-Val-Leu, whose letters would all pass for residues, into MVL."""
    from Bio.SeqUtils import seq1

    if not re.fullmatch(rf"(?i)(?:{_RESIDUE}-?)++\*?", text):
        raise PhylocahError("sequences.three-letter-gaps", name=name)
    return seq1(text.rstrip("*").replace("-", ""))


def _remove_stops(records: Iterator[Record]) -> Iterator[Record]:
    """In an alignment where only some rows end in a stop, that column stays, as a missing site."""
    lengths = set()
    for record in records:
        if record[1].endswith("*"):
            break
        lengths.add(len(record[1]))
        yield record
    else:
        return
    sample = [record, *islice(records, _RECORDS_TO_JUDGE_BY)]
    lengths |= {len(text) for _, text in sample if not text.endswith("*")}
    is_site = lengths == {len(text) for _, text in sample} == {len(record[1])}
    for name, text in chain(sample, records):
        if text.endswith("*"):
            text = text[:-1] + "?" * (is_site and len(text) == len(record[1]))
        yield name, text


def _replace_dots(records: Iterator[Record]) -> Iterator[Record]:
    first, undotted = None, 0
    for record in records:
        first = first or record
        if "." in record[1]:
            break
        undotted += 1
        yield record
    else:
        return
    sample = [record, *islice(records, _RECORDS_TO_JUDGE_BY)]
    are_matches = _dots_are_matches(first, undotted, sample)
    for record in chain(sample, records):
        yield _fill_dots(record, first) if are_matches else (record[0], record[1].replace(".", "-"))


def _fill_dots(record: Record, first: Record) -> Record:
    """Return a record with the letters of `first` in place of its dots."""
    name, text = record
    if len(text) != len(first[1]):
        raise PhylocahError("sequences.dots-length", name=name, first=first[0])
    letters = _list_code_points(text)
    letters = np.where(letters == ord("."), _list_code_points(first[1]), letters)
    return name, letters.tobytes().decode("utf-32-le")


def _dots_are_matches(first: Record, undotted: int, sample: list[Record]) -> bool:
    """Where a dot means "the same", no letter beside it is the same. Beside gaps, many are.

    `sample` starts at the first record with a dot, which `undotted` records come before.
    """
    model = next((record for record in [first, *sample] if "." not in record[1]), None)
    if model is None:
        return False
    dotted = [text for _, text in sample if "." in text and len(text) == len(model[1])]
    if not dotted:
        return False
    rows, reference = (
        np.array([_list_code_points(text) for text in dotted]),
        _list_code_points(model[1]),
    )
    missing = _list_code_points("-?.NnXx")
    written = ~np.isin(rows, missing) & ~np.isin(reference, missing)
    same = (written & ((rows ^ reference) & ~np.uint32(32) == 0)).sum()  # whatever the case
    dots = ((rows == ord(".")) & ~np.isin(reference, missing)).sum()
    if same > written.sum() * (0.02 if dots < written.sum() else 0.4):
        return False
    all_dotted = undotted == 1 and all("." in text for _, text in sample)
    if model is first and same <= 0.02 * written.sum() and (written.any() or all_dotted):
        return True
    raise PhylocahError("sequences.dots-unclear", name=model[0])


def _list_code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le", "replace"), dtype="<u4")
