"""What all views share: `captions` and words.toml, `palette`, `formats` and `templates`.

`columns` tells what a column of metadata holds, with the help of `dates`, and gives it colours.
"""
