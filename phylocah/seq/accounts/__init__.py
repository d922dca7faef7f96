"""What became of each sample's letters.

`runs` finds where a sample's own differences crowd together, and `report` makes a table and notes
of those and of the counts that travel with the sequences (`seq/letter_counts.py`).
"""
