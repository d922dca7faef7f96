"""Maximum-likelihood trees, from one source for DNA and protein.

`build` is the job, and `replicates` its bootstrap. It reduces the alignment to `patterns`, runs the
steps of `search` in the order of `schedule`, and ends with the `supports`. `fitting` gives one of
the `models` its numbers, which are a `substitution`.

Below those, `columns` says which site is computed at which rate. `scoring` passes over the whole of
a `topology`, and `parts` cuts it into small trees that threads improve side by side with the
kernels of `moves` and `regrafting`. All the arithmetic is in `partials`.
"""
