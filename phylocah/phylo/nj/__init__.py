"""Neighbour `joining`: `neighbours` is its kernel, and `criterion` finds the next pair."""
