"""The few words and numbers that pictures carry, in English and French."""

import math
import re
from dataclasses import dataclass

from phylocah.cah.results.cuts import Partition
from phylocah.errors import chosen

_FRENCH = {
    "Height": "Hauteur",
    "Merge level": "Niveau de fusion",
    "Distance from the root": "Distance à la racine",
    "Mean distance": "Distance moyenne",
    "substitutions per site": "substitutions par site",
    "differences per site": "différences par site",
    "differences": "différences",
    "{} tips": "{} feuilles",
    "{} tips, folded": "{} feuilles, repliées",
    "{} separate tips": "{} feuilles séparées",
    "{} branches": "{} branches",
    "{} clusters": "{} classes",
    "1 cluster": "1 classe",
    "Cluster (size)": "Classe (effectif)",
    "noise": "bruit",
    "cut at {}": "coupe à {}",
    ", far above the root": ", loin au-dessus de la racine",
    "Branch lengths are not to scale": "Les longueurs des branches ne sont pas à l'échelle",
    "one band for each cut, the highest next to the tree": (
        "une bande par coupe, la plus haute contre l'arbre"
    ),
    "in brackets, the clusters at {}": "entre crochets, les classes à {}",
    "unassigned, and not in this tree: {}": "non classés, et absents de cet arbre : {}",
    "no value": "sans valeur",
    "{} more": "{} de plus",
    "folded clade, to its furthest tip": "clade replié, jusqu'à sa feuille la plus éloignée",
    "neighbouring branches drawn as one (not a clade)": (
        "branches voisines dessinées ensemble (pas un clade)"
    ),
    "too many missing sites: its place is uncertain": (
        "trop de sites manquants : sa place est incertaine"
    ),
    "support of a branch (%)": "soutien d'une branche (%)",
    "Columns are in the order of the rows": "Les colonnes suivent l'ordre des lignes",
    "Merges made": "Fusions effectuées",
    "Clusters left": "Classes restantes",
    "elbow: {}": "coude : {}",
    "Principal component {} ({}% of variance)": "Composante principale {} ({} % de la variance)",
}
_LANGUAGES: dict[str, dict[str, str]] = {"en": {}, "fr": _FRENCH}

# What XML cannot hold, a terminal would obey, or would break the line.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")
_SPECIES = re.compile(r"[^\d| ]+(?= |$)( [a-z-]+(?= |$))*")


@dataclass(frozen=True)
class Captions:
    lang: str = "en"

    def __post_init__(self) -> None:
        chosen(self.lang, _LANGUAGES, "language")
        vars(self).update(lang=self.lang.lower())

    def __call__(self, english: str, *parts: str | float) -> str:
        """Return a phrase in this language, with `parts` in its braces."""
        texts = (part if isinstance(part, str) else self.number(part) for part in parts)
        return _LANGUAGES[self.lang].get(english, english).format(*texts)

    def number(self, value: float, digits: int = 6) -> str:
        text = f"{value:,}" if isinstance(value, int) else f"{value + 0.0:,.{digits}g}"
        return self._localised(text)

    def numbers(self, values: list[float]) -> list[str]:
        """Return the labels of an axis, with as many decimals each: 0, 0.05, 0.10."""
        texts = [f"{value:,.9g}" for value in values]
        decimals = max(len(text.partition(".")[2]) for text in texts)
        if not any("e" in text for text in texts):
            texts = [f"{value:,.{decimals}f}" if value else "0" for value in values]
        return list(map(self._localised, texts))

    def _localised(self, text: str) -> str:
        return text.replace(",", "\u00a0").replace(".", ",") if self.lang == "fr" else text

    def unit(self, unit: str) -> str:
        return printable(_LANGUAGES[self.lang].get(unit, unit))

    def with_unit(self, english: str, unit: str) -> str:
        return self(english) + (f" ({self.unit(unit)})" if unit else "")

    def clusters(self, count: int) -> str:
        return self("1 cluster") if count == 1 else self("{} clusters", count)

    def level(self, level: float) -> str:
        # A threshold that someone typed is shown whole; a midpoint between two merges is rounded.
        short = math.isclose(float(f"{level:.6g}"), level, rel_tol=1e-12)
        return self.number(level, 6 if short or level >= 1000 else 4)

    def cut_title(self, cut: Partition, drawn: bool = True) -> str:
        far = "" if drawn else self(", far above the root")
        return f"{self('cut at {}', self.level(cut.level))}{far} ({self.clusters(cut.count)})"


def species_part(name: str) -> str:
    """Return what goes in italics: "Homo sapiens" of "Homo sapiens NM_018947.6"."""
    found = _SPECIES.match(name)
    return found[0] if found else ""


def printable(text: str) -> str:
    """Return a user's text for one line of a picture: control characters are made visible."""
    return _UNPRINTABLE.sub(lambda found: " " if found[0].isspace() else "\ufffd", text)
