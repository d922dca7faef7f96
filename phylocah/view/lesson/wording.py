"""A lesson's words, numbers and formulas, in one language."""

import math
import re
from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

from phylocah.messages.language import translate
from phylocah.view.style.captions import Captions, load_words

Value = Fraction | float

# Inside a formula, these enclose a user's text, from which control characters have been removed.
OPEN, CLOSE = "\x02", "\x03"

_LARGEST_DENOMINATOR = 100_000
_NAME_OR_SLASH = re.compile(rf"{OPEN}([^{CLOSE}]+){CLOSE}|(?<=\d) / (?=\d)")
_ELIDES = re.compile(r"(?i:[aeiouàâéèêîôœ])[a-zà-ÿ]{2}")  # d'Orang-outan, but de A


class Term(NamedTuple):
    """A piece of a formula. A spaced slash is a fraction bar where the format can draw one."""

    text: str
    rounded: bool = False

    @classmethod
    def of_name(cls, label: str) -> "Term":
        return cls(OPEN + label + CLOSE)

    @classmethod
    def join(cls, separator: str, terms: Iterable["Term"]) -> "Term":
        terms = list(terms)
        return cls(separator.join(t.text for t in terms), any(t.rounded for t in terms))

    @property
    def plain(self) -> str:
        """The formula on one line, where 3/4 reads better than 3 / 4."""
        return _NAME_OR_SLASH.sub(lambda found: found[1] or "/", self.text)


class Voice:
    def __init__(self, lang: str) -> None:
        self.captions = Captions(lang)
        self.lang = self.captions.lang
        self._french = self.lang == "fr"
        self.comma = " ; " if self._french else ", "  # between numbers

    def __call__(self, key: str, **parts: str | Value) -> str:
        """Return the phrase called `key` in words.toml, with `parts` in its braces."""
        texts = {name: p if isinstance(p, str) else self.quantity(p) for name, p in parts.items()}
        phrase = translate(load_words()["lesson"][key], self.lang)
        for name in filter(lambda name: _ELIDES.match(texts[name]), texts):
            phrase = phrase.replace(f" de {{{name}}}", f" d'{{{name}}}")
        return phrase.format(**texts)

    def knows(self, key: str) -> bool:
        return key in load_words()["lesson"]

    def decimal(self, value: Value) -> Term:
        """Return a number whole if it is short, or else to 4 digits and at least 3 decimals."""
        number = float(value) + 0.0
        if not number or not 1e-6 <= abs(number) < 1e12:
            text = f"{number:.4g}"
        else:
            places = max(3, 3 - math.floor(math.log10(abs(number))))
            longer = f"{number:.{places + 2}f}"
            text = (
                longer.rstrip("0").rstrip(".")
                if _is_exact(longer, value)
                else f"{number:.{places}f}"
            )
        shown = text.replace("-", "−").replace(".", "," if self._french else ".")
        return Term(shown, not _is_exact(text, value))

    def exact(self, value: Value) -> Term:
        """Return a decimal, or the fraction where that decimal would be rounded."""
        decimal = self.decimal(value)
        return self.results(value)[0] if decimal.rounded else decimal

    def results(self, value: Value) -> list[Term]:
        """Return the end of an equation: the exact fraction, if there is one, then the decimal."""
        if isinstance(value, Fraction) and 1 < value.denominator <= _LARGEST_DENOMINATOR:
            return [Term(str(value).replace("-", "−")), self.decimal(value)]
        return [self.decimal(value)]

    def quantity(self, value: Value) -> str:
        """Return a number for a sentence: a count, 17.5, or 65/3 ≈ 21.667."""
        if isinstance(value, int):
            return self.captions.number(value)
        exact, decimal = self.exact(value), self.decimal(value)
        return decimal.text if exact == decimal else f"{exact.text} ≈ {decimal.text}"

    def percent(self, share: Value) -> str:
        return self.captions.number(round(100 * float(share), 1)) + (
            "\u00a0%" if self._french else "%"
        )

    def operand(self, value: Value) -> Term:
        term = self.exact(value)
        bare = not {"/", "−", "e"} & set(term.text)
        return term if bare else Term(f"({term.text})", term.rounded)

    def math(self, formula: str, *parts: Term | Value, **named: Term | Value) -> Term:
        """Return `formula` with terms or numbers in its braces."""
        used = {name: part for name, part in named.items() if f"{{{name}}}" in formula}
        terms = [p if isinstance(p, Term) else self.operand(p) for p in (*parts, *used.values())]
        texts = [term.text for term in terms]
        formula = formula.replace("; ", self.comma).replace(".", "," if self._french else ".")
        text = formula.format(*texts, **dict(zip(used, texts[len(parts) :], strict=True)))
        return Term(text, any(term.rounded for term in terms))

    def total(self, values: Iterable[Value]) -> Term:
        return Term.join(" + ", map(self.operand, values))


def take_root(square: Value) -> Value:
    """Return the square root, as a fraction if it is one."""
    square = max(square, 0.0)
    if isinstance(square, Fraction):
        exact = Fraction(math.isqrt(square.numerator), math.isqrt(square.denominator))
        if exact * exact == square:
            return exact
    return math.sqrt(square)


def _is_exact(text: str, value: Value) -> bool:
    if isinstance(value, Fraction):
        return Fraction(text) == value
    return math.isclose(float(text), value, rel_tol=1e-12)
