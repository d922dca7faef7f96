"""Phylogenetic trees from sequences, and hierarchical clustering (CAH) of anything.

    import phylocah as pc

    tree = pc.build_tree("primates.fasta")
    pc.to_newick(tree); pc.draw(tree, "primates.svg"); tree.cut(k=3)

Each name in __init__.pyi is imported when it is first used, so the package itself costs nothing.
"""

import lazy_loader as _lazy

from phylocah.display import Displayable as _Displayable

__getattr__, __dir__, __all__ = _lazy.attach_stub(__name__, __file__)
__all__ = [name for name in __all__ if name != "__version__"]


def _show(result: object) -> dict[str, str]:
    from phylocah.api.rendering import mime_bundle

    return mime_bundle(result)


_Displayable.shown_by = _show
_Displayable.find_public = __getattr__
