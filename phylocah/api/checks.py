"""Refuse a model or an outgroup that does not suit the sequences, before they are aligned."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from phylocah.api.options import Options
from phylocah.seq.align.deciding import before_aligning
from phylocah.seq.alphabets import Alphabet
from phylocah.seq.distance.models import model_named
from phylocah.seq.distance.sample_pairs import check_model

Outgroup = str | Sequence[str] | None


@contextmanager
def checked_before_aligning(options: Options, outgroup: Outgroup = None) -> Iterator[None]:
    def check(names: Sequence[str], alphabet: Alphabet) -> None:
        check_model(model_named(options.get("model") or "jc69"), alphabet, options.get("gamma"))
        outgroup_tips(outgroup, names)

    old = before_aligning.set(check)
    try:
        yield
    finally:
        before_aligning.reset(old)


def outgroup_tips(outgroup: Outgroup, names: Sequence[str]) -> list[str]:
    """Return the outgroup as known names. Text lists them with commas, unless it is one name."""
    if not outgroup:
        return []
    from phylocah.phylo.rooting import check_outgroup

    if isinstance(outgroup, str):
        outgroup = [outgroup] if outgroup in names else [tip.strip() for tip in outgroup.split(",")]
    check_outgroup(names, outgroup)
    return list(outgroup)
