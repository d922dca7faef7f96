"""`sample_pairs` measures samples under one of the `models`; then `undefined` and `pair_list`."""
