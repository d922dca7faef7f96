"""`deciding` whether to align, and the `faults` that stop it.

`suspects` and `shifts` find rows that are out of step, and `relatedness` groups that have nothing
in common. `raw` sequences are placed on one `reference`, or get a `multiple` alignment from
`mafft` after `filling` what they lack. `job` is what goes in and what comes out.
"""
