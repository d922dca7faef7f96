"""Words and numbers, in English and French."""

import math
import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from phylocah.cah.items.points import Points
from phylocah.cah.results.cuts import Partition
from phylocah.errors import look_up_choice
from phylocah.messages.language import localise, translate

# What XML cannot hold, a terminal would obey, or would break the line.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")
_SPECIES = re.compile(r"[^\d| ]+(?= |$)( (?:[x×] [A-Z][a-z]+|[a-z-]+)(?= |$))*")


@cache
def load_words() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("words.toml").read_text("utf-8"))


class Captions:
    def __init__(self, lang: str = "en") -> None:
        self.lang = look_up_choice(lang, {"en": "en", "fr": "fr"}, "lang")

    def __call__(self, english: str, *parts: str | float) -> str:
        """Return a phrase in this language, with `parts` in its braces."""
        texts = (part if isinstance(part, str) else self.number(part) for part in parts)
        return translate(english, self.lang).format(*texts)

    def number(self, value: float, digits: int = 6) -> str:
        text = f"{value:,}" if isinstance(value, int) else f"{value + 0.0:,.{digits}g}"
        return localise(text, self.lang)

    def numbers(self, values: list[float]) -> list[str]:
        """Return the labels of an axis, with as many decimals each: 0, 0.05, 0.10."""
        texts = [f"{value:,.9g}" for value in values]
        decimals = max(len(text.partition(".")[2]) for text in texts)
        if not any("e" in text for text in texts):
            texts = [f"{value:,.{decimals}f}" if value else "0" for value in values]
        return [localise(text, self.lang) for text in texts]

    def unit(self, unit: str) -> str:
        return make_printable(translate(unit, self.lang))

    def with_unit(self, english: str, unit: str) -> str:
        return self(english) + (f" ({self.unit(unit)})" if unit else "")

    def clusters(self, count: int) -> str:
        return self("1 cluster") if count == 1 else self("{} clusters", count)

    def describe_clusters(self, cut: Partition) -> str:
        lone = cut.count_lone()
        clusters = self.clusters(cut.count - lone)
        if lone == 1:
            return self("{} and 1 lone sample", clusters)
        return self("{} and {} lone samples", clusters, lone) if lone else clusters

    def level(self, level: float) -> str:
        # A threshold that someone typed is shown whole; a midpoint between two merges is rounded.
        short = math.isclose(float(f"{level:.6g}"), level, rel_tol=1e-12)
        return self.number(level, 6 if short or level >= 1000 else 4)

    def describe_cut(self, cut: Partition, drawn: bool = True) -> str:
        far = "" if drawn else self(", far above the root")
        return f"{self('cut at {}', self.level(cut.level))}{far} ({self.describe_clusters(cut)})"


def title_axis(points: Points, feature: str, say: Captions) -> str:
    """Return a feature's name, with its scale if the values drawn are not those of the file."""
    if points.standardized:
        return say("{} (standardized)", feature)
    return say("{} (χ² scale)", feature) if points.metric == "chi2" else feature


def find_species_part(name: str) -> str:
    """Return what goes in italics: "Homo sapiens" of "Homo sapiens NM_018947.6"."""
    found = _SPECIES.match(name)
    return found[0] if found else ""


def make_printable(text: str) -> str:
    """Return a user's text for one line of a picture: control characters are made visible."""
    return _UNPRINTABLE.sub(lambda found: " " if found[0].isspace() else "\ufffd", text)


def shorten(name: str, most: int = 24) -> str:
    """Return both ends of a long name, which is where names differ."""
    name = make_printable(name)
    return name if len(name) <= most else f"{name[: most // 2]}…{name[1 - most // 2 :]}"
