"""The one record of how a result was made. Items start it, and each step adds its part."""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple


class Step(NamedTuple):
    """Something done to the input, as a paper's sentence without its full stop."""

    sentence: str
    citation: str = ""  # as every citation is written: "Authors (year). Place"


class LeftOut(NamedTuple):
    reason: Literal["incomplete", "undefined"]
    note: str


class Likelihood(NamedTuple):
    """The model that was fitted to a maximum-likelihood tree."""

    model: str  # such as "gtr+f+i+g4"
    log_likelihood: float
    bic: float
    sites: int  # that counted
    shape: float  # of the gamma law
    invariant: float  # the share of the sites that cannot change
    rates: Mapping[str, float]  # between two bases, with 1 for "GT"; empty for proteins
    frequencies: Mapping[str, float]
    is_model_chosen: bool
    is_shape_fitted: bool


class Dating(NamedTuple):
    """The regression of the distance from the root on the dates of the tips."""

    tips: int
    r_squared: float
    p_value: float
    rate: float | None  # None without a temporal signal, as is the next
    root_date: float | None
    unit: str


class Estimates(NamedTuple):
    """The numbers of pairs that had no distance, and were given one for a tree."""

    unshared: int = 0  # they share too few sites
    saturated: int = 0


NO_ESTIMATES = Estimates()


@dataclass(frozen=True)
class History:
    prepared: tuple[Step, ...] = ()  # how it was aligned, for one
    # The reading options that change distances, as one word each: {"trim-ends": "50"}.
    options: Mapping[str, str] = field(default_factory=dict)
    read_as: str = ""  # how a table was read: its kind, size and names, and what was left out
    reference: str = ""  # the sequence that the others were aligned to
    # Groups of names with no detectable kinship from one to another; none if all are related.
    kin_groups: tuple[frozenset[str], ...] = ()
    similarity: float | None = None  # the distances are this less the similarities given
    left_out: Mapping[str, LeftOut] = field(default_factory=dict)
    usual_model: tuple[str, str] | None = None  # for the input before any was left out, and why
    model: str = ""
    estimates: Estimates = NO_ESTIMATES
    method: str = ""
    likelihood: Likelihood | None = None
    guarded: bool = False  # incomplete samples could join a cluster but not link two
    support: str = ""  # the kind of the last support, such as "bootstrap"
    seed: int | None = None  # that drew the replicates
    consensus: bool = False
    root: Literal["", "midpoint", "outgroup", "dates"] = ""  # if not where the method put it
    outgroup: tuple[str, ...] = ()
    dating: Dating | None = None  # it holds only for this root


def checksum(text: str) -> str:
    """Return one word for a long option. Cluster tables keep it, so it must never change."""
    return f"{zlib.crc32(text.encode(errors='replace')):08x}"
