"""The child process of `pictures`, and the only code that touches Qt.

`compose` chooses a `sheet` of sizes. On one `canvas`, ete3 draws the `branches`, and `rows`,
`supports`, `heat`, `scales` and `keys` add the rest. `files` writes that out.
"""
