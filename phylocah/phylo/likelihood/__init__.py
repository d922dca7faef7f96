"""Maximum-likelihood trees, from one source for DNA and protein.

`build` is the job. It reduces the alignment to `patterns`, gets a model of `models` from `fitting`,
a tree from `search`, and then its `supports`. `replicates` does the same for the bootstrap, and
`substitution` has a model's numbers.

Below those, `columns` says which site is computed at which rate. `scoring` passes over the whole of
a `topology`, and `parts` cuts it into small trees that threads improve side by side with the
kernels of `moves` and `regrafting`. All the arithmetic is in `partials`.
"""
