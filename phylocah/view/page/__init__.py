"""One self-contained HTML page to explore a tree.

`report` says what a page shows. `drawing`, `mutations`, `cutting`, `neighbours` and `columns` turn
that into arrays that the scripts only have to scan. `document` puts it all in one file.
"""
