"""Write matrices, lists of pairs and workbooks."""
