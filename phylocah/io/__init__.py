"""Files in and out: `sequences`, `tables` and `trees` have a module for each format.

Every input is opened by `text`, even a `workbook`, and every output written by `outputs`.
`unsupported` names the kinds of file that are not read. `nexus_matrices` and `mega_parts` serve
both sequences and tables.
"""
