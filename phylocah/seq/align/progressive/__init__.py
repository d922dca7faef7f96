"""Align hundreds or thousands of genes or proteins, the most alike first.

`guide` gives the order. `merging` follows it, and joins two `profiles` at each step by the best of
the `paths` through a band of their table.
"""
