"""All that knows Numba. Other packages use `kernels` and `vectors`, which do not load it."""
