"""From sequences to distances: the differences, their share p, and the model's correction."""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from phylocah.messages.language import translate
from phylocah.seq.alphabets import MISSING
from phylocah.seq.distance.counts import count_pairs
from phylocah.seq.distance.formulas import Formula
from phylocah.seq.distance.replacement_rates import RATES
from phylocah.seq.distance.sample_pairs import SamplePairs
from phylocah.seq.sequences import Sequences
from phylocah.view.lesson.document import Block, Equations, Paragraph, Verbatim
from phylocah.view.lesson.nodes import Cast
from phylocah.view.lesson.sections.matrices import Pair, read_pairs, tabulate
from phylocah.view.lesson.wording import Term, Voice

_MOST_SITES_SHOWN = 60


def count_differences(
    cast: Cast, say: Voice, pairs: SamplePairs, sequences: Sequences
) -> Iterator[Block]:
    """Yield the alignment, the counts and the model."""
    items = np.array(cast.excerpt)
    kind = "rna" if sequences.is_rna else sequences.alphabet.name
    yield Paragraph(say(f"sequences_{kind}", n=cast.count, sites=sequences.sites))
    if cast.whole and sequences.sites <= _MOST_SITES_SHOWN:
        yield Paragraph(say("alignment"))
        yield Verbatim(_write_alignment(cast, sequences))
    sites, differences = sequences.counts(items, items)
    yield tabulate(cast, say, say("differences"), read_pairs(cast.excerpt, differences))
    if (sites < sequences.sites).any():
        yield Paragraph(say("missing"))
        yield tabulate(cast, say, say("sites"), read_pairs(cast.excerpt, sites), diagonal="·")
    model = pairs.model
    if worded := say.knows(key := f"model_{model.name}"):
        yield Paragraph(say(key))
    elif model.name in RATES:
        yield Paragraph(say("replacements", name=model.name.upper()))
    else:
        meaning = translate(model.meaning, say.lang)
        row = {"name": model.name, "meaning": meaning, "formula": model.formula}
        yield Paragraph(say("other_model", **row))
    if model.name == "jc69":
        yield Equations([Term("d"), _write_jukes_cantor(say, pairs, Term("p"))])
    elif worded and isinstance(model.block, Formula):
        yield Equations([Term("d"), say.math(model.formula.split(", with")[0].replace("-", "−"))])
    if sequences.is_rna and (model.uses_shares or model.name == "k80"):
        yield Paragraph(say("u_for_t"))
    if model.uses_shares:
        shares = zip(sequences.alphabet.plain, pairs.shares, strict=True)
        yield Equations(*[[Term(f"π({base})"), say.decimal(share)] for base, share in shares])
    if pairs.gamma is not None:
        key = "replacements_gamma" if model.name in RATES else "gamma"
        yield Paragraph(say(key, alpha=float(pairs.gamma)))
    if pairs.cap is not None:
        yield Paragraph(say("capped", cap=pairs.cap), "note")


def work_out(cast: Cast, say: Voice, pairs: SamplePairs, pair: Pair) -> Iterator[list[Term]]:
    """Yield the lines from a pair's counts to its distance."""
    model, (row, column) = pairs.model, np.array(pair)[:, None]
    if not model.per_site or model.name in RATES:
        return
    name, result = cast.of("d", *pair), say.decimal(pairs.block(row, column).item())
    formula = model.block if isinstance(model.block, Formula) else None
    tally = formula.counts if formula else "differences"
    assert isinstance(pairs.samples, Sequences)
    counts = count_pairs(pairs.samples, tally, row, column).ravel()
    sites, *kinds = map(int, counts)
    shares = {"p": kinds[0]} if tally == "differences" else {}
    if tally == "transitions":
        transversions, ag, ct = kinds
        shares = {"P1": ag, "P2": ct} if model.name == "tn93" else {"P": ag + ct}
        shares["Q"] = transversions
    for symbol, count in shares.items() if sites else ():
        share = Fraction(count, sites)
        yield [cast.of(symbol, *pair), Term(f"{count} / {sites}"), say.decimal(share)]
    if not np.isfinite(pairs.raw_block(row, column).item()):
        yield [name, result]
    elif model.name == "jc69" and pairs.gamma is None:
        yield [name, _write_jukes_cantor(say, pairs, Term(f"{kinds[0]} / {sites}")), result]
    elif formula:
        form = "−{w} × ln(1 − {x})"
        if pairs.gamma is not None:
            form = "{w} × {alpha} × ((1 − {x})^(−1/{alpha}) − 1)"
        terms = formula.correction(counts, pairs.shares)
        parts = (say.math(form, w=w, x=x, alpha=pairs.gamma or 0) for w, x in terms)
        total = Term.join(" + ", parts)
        yield [name, Term(total.text.replace("+ −", "− "), total.rounded), result]


def _write_jukes_cantor(say: Voice, pairs: SamplePairs, p: Term) -> Term:
    states = len(pairs.shares)
    return say.math("−{0} / {1} × ln(1 − {1} / {0} × {2})", states - 1, states, p)


def _write_alignment(cast: Cast, sequences: Sequences) -> str:
    codes = np.concatenate(list(sequences.codes()))[cast.excerpt]
    plain = sequences.alphabet.plain.replace("T", "U" if sequences.is_rna else "T")
    decoded = np.array(["?", *plain])[(codes + 1) // 2]
    both = zip(cast.excerpt, decoded, strict=True)
    letters = [sequences.written.get(sequences.names[item], row) for item, row in both]
    stars = ["*" if len(set(site) - {MISSING}) > 1 else " " for site in codes.T.tolist()]
    labels = [*map(cast.label, cast.excerpt), ""]
    width = max(map(len, labels))
    rows = zip(labels, [*letters, stars], strict=True)
    return "\n".join(f"{label:{width}}  {''.join(row)}".rstrip() for label, row in rows)
