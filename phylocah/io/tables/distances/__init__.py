"""Matrices and lists of pairs. Each has a `*_reader`, and its evidence in a `*_shape`.

Every matrix ends in `matrix_rows`, which settles its `halves` and `similarities`.
"""
