"""What a title says about the cells under it, or beside it."""

import re
import sys
from collections.abc import Sequence

from phylocah.cah.items.matching import loose

_THINGS = (
    "sample|echantillon|individual|individu|ind|item|objec?t|point|patient|subject|sujet|eleve"
    "|student|taxon|taxa|otu|species|espece|strain|souche|isolate|gene|country|pays|city|ville"
    "|customer|client|row|obs|observation|jure|locus"
)
_NAMES = re.compile(
    rf"#?({_THINGS})?s?(?<!^s)"
    r"(name|nom|id|identifier|identifiant|label|index|no|n°|num|number|numero|code)?s?(?<!^s)"
)
_AMOUNTS = re.compile(rf"(?:{_THINGS})s|taxa|species|index|num|numbers?")
_IDENTIFIERS = re.compile(
    r"(?i:(?:.*[\s_.])?(?:id|identifi(?:er|ant)|name|nom|label|code|accession|barcode|matricule))"
    r"|(?i:(?:id|n°|num[eé]ro)[\s_.].*|n°)|.*[a-z]I[Dd]|[A-Z]ID"
    rf"|(?i:(?:{_THINGS}|tax|user)id|code[\s_.](?:postal|insee|{_THINGS}))"
    r"|Unnamed: \d+"  # an index of pandas that was saved, read and saved again
)
_AXIS = re.compile(
    r"(?i:(?:wave ?(?:length|number)|longueur d.onde|lambda|λ|nm|time|temps|hour|heure|day|jour"
    r"|week|semaine|month|mois|year|ann[ée]e|dose|frequency|fr[ée]quence|m/z|ppm)s?(?:[ _(].*)?)"
)
_TOTALS = {"total", "totals", "totaux", "grand total", "sum", "somme", "mean", "average", "moyenne"}
COUNTERS = {"i", "n", "rank", "rang"}  # which title names only if those are 1, 2, 3


def titles_names(title: str) -> bool:
    """Tell whether a column with this title may name the rows. NO is a gas, or Norway."""
    return titles_identifiers(title) or (title != "NO" and bool(_NAMES.fullmatch(loose(title))))


def titles_identifiers(title: str) -> bool:
    """Tell whether a column with this title measures nothing, wherever it stands."""
    return _IDENTIFIERS.fullmatch(title) is not None


def may_title_amounts(title: str) -> bool:
    """Tell Points, Genes or Number, which may say how many as well as which."""
    return bool(_AMOUNTS.fullmatch(loose(title)))


def titles_axis(title: str) -> bool:
    """Tell a corner such as "Time (h)", after which numbers title the columns."""
    return _AXIS.fullmatch(title) is not None


def is_total(name: str) -> bool:
    return name.lower().rstrip(" :") in _TOTALS


def are_in_series(name: str, following: str) -> bool:
    """Tell A and B, or s1 and s7: the one names the same kind of thing as the other."""
    successor = name and name[:-1] + chr(min(ord(name[-1]) + 1, sys.maxunicode))
    return following == successor or re.sub(r"\d+", "0", name) == re.sub(r"\d+", "0", following)


def counts_up(cells: Sequence[str]) -> bool:
    """Tell 1, 2, 3 as R numbers rows and columns, or 0, 1, 2 as pandas does."""
    start = int(list(cells[:1]) == ["1"])
    return bool(cells) and all(cell == str(k) for k, cell in enumerate(cells, start))
