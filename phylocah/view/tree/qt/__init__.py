"""The child process of `pictures`, and the only code that touches Qt.

`branches` has ete3 draw the tree. `supports`, `rows`, `scales`, `heat` and `keys` add
the rest on the same `canvas`, and `files` writes that out. Lengths are in points.
"""
