"""`deciding` whether to align, with the help of `seq.checks`.

`raw` sequences are placed on one `reference`, or aligned `together`. Such a `multiple` alignment
puts them on one of their `strands`. Many then get a `progressive` one, and few go to `mafft`, after
`filling` what they lack. `plan` is what goes in and what comes out.
"""
