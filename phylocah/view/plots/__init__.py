"""The `course`'s plots, made of `panels` and `point_names` and written by `figures`."""
