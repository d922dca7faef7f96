"""From the headers of records to the names of sequences."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress

from phylocah.cah.items.names import Names, check_names
from phylocah.errors import PhylocahError, warn


class Name(str):
    """A name with no description after it, as in a table or a NEXUS file: it is kept whole."""

    __slots__ = ()


_IDENTIFIER = re.compile(r"[\d|_/]")
# A place of several words between slashes, as in "A/New York/392/2004".
_WITH_PLACE = re.compile(r"(?:\S*/[^\s\d/|]+(?: [^\s\d/|]+){1,6}(?=/))+\S*")
# NCBI's and UniProt's bars end before the description. Others, GISAID's and BOLD's, hold words.
_WITH_FIELDS = re.compile(r"(?![a-z]{2,3}\|)(?:\S*\|\S* .*\||\S*\|[^\W\d_]+ )")
_UNNAMED = r"sp\.(?: (?:n\. |nov\. )?(?:\S*\d\S*|[A-Z]\b|'[^']+'))?"  # "sp. 1" is not "sp. 2"
_ACCESSION = r"\S*[A-Z]_?\d{5,}\.\d+\S* +(?:[A-Z_]{3,}(?:_\w+)?: )?"
_GENUS = r"(?:Candidatus |[Uu]ncultured (?=[A-Z]))?(?:[A-Z][a-z]+ |\[[A-Z][a-z]+\] |[A-Z]\. ?)"
_VIRUS = r"[A-Z](?:[\w-]* (?!isolate|strain|clone|voucher)){0,5}?[\w-]*virus"
_CODE = r" (?![cm]?[DR]NA\b)[A-Z\d][^\s,]*+"  # "OC43" is a kind of virus, but "NS5" is a gene
_EPITHET = r"(?:[x×] |cf\. |aff\. )?[a-z][a-z-]+\.?"
_CROSS = rf"(?:(?: {_EPITHET}){{0,2}} [x×] {_GENUS}{_EPITHET})*"  # the other parents of a hybrid
_HOST_GENE = (
    r"(?: \S+){0,3} (?:receptor|oncogene|integration)"  # "Mus musculus poliovirus receptor"
)
# The first of these that is found gives the species, or tells that none is sure.
_SPECIES = (
    r"\[organism=([^\]]+)\]",
    r" (?:OS|Tax)=(.+?)(?: \((?:strain|isolate) | [A-Z]{2}=| TaxID=|$)",  # UniProt, UniRef
    r" \[(?!\w+:)((?:\[[A-Z][a-z]+\]|[A-Z])[^\[\]=]*)\]$",  # NCBI protein, not Ensembl
    r"\|Chains? .*\|([A-Z][^|]*) \(\d+\)$",  # PDB
    r"^(?![a-z]{2,3}\|)[^|\s]+\|([A-Z][a-z]+ [a-z][^|]*)",  # BOLD
    rf"^{_ACCESSION}({_VIRUS}(?: type)? \d+)(?:[ ,]|$)(?!receptor)",
    rf"^{_ACCESSION}({_VIRUS}{_CODE})(?: strain| isolate| clone| segment|,|$)",
    rf"^{_ACCESSION}{_VIRUS}{_CODE}(?! gene| protein| mRNA)()",
    rf"^{_ACCESSION}({_VIRUS})(?!{_HOST_GENE})",
    rf"^{_ACCESSION}({_GENUS}(?:phage [\w-]+|{_UNNAMED}|{_EPITHET}){_CROSS})",
)
_TURNED = "_R_"  # MAFFT puts this before a header whose sequence it has reversed
# Where pipelines put the taxon: after or before the first "_", before or after the last, and so on.
_USUAL_PARTS = [
    pattern.replace("_", mark)
    for mark in ("_", "-", "@", r"\.")
    for pattern in (r"_(\S+)", r"^([^_\s]+)", r"^(\S+)_", r"^\S*_(\S+)")
]


def _take_first_word(header: str) -> str:
    return header if isinstance(header, Name) else header.partition(" ")[0]


def _take_identifier(header: str) -> str:
    word = _take_first_word(header)
    if word == header or not _IDENTIFIER.search(word):
        return header
    if placed := _WITH_PLACE.match(header):
        word = placed[0]
    return header if _WITH_FIELDS.match(word.replace(" ", "_") + header[len(word) :]) else word


def _lengthen_repeats(names: list[str], longer: Iterable[str]) -> list[str]:
    uses = Counter(names)
    return [other if uses[name] > 1 else name for name, other in zip(names, longer, strict=True)]


def _name_by_rule(headers: list[str]) -> list[str]:
    return _lengthen_repeats([_take_identifier(header) for header in headers], headers)


def _name_by_species(headers: list[str]) -> list[str]:
    names, species = _name_by_rule(headers), [read_species(header) for header in headers]
    if unknown := [name for name, found in zip(names, species, strict=True) if not found]:
        warn("sequences.no-species", count=len(unknown), names=unknown)
    both = list(zip(names, species, strict=True))
    chosen = [found or name for name, found in both]
    short = [_take_specimen(name, found) for name, found in both]
    for suffixes in (short, names):
        longer = (
            f"{found} {suffix}".lstrip() for found, suffix in zip(species, suffixes, strict=True)
        )
        chosen = _lengthen_repeats(chosen, longer)
    return chosen


def _take_specimen(name: str, species: str) -> str:
    """A name that holds its species already, as BOLD's do, adds its first field alone."""
    return name.partition("|")[0] if species and species in name else name


def name_specimen(header: str) -> str:
    """Return the name that a record has beside others of its species."""
    species = read_species(header)
    return f"{species} {_take_specimen(_take_identifier(header.removeprefix(_TURNED)), species)}"


def read_species(header: str) -> str:
    """Return the species that a header names, or ""."""
    # BLAST's databases join the headers of identical sequences, and the first gives the name.
    own = re.split(r"\x01|(?<=\]) >", header)[0]
    found = (re.search(pattern, own) for pattern in _SPECIES)
    return next((match[1].strip() for match in found if match), "")


_FIELD = re.compile(r"field:([1-9]\d?|last)")
_NAMINGS: dict[str, Callable[[list[str]], list[str]]] = {
    "auto": _name_by_rule,
    "id": lambda headers: list(map(_take_first_word, headers)),
    "header": list,
    "species": _name_by_species,
}


def check_naming(names: str) -> str:
    """Return the value of the option `names` as `name_records` takes it, or refuse it."""
    if (word := str(names).lower()) in _NAMINGS:
        return word
    with suppress(re.error):
        if _compile_naming(str(names)).groups:
            return str(names)
    raise PhylocahError("sequences.unknown-naming", given=str(names))


def read_fields(field: str, headers: Sequence[str]) -> list[str]:
    """Return each header's part between bars, or nothing unless `field` is like "field:3"."""
    return _find_names(field, headers) if _FIELD.fullmatch(field) else []


def _compile_naming(naming: str) -> re.Pattern[str]:
    if naming == "field:last":
        return re.compile(r"\|([^|]*)$")
    field = _FIELD.fullmatch(naming)
    return re.compile(rf"^(?:[^|]*\|){{{int(field[1]) - 1}}}([^|]*)" if field else naming)


def _find_names(naming: str, headers: Sequence[str]) -> list[str]:
    """Return the names, which may repeat, or be empty where a pattern does not fit."""
    plain = [type(h)(h[len(_TURNED) :]) if h.startswith(_TURNED) else h for h in headers]
    if naming in _NAMINGS:
        return _NAMINGS[naming](_lengthen_repeats(plain, headers))
    found = map(_compile_naming(naming).search, plain)
    return [((match and match[1]) or "").strip() for match in found]


def name_records(naming: str, headers: list[str]) -> Names:
    """Return the names of records, which remember their headers."""
    found = _find_names(naming, headers)
    if lost := [header for header, name in zip(headers, found, strict=True) if header and not name]:
        raise PhylocahError("sequences.name-not-found", naming=naming, headers=lost)
    names = check_names(found, len(headers))
    names.headers = headers
    return names


def suggest_naming(files: Sequence[Sequence[str]]) -> tuple[str, list[str]] | None:
    """Return the value of `names` that makes the fewest taxa of the headers of files, and those.

    It must tell apart the records of each file, and leave no file without a name of another.
    """
    best: tuple[str, list[str]] | None = None
    for naming in ("species", "id", *(f"field:{place}" for place in range(1, 9)), *_USUAL_PARTS):
        named = [
            [read_species(one) or one for one in headers]
            if naming == "species"
            else _find_names(naming, headers)
            for headers in files
        ]
        uses = Counter(name for names in named for name in set(names))
        apart = naming == "species" or all(len(set(names)) == len(names) for names in named)
        joined = all(any(uses[name] > 1 for name in names) for names in named)
        if apart and joined and "" not in uses and (best is None or len(uses) < len(best[1])):
            best = naming, sorted(uses)
    return best
