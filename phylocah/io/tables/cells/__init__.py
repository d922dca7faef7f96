"""From a text or a `workbook` to a `grid` of cells, and from a cell to one of its `numbers`."""
