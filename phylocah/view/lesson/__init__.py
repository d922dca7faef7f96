"""The worked solution: the engine's own steps, replayed into one document, written five ways.

`compose` builds a `document` from `sections`, which name `nodes` and speak through `wording`.
`writers` turn it into text, Markdown, LaTeX, HTML or PDF.
"""
