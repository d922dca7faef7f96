"""The stages that every job calls, in this order. Each takes a value and returns a new one.

`reading` gives items, `selection` keeps some, and `checking` holds the request against them.
`aligning` aligns, joins or sketches what cannot be compared yet, and masks it. `measuring` gives
the distances.
"""
