"""All that knows Numba. Others use `kernels`, `vectors` and `lanes`, which do not load it."""
