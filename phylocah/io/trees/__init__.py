"""Tree files: Newick, NHX, NEXUS and phyloXML, in and out; and other libraries' trees.

`reader` tells the format. Every reader hands its nodes to a `builder`, which has `labels` take the
inner labels apart.
"""
