"""What became of each sample's letters.

`letters` is the account that travels with sequences, `runs` finds where a sample's own differences
crowd together, and `report` makes a table and notes of both.
"""
