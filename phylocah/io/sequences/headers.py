"""From the headers of records to the names of sequences."""

import re
from collections import Counter
from collections.abc import Callable, Iterable

from phylocah.cah.items.names import Names, checked_names
from phylocah.errors import counted, look_up_choice, quoted, warn


class Name(str):
    """A name with no description after it, as in a table or a NEXUS file: it is kept whole."""

    __slots__ = ()


_IDENTIFIER = re.compile(r"[\d|_/]")
# A place of several words between slashes, as in "A/New York/392/2004".
_WITH_PLACE = re.compile(r"\S*/[^\s\d/|]+(?: [^\s\d/|]+){1,6}/\S*")
# NCBI's and UniProt's bars end before the description. Others, GISAID's and BOLD's, hold words.
_WITH_FIELDS = re.compile(r"(?![a-z]{2,3}\|)(?:\S*\|\S* .*\||\S*\|[^\W\d_]+ )")
_UNNAMED = r"sp\.(?: (?:n\. |nov\. )?(?:\S*\d\S*|[A-Z]\b|'[^']+'))?"  # "sp. 1" is not "sp. 2"
_ACCESSION = r"\S*[A-Z]_?\d{5,}\.\d+\S* +(?:[A-Z_]{3,}(?:_\w+)?: )?"
_GENUS = r"(?:Candidatus |[Uu]ncultured (?=[A-Z]))?(?:[A-Z][a-z]+ |\[[A-Z][a-z]+\] |[A-Z]\. ?)"
_VIRUS = r"[A-Z](?:[\w-]* (?!isolate|strain|clone|voucher)){0,5}?[\w-]*virus(?: \d+\b)?"
_HOST_GENE = (
    r"(?: \S+){0,3} (?:receptor|oncogene|integration)"  # "Mus musculus poliovirus receptor"
)
# The first of these that is found gives the species.
_SPECIES = (
    r"\[organism=([^\]]+)\]",
    r" (?:OS|Tax)=(.+?)(?: \((?:strain|isolate) | [A-Z]{2}=| TaxID=|$)",  # UniProt, UniRef
    r" \[((?:\[[A-Z][a-z]+\]|[A-Z])[^\[\]=]*)\]$",  # NCBI protein
    r"\|Chains? .*\|([A-Z][^|]*) \(\d+\)$",  # PDB
    r"^(?![a-z]{2,3}\|)[^|\s]+\|([A-Z][a-z]+ [a-z][^|]*)",  # BOLD
    rf"^{_ACCESSION}({_VIRUS})(?!{_HOST_GENE})",
    rf"^{_ACCESSION}({_GENUS}(?:phage [\w-]+|{_UNNAMED}|(?:x |cf\. |aff\. )?[a-z][a-z-]+\.?))",
)


def _first_word(header: str) -> str:
    return header if isinstance(header, Name) else header.partition(" ")[0]


def _by_id(headers: list[str]) -> list[str]:
    return [_first_word(header) for header in headers]


def _identifier(header: str) -> str:
    word = _first_word(header)
    if word == header or not _IDENTIFIER.search(word):
        return header
    if placed := _WITH_PLACE.match(header):
        word = placed[0]
    return header if _WITH_FIELDS.match(word.replace(" ", "_") + header[len(word) :]) else word


def _unless_repeated(names: list[str], longer: Iterable[str]) -> list[str]:
    uses = Counter(names)
    return [other if uses[name] > 1 else name for name, other in zip(names, longer, strict=True)]


def _by_rule(headers: list[str]) -> list[str]:
    return _unless_repeated([_identifier(header) for header in headers], headers)


def _by_species(headers: list[str]) -> list[str]:
    names, species = _by_rule(headers), [species_of(header) for header in headers]
    if unknown := [name for name, found in zip(names, species, strict=True) if not found]:
        warn(
            f"found no species in {counted(len(unknown), 'header')}, "
            f"so the usual name stays: {quoted(unknown)}"
        )
    both = list(zip(names, species, strict=True))
    chosen = [found or name for name, found in both]
    short = [_specimen(name, found) for name, found in both]
    for suffixes in (short, names):
        longer = (
            f"{found} {suffix}".lstrip() for found, suffix in zip(species, suffixes, strict=True)
        )
        chosen = _unless_repeated(chosen, longer)
    return chosen


def _specimen(name: str, species: str) -> str:
    """A name that holds its species already, as BOLD's do, adds its first field alone."""
    return name.partition("|")[0] if species and species in name else name


def specimen_of(header: str) -> str:
    """Return the name that a record has beside others of its species."""
    species = species_of(header)
    return f"{species} {_specimen(_identifier(header), species)}"


def species_of(header: str) -> str:
    """Return the species that a header names, or ""."""
    # BLAST's databases join the headers of identical sequences, and the first gives the name.
    own = re.split(r"\x01|(?<=\]) >", header)[0]
    found = (re.search(pattern, own) for pattern in _SPECIES)
    return next((match[1].strip() for match in found if match), "")


_NAMINGS: dict[str, Callable[[list[str]], list[str]]] = {
    "auto": _by_rule,
    "id": _by_id,
    "header": list,
    "species": _by_species,
}


def check_naming(names: str) -> str:
    """Return the value of the option `names` as `name_records` takes it, or refuse it."""
    return look_up_choice(names, {naming: naming for naming in _NAMINGS}, "names")


def name_records(naming: str, headers: list[str]) -> Names:
    """Return the names of records, which remember their headers."""
    names = checked_names(_NAMINGS[naming](headers), len(headers))
    names.headers = headers
    return names
