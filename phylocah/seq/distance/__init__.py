"""`sample_pairs` measures samples under one of the `models`, and `pair_list` lists the pairs.

A pair with no distance gets one of the `estimates` in a tree; `undefined` has the other policies.
`bundling` gives the floors by which a search passes over far pairs.
"""
