"""From a text or a sheet to a `grid` of cells, and from a cell to one of its `numbers`."""
