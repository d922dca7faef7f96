"""Matrices, pairs, profiles, points, words and metadata in; matrices and tables out.

`grid` gives the cells of a text or a workbook, and `number_table` their `header` and `numbers`.
`reader` weighs the evidence for each kind, and calls that kind's reader. Every matrix ends in
`matrix_rows`, which settles its `halves` and `similarities`. `delimited` spells cells, in and out.
"""
