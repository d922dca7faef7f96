"""Matrices, points, words and metadata in; matrices and tables out.

`grid` gives the cells of a text or a workbook, `number_table` their `header` and `numbers`, and
`reader` chooses the reader of one kind. `delimited` knows how a cell is spelled, in and out.
"""
