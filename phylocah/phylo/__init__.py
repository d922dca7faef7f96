"""Trees with no levels, and what is done with any tree.

Building    the table of methods; nj, minimum_evolution, likelihood; rooting
Splits      splits, bootstrap, transfer, consensus, comparison
History     mutations, parsimony; dating, clock
Clusters    outbreaks
"""
