"""One self-contained HTML page to explore a tree.

`report` says what a page shows. `drawing`, `cutting`, `neighbours` and `columns` turn that into
arrays that the scripts only have to scan. `table` and `command` give what they need to write the
table of any cut, and the command that gives it. `methods` writes the paragraph for a paper, and
`document` puts it all in one file.
"""
