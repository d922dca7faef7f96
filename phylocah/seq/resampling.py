"""Draw the sites of an alignment again, at a cost that follows its distinct patterns.

A replicate is the same draw put in another order. Sites of one pattern come together and fill
whole words, in which only the few sequences that differ from the reference take any room.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, Generic, TypeVar

import numpy as np

from phylocah.runtime import memory
from phylocah.runtime.arrays import Bytes, Ints, frozen
from phylocah.runtime.jit.kernels import Kernel, helper
from phylocah.seq.packed import Packed, code_at, site_of, unpack

Alignment = TypeVar("Alignment", bound=Packed)

_FEWEST_WHOLE_WORDS = 200  # that repay joining two parts


class Resampler(Generic[Alignment]):
    """Call it with a random generator to get one replicate."""

    def __init__(self, original: Alignment) -> None:
        self._original, planes = original, original.alphabet.planes
        usual = np.zeros(original.sites, dtype=np.uint8)
        for plane in range(planes):
            usual += unpack(original.reference[:, plane], original.sites) << np.uint8(plane)
        # A site's key is the XOR of a random one for each letter that differs from the reference.
        keys = np.random.default_rng(0).integers(2**63, size=(len(original) + 1, 2**planes))
        sums, packed = (
            keys[-1, usual],
            (original.reference, original.starts, original.words, original.bits),
        )
        _add_keys.sized(64 * len(original.words))(*packed, keys, sums)
        _, firsts, patterns = np.unique(sums, return_index=True, return_inverse=True)
        memory.require(len(firsts) * len(original), "distance.resampling-memory")
        self._patterns, self._usual = patterns.astype(np.int32), usual[firsts]
        self._codes = np.repeat(self._usual[:, None], len(original), axis=1)  # (pattern, sequence)
        _write_codes.sized(64 * len(original.words))(*packed, self._patterns, self._codes)

    def __call__(self, random: "np.random.Generator") -> Alignment:
        original, weights = self._original, np.zeros(len(self._codes), dtype=np.int64)
        drawn = random.integers(original.sites, size=original.sites)
        _weigh.sized(original.sites * len(original))(drawn, self._patterns, weights)
        whole = weights >> 6
        if whole.sum() < _FEWEST_WHOLE_WORDS:
            return self._site_by_site(weights)
        weights -= 64 * whole
        heavy = np.flatnonzero(whole)
        return self._after_whole_words(heavy, whole[heavy], self._site_by_site(weights))

    def _site_by_site(self, weights: Ints) -> Alignment:
        original, drawn = self._original, np.repeat(np.arange(len(weights)), weights)
        shape = original.alphabet.planes, max(1, -(-len(drawn) // 64)), len(original)
        planes = np.zeros(shape, dtype=np.int64)
        _pack_sites.sized(3 * len(drawn) * len(original))(self._codes, drawn, planes)
        batch = planes.transpose(0, 2, 1)
        return original.from_planes(original.names, [batch], original.alphabet, len(drawn))

    def _after_whole_words(self, patterns: Ints, lengths: Ints, rest: Alignment) -> Alignment:
        """Return `lengths` words of each of `patterns`, and then the sites of `rest`."""
        planes, firsts = np.arange(rest.alphabet.planes), np.cumsum(lengths) - lengths
        as_words = -(np.arange(2 ** len(planes))[:, None] >> planes & 1)  # a code at all 64 sites
        rows, odd = np.nonzero(self._usual[patterns] != self._codes[patterns].T)
        counts, codes = lengths[odd], self._codes[patterns[odd], rows]
        words = np.repeat(firsts[odd] - (np.cumsum(counts) - counts), counts) + np.arange(
            counts.sum()
        )
        owners = np.append(
            np.repeat(rows, counts), np.repeat(np.arange(len(rest)), np.diff(rest.starts))
        )
        order = np.argsort(owners, kind="stable")
        reference = as_words[np.repeat(self._usual[patterns], lengths)]
        if rest.sites:
            reference = np.concatenate([reference, rest.reference])
        return replace(
            rest,
            sites=self._original.sites,
            reference=frozen(reference),
            starts=frozen(np.searchsorted(owners[order], np.arange(len(rest) + 1))),
            words=frozen(np.append(words, lengths.sum() + rest.words)[order]),
            bits=frozen(
                np.concatenate([as_words[np.repeat(codes, counts)], rest.bits]).take(order, 0)
            ),
        )


@helper
def _add_key(site: int, row: int, code: int, keys: Ints, sums: Ints) -> None:
    sums[site] ^= keys[row, code]


@helper
def _write_code(site: int, row: int, code: int, patterns: Any, codes: Bytes) -> None:
    codes[patterns[site], row] = code


def _at_each_change(visit: Callable[[int, int, int, Any, Any], None]) -> Kernel[Any]:
    """Return a kernel that visits each letter that differs from the reference."""

    @Kernel
    def walk(reference: Ints, starts: Ints, words: Ints, bits: Ints, given: Any, out: Any) -> None:
        for row in range(len(starts) - 1):
            for term in range(starts[row], starts[row + 1]):
                differs = 0
                for plane in range(bits.shape[1]):
                    differs |= bits[term, plane] ^ reference[words[term], plane]
                for bit in range(64 if differs else 0):
                    if differs >> bit & 1:
                        site = site_of(words[term], bit)
                        visit(site, row, code_at(bits, term, bit), given, out)

    return walk


_add_keys, _write_codes = _at_each_change(_add_key), _at_each_change(_write_code)


@Kernel
def _weigh(drawn: Ints, patterns: Any, weights: Ints) -> None:
    for site in drawn:
        weights[patterns[site]] += 1


@Kernel
def _pack_sites(by_pattern: Bytes, drawn: Ints, planes: Ints) -> None:
    for place in range(len(drawn)):
        codes, bit = by_pattern[drawn[place]], (place & 63) ^ 7
        for plane in range(len(planes)):
            words = planes[plane, place >> 6]
            for row in range(len(codes)):
                words[row] |= (np.int64(codes[row]) >> plane & 1) << bit
