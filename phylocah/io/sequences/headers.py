"""From the headers of records to the names of sequences."""

import re
from collections import Counter
from collections.abc import Callable

from phylocah.cah.items.names import Names, checked_names
from phylocah.choices import Naming
from phylocah.errors import counted, quoted, warn


class Name(str):
    """A name with no description after it, as in a table or a NEXUS file: it is kept whole."""

    __slots__ = ()


_IDENTIFIER = re.compile(r"[\d|_/]")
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
    rf"^{_ACCESSION}({_VIRUS})(?!{_HOST_GENE})",
    rf"^{_ACCESSION}({_GENUS}(?:phage [\w-]+|(?:x |cf\. |aff\. )?[a-z][a-z-]+\.?))",  # NCBI
)


def _first_word(header: str) -> str:
    return header if isinstance(header, Name) else header.partition(" ")[0]


def _by_id(headers: list[str]) -> list[str]:
    return [_first_word(header) for header in headers]


def _by_rule(headers: list[str]) -> list[str]:
    names = [
        word if _IDENTIFIER.search(word := _first_word(header)) else header for header in headers
    ]
    uses = Counter(names)
    return [header if uses[name] > 1 else name for name, header in zip(names, headers, strict=True)]


def _by_species(headers: list[str]) -> list[str]:
    names, species = _by_rule(headers), [species_of(header) for header in headers]
    if unknown := [name for name, found in zip(names, species, strict=True) if not found]:
        warn(
            f"found no species in {counted(len(unknown), 'header')}, "
            f"so the usual name stays: {quoted(unknown)}"
        )
    uses = Counter(found or name for name, found in zip(names, species, strict=True))
    return [
        f"{found} {name}" if found and uses[found] > 1 else found or name
        for name, found in zip(names, species, strict=True)
    ]


def species_of(header: str) -> str:
    """Return the species that a header names, or ""."""
    # BLAST's databases join the headers of identical sequences, and the first gives the name.
    own = re.split(r"\x01|(?<=\]) >", header)[0]
    found = (re.search(pattern, own) for pattern in _SPECIES)
    return next((match[1].strip() for match in found if match), "")


_NAMINGS: dict[Naming, Callable[[list[str]], list[str]]] = {
    "auto": _by_rule,
    "id": _by_id,
    "header": list,
    "species": _by_species,
}


def named(naming: Naming, headers: list[str]) -> Names:
    """Return the names of records, which remember their headers."""
    names = checked_names(_NAMINGS[naming](headers), len(headers))
    names.headers = headers
    return names
