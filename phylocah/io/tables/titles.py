"""What the title of a column says about its cells."""

import re
from collections.abc import Sequence

from phylocah.cah.items.matching import loose

_THINGS = (
    "sample|echantillon|individual|individu|ind|item|objec?t|point|patient|subject|sujet|eleve"
    "|student|taxon|taxa|otu|species|espece|strain|souche|isolate|gene|country|pays|city|ville"
    "|customer|client|row|obs|observation|jure"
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


def titles_names(title: str) -> bool:
    """Tell whether a column with this title may name the rows, even with numbers."""
    return bool(_NAMES.fullmatch(loose(title)) or re.search(r"[\s_.](?i:id)$|ID$", title))


def titles_identifiers(title: str) -> bool:
    """Tell whether a column with this title measures nothing, wherever it stands."""
    return _IDENTIFIERS.fullmatch(title) is not None


def may_title_amounts(title: str) -> bool:
    """Tell Points, Genes or Number, which may say how many as well as which."""
    return bool(_AMOUNTS.fullmatch(loose(title)))


def may_be_abbreviation(title: str) -> bool:
    """Tell ACID or NO, which may be no "ID" and no "number", from ID and PID."""
    return title.isupper() and not titles_identifiers(title)


def titles_axis(title: str) -> bool:
    """Tell a corner such as "Time (h)", after which numbers title the columns."""
    return _AXIS.fullmatch(title) is not None


def counts_up(cells: Sequence[str]) -> bool:
    """Tell 1, 2, 3 as R numbers rows and columns, or 0, 1, 2 as pandas does."""
    start = int(list(cells[:1]) == ["1"])
    return bool(cells) and all(cell == str(k) for k, cell in enumerate(cells, start))
