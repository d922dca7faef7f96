"""What people look at: a `tree` on paper, the course's `plots`, the HTML `page` and the `lesson`.

All share `style`. `matrix_table` shows a matrix in a notebook.
"""
