"""The corner of a distance matrix as an HTML table."""

from html import escape

import numpy as np

from phylocah.cah.items.matrix import DistanceMatrix

_MOST_ITEMS = 20


def tabulate_matrix(matrix: DistanceMatrix) -> str:
    shown = np.arange(min(len(matrix), _MOST_ITEMS))
    heads = [f"<th>{escape(name)}</th>" for name in matrix.names[: len(shown)]]
    rows = [
        f"<tr>{head}{''.join(f'<td>{value:.6g}</td>' for value in values)}</tr>"
        for head, values in zip(heads, matrix.block(shown, shown).tolist(), strict=True)
    ]
    caption = matrix.description + (
        f" (the first {len(shown)})" if len(shown) < len(matrix) else ""
    )
    # The classes keep MathJax from reading a name with $ signs as a formula.
    return (
        f'<table class="tex2jax_ignore mathjax_ignore"><caption>{escape(caption)}</caption>'
        f"<thead><tr><th></th>{''.join(heads)}</tr></thead><tbody>{''.join(rows)}</tbody></table>"
    )
