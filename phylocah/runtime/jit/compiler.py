"""Hand kernels to Numba, with a cache that follows their helpers."""

import hashlib
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numba.extending import register_jitable

from phylocah.runtime import progress
from phylocah.runtime.jit import intrinsics, lane_intrinsics, lanes
from phylocah.runtime.jit.cache import KernelCache
from phylocah.runtime.jit.pipelines import HelperPipeline, KernelPipeline

_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True}
_registered: set[Callable[..., Any]] = set()
_LANE_DIGEST = hashlib.sha256(Path(lane_intrinsics.__file__).read_bytes()).digest()

# Once it has seen a block this large freed, glibc keeps smaller ones for reuse. Otherwise it gives
# every panel's buffers back to the system, and getting them again takes a third of the time.
np.empty(30_000_000, dtype=np.uint8)


def compile_kernel(
    source: Any, helpers: set[Callable[..., Any]], routines: set[Callable[..., Any]]
) -> Any:
    for function in helpers - _registered:
        options = {"_nrt": False} if function in routines else {"forceinline": True}
        register_jitable(pipeline_class=HelperPipeline, **_OPTIONS, **options)(function)
        _registered.add(function)
    # Numba names its cache files after this, and would not see an edit to a helper by itself.
    source.__qualname__ = f"{source.__name__}_{_fingerprint(source, helpers)}"
    compiled = numba.njit(
        pipeline_class=KernelPipeline, nogil=True, _nrt=source not in routines, **_OPTIONS
    )(source)
    try:
        compiled._cache = KernelCache(source)
    except RuntimeError:  # neither the install nor the home is writable
        progress.announce("compiling the fast code; set NUMBA_CACHE_DIR to a folder to keep it")
    return compiled


def _fingerprint(source: Any, helpers: set[Callable[..., Any]]) -> str:
    """Return a digest of the code and constants that a kernel is made of."""
    digest = hashlib.sha256(Path(intrinsics.__file__).read_bytes())
    parts = [source]
    for part in parts:
        code = part.__code__
        constants = [constant for constant in code.co_consts if not inspect.iscode(constant)]
        digest.update(code.co_code + repr((constants, code.co_names, part.__defaults__)).encode())
        used = inspect.getclosurevars(part)
        values = [value for _, value in sorted({**used.globals, **used.nonlocals}.items())]
        for value in values:
            if isinstance(value, tuple):
                digest.update(b"(%d)" % len(value))
                values.extend(value)
            elif isinstance(value, int | float | str | bytes | np.ndarray | np.generic):
                array = np.asarray(value)  # Numba freezes all of these into the code
                digest.update(repr((array.dtype, array.shape, array.tolist())).encode())
            elif inspect.isfunction(value) and value in helpers and value not in parts:
                digest.update(value.__name__.encode())
                parts.append(value)
            elif inspect.isfunction(value) and value.__module__ == lanes.__name__:
                digest.update(_LANE_DIGEST)
    return digest.hexdigest()[:12]
