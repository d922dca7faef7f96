"""Genomes compared with no alignment.

`minhash` makes one sketch, and `sketching` those of a job. `samples` holds and measures them, and
`doubts` says what they cannot be trusted for.
"""
