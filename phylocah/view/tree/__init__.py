"""A tree on paper.

Under `settings`, a `sketch` makes it `drawable` and has `folding` reduce it to a few `runs`,
which `layout` places. Then `text_tree` writes characters, or `pictures` adds a `heat_map` and has
`qt` paint with `ete` in a `child` process.
"""
