"""`deciding` whether to align, with the help of `seq.checks`.

`raw` sequences are placed on one `reference`, or get a `multiple` alignment from `mafft` after
`filling` what they lack. `job` is what goes in and what comes out.
"""
