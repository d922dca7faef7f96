"""The `course`'s plots, `dates` and the `barcode_gap`, made of `panels` and `point_names`.

`figures` has their style, and writes them. Importing this package loads Matplotlib.
"""

import logging
import os


def _load_matplotlib() -> None:
    # Under a read-only home, its import complains and sets this variable.
    variable, logger = "MPLCONFIGDIR", logging.getLogger("matplotlib")
    before, level = os.environ.get(variable), logger.level
    logger.setLevel(logging.ERROR)
    import matplotlib.figure
    import matplotlib.style  # noqa: F401

    logger.setLevel(level)
    os.environ.pop(variable, None)
    os.environ.update({} if before is None else {variable: before})


_load_matplotlib()
