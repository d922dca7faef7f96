"""Trees: the table of `methods`, `nj`, `rooting`; `bootstrap`, `consensus`, `comparison`."""
