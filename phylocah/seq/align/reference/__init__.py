"""Align many close genomes by placing each on one reference.

One genome: exact `anchors`, then `bands` between them, both by the same `scores`; `placing` adds
its strand and where its circle opens. Many: a `store` holds their letters, `choosing` finds a
typical one, `insertions` gives columns to what it lacks, and `alignment` writes the rows.
"""
