"""`strategies` picks how to apply one of the `linkages`. Every strategy returns `merges`.

matrix    mutual_neighbours (with batch_update) and generic, from start_values
blocks    mst and bundled_mst, from forests; neighbourhoods (with contraction)
points    kdtree_mst and barycentres, in a kdtree
members   medoids, divisive
"""
