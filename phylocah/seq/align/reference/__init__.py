"""Align many genomes, most of them close, by placing each on one reference.

One genome: exact `anchors`, then `bands` between them, filled by `gotoh` with its `scores`;
`placing` adds its strand and where its circle opens, and `rearranging` the order of its parts.
Many: `choosing` finds a typical one, `placed` puts all on it, `insertions` gives columns to what it
lacks, and `alignment` writes the rows.
"""
