"""Hold a request against its items, before any slow step. Nothing here changes them."""

from phylocah.api.request.declaring import Option
from phylocah.api.request.request import Request
from phylocah.cah.items.pairs import Items, Pairs
from phylocah.errors import PhylocahError
from phylocah.seq.distance.models import MODELS, check_model


def check_items(items: Items, request: Request) -> None:
    check_kind(items.kind, request)
    check_model(request.model, request.gamma, items.holds)


def check_kind(kind: str, request: Request, *, only_reading: bool = False) -> None:
    if option := find_unsuited(kind, request, only_reading=only_reading):
        kinds = option.kinds.replace(" ", ", ")
        raise PhylocahError("jobs.not-for-this-kind", option=option.name, kind=kind, kinds=kinds)


def find_unsuited(
    kind: str, request: Request, *, only_reading: bool
) -> Option[object, object] | None:
    """Return an option that was given and that this kind of input does not take, if any."""
    for option, value in request.given():
        if not option.suits(kind, value) and (option.reads or not only_reading):
            return option
    return None


def require_samples(items: Items, option: str) -> None:
    if isinstance(items, Pairs):
        raise PhylocahError("jobs.needs-samples", option=option, kind=items.kind)


def require_model(items: Items, request: Request, option: str) -> None:
    """Refuse a distance with no unit, where several models could give it one."""
    if not request.model and sum(items.holds in row.suits for row in MODELS) > 1:
        raise PhylocahError("jobs.needs-model", option=option)
