"""Balanced minimum evolution (Desper and Gascuel 2002).

search      rounds of interchanges, from the tree of neighbour joining
topology    the binary tree that they change
averages    its balanced averages, from one pass over the matrix
"""
