"""Judge sequences, and change nothing in them.

`alignment` is the way in for rows of one length. `suspects` picks the few rows worth a test,
`shifts` finds those that are out of step, and `relatedness` groups that have nothing in common.
`faults` turns what was found into an error, or into samples to leave out.
"""
