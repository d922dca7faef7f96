"""A `dendrogram` or a `tree`; then `cuts`, their `quality`, `summaries` and `stable_numbers`."""
