"""Matrices, pairs, profiles, points, words and metadata in; matrices and tables out.

`cells` gives the rows of a text or a workbook, `header` and `titles` say what they mean, and a
`table` holds them, parsed once. Each kind has a `*_reader`, whose `READER` recognises and reads it;
those of matrices and pairs are in `distances`. `recognition` chooses among them.
"""
