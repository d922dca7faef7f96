"""`deciding` whether to align, and the `faults` that stop it.

`suspects` and `shifts` find rows that are out of step, and `relatedness` groups that have nothing
in common. A `multiple` alignment is made by `mafft`, after `filling` what sequences lack.
"""
