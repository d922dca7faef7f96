"""Matrices, pairs, profiles, points, words and metadata in; matrices and tables out.

`grid` gives the cells of a text or a workbook, and `number_table` their `header` and `numbers`;
a `table` holds both, parsed once. Each kind has a `*_reader`, whose `READER` recognises and reads
it for its row in io/kinds.py. The longer evidence is in `*_shape`, and what a title means in
`titles`. Every matrix ends in `matrix_rows`, which settles its `halves` and `similarities`.
`delimited` spells cells, in and out.
"""
