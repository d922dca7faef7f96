"""`deciding` whether to align, by lengths and `shifts`; a `multiple` alignment by `mafft`."""
