"""phylocah explain"""

from functools import partial

from phylocah.api.lessons import Lesson
from phylocah.api.outcome import Outcome
from phylocah.api.request.request import Request, find_locale_language
from phylocah.api.stages.aligning import align_items, mask_items
from phylocah.api.stages.checking import check_items
from phylocah.api.stages.measuring import build_on, measure_items
from phylocah.api.stages.reading import Data, read_input
from phylocah.api.stages.selection import select_items
from phylocah.api.summaries import describe_fit
from phylocah.cah.engine.strategies import weights_under
from phylocah.cah.items.pairs import Pairs
from phylocah.cah.results.cuts import check_k
from phylocah.cah.results.dendrogram import Dendrogram
from phylocah.cah.results.tree import Tree
from phylocah.errors import PhylocahError
from phylocah.phylo.clock import question_clock
from phylocah.phylo.methods import Method, method_named
from phylocah.view.lesson.compose import compose
from phylocah.view.lesson.wording import Voice


def run_explain(data: Data | Dendrogram | Tree, request: Request) -> Outcome[Lesson]:
    if isinstance(data, Dendrogram | Tree):
        tree: Dendrogram | Tree = _check_replay(data, request)
    else:
        method = method_named(request.method)
        if not method.lesson:
            raise PhylocahError("jobs.no-lesson", method=method.name)
        if request.k and not method.linkage:
            raise PhylocahError("jobs.no-levels-for-k", method=method.name)
        chosen = select_items(read_input(data, request), request)
        check_items(chosen, request)
        _check_size(len(chosen), method, request.k)
        samples = mask_items(align_items(chosen, request), chosen, request)
        tree = build_on(measure_items(samples, request), partial(_build, method, request.k))
    lesson = Lesson(compose(tree, request.k, Voice(request.lang or find_locale_language())))
    return Outcome(
        lesson,
        request,
        partial(describe_fit, tree),
        read_as=tree.history.read_as,
        advise=partial(question_clock, tree),
    )


def _build(method: Method, k: int | None, pairs: Pairs) -> Dendrogram | Tree:
    _check_size(len(pairs), method, k)
    weights_under(pairs, method.name)
    return method.build(pairs)


def _check_replay(tree: Dendrogram | Tree, request: Request) -> Dendrogram:
    if isinstance(tree, Tree):
        raise PhylocahError("jobs.tree-has-no-steps")
    others = request.values.keys() - {"method", "k", "lang", "outputs"}
    if others or method_named(request.method).name not in ("upgma", tree.method):
        raise PhylocahError("jobs.already-built", method=tree.method)
    if tree.tiers is not None or tree.unlinked or any(tree.history.estimates):
        raise PhylocahError("jobs.no-lesson-on-incomplete")
    _check_size(len(tree), method_named(tree.method), request.k)
    return tree


def _check_size(count: int, method: Method, k: int | None) -> None:
    if count < (fewest := 2 if method.linkage else 3):
        raise PhylocahError(
            "jobs.too-few-to-explain", method=method.name, count=count, fewest=fewest
        )
    if k is not None:
        check_k(k, count)
