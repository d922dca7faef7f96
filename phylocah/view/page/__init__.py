"""One self-contained HTML page to explore a tree.

`report` says what a page shows. `drawing`, `mutations`, `cutting`, `neighbours` and `columns` turn
that into arrays that the scripts only have to scan. `table` and `command` give what they need to
write the table of any cut, and the command that gives it. `document` puts it all in one file.
"""
