"""Words or short strings, by edit or Hamming distance."""

import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import cached_property

import numpy as np

from phylocah.cah.items.metrics import WORD_METRICS
from phylocah.cah.items.names import check_names
from phylocah.cah.items.pairs import Pairs
from phylocah.errors import PhylocahError, look_up_choice
from phylocah.messages import phrase
from phylocah.runtime.arrays import Floats, Ints, frozen

# An edit distance costs the product of the two lengths.
MAX_WORD_LENGTH = 10_000


class Words(Pairs):
    """Strings, named after themselves unless `names` are given: a second "chat" is "chat (2)".

    Case counts. An accented letter is one letter, whichever way Unicode spells it.
    """

    kind = "words"

    def __init__(
        self, words: Iterable[str], names: Iterable[object] | None = None, *, metric: str = "edit"
    ) -> None:
        self.metric = look_up_choice(metric, WORD_METRICS, "metric").name
        self.words = _check_words(words)
        self.names = check_names(
            _own_names(self.words) if names is None else names, len(self.words)
        )
        self.unit = "edits" if self.metric == "edit" else "differences"
        if self.metric == "hamming":
            self._check_one_length()

    def measure(self, metric: str | None = None, **_: object) -> "Words":
        """Return these words under `metric`. None changes nothing."""
        return self if metric is None else Words(self.words, self.names, metric=metric)

    def take(self, rows: Ints) -> "Words":
        return Words([self.words[row] for row in rows], self.names.take(rows), metric=self.metric)

    @property
    def description(self) -> str:
        return phrase("{n} {n:word|words}, metric {metric}", n=len(self), metric=self.metric)

    @cached_property
    def twins(self) -> Ints:
        places = {word: place for place, word in enumerate(self.words)}
        return frozen(np.array([places[word] for word in self.words]))

    def block(self, rows: Ints, columns: Ints) -> Floats:
        from rapidfuzz.distance import Hamming, Levenshtein
        from rapidfuzz.process import cdist

        scorer = Levenshtein.distance if self.metric == "edit" else Hamming.distance
        left, right = ([self.words[k] for k in side.tolist()] for side in (rows, columns))
        return cdist(left, right, scorer=scorer).astype(np.float64)

    def _check_one_length(self) -> None:
        usual = Counter(map(len, self.words)).most_common(1)[0][0]
        for name, word in zip(self.names, self.words, strict=True):
            if len(word) != usual:
                raise PhylocahError("items.word-lengths", name=name, length=len(word), usual=usual)


def _check_words(words: Iterable[str]) -> tuple[str, ...]:
    if isinstance(words, str):
        raise PhylocahError("items.one-string", text=words)
    given = tuple(words)
    for number, word in enumerate(given, 1):
        if not isinstance(word, str):
            raise PhylocahError("items.word-not-text", number=number, found=repr(word))
        if len(word) > MAX_WORD_LENGTH:
            raise PhylocahError(
                "items.long-word", number=number, length=len(word), most=MAX_WORD_LENGTH
            )
    return tuple(unicodedata.normalize("NFC", word) for word in given)


def _own_names(words: tuple[str, ...]) -> list[str]:
    taken, names = {"", *words}, []
    numbers: Counter[str] = Counter()
    for word in words:
        name = word
        numbers[word] += 1
        if numbers[word] > 1 or not word:
            while (name := f"{word or 'ε'} ({numbers[word]})") in taken:
                numbers[word] += 1
            taken.add(name)
        names.append(name)
    return names
