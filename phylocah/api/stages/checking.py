"""Hold a request against its items, before any slow step. Nothing here changes them."""

from phylocah.api.request.request import Request
from phylocah.cah.items.pairs import Items, Pairs
from phylocah.errors import PhylocahError
from phylocah.seq.distance.models import MODELS, check_model


def check_items(items: Items, request: Request) -> None:
    check_kind(items.kind, request)
    check_model(request.model, request.gamma, items.holds)


def check_kind(kind: str, request: Request, *, only_reading: bool = False) -> None:
    """Refuse an option that this kind of input does not take."""
    for option, value in request.given():
        if not option.suits(kind, value) and (option.reads or not only_reading):
            fields = {"option": option.name, "kind": kind, "kinds": option.kinds.replace(" ", ", ")}
            raise PhylocahError("jobs.not-for-this-kind", **fields)


def require_samples(items: Items, option: str) -> None:
    if isinstance(items, Pairs):
        raise PhylocahError("jobs.needs-samples", option=option, kind=items.kind)


def require_model(items: Items, request: Request, option: str) -> None:
    """Refuse a distance with no unit, where several models could give it one."""
    if not request.model and sum(items.holds in row.suits for row in MODELS) > 1:
        raise PhylocahError("jobs.needs-model", option=option)
