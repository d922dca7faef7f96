"""Matrices and lists of pairs. Each has a `*_reader`, which also recognises it.

Every matrix ends in `matrix_rows`, which settles its `halves` and `similarities`.
"""
