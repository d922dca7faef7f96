"""Genomes compared with no alignment: `minhash` makes sketches, `samples` holds and measures them,
and `doubts` says what they cannot be trusted for."""
