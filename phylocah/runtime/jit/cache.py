"""Numba's cache of compiled code, made quick to open and safe to share or damage."""

import hashlib
import os
import pickle
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
from numba.core import serialize
from numba.core.caching import CompileResultCacheImpl, FunctionCache
from numba.core.runtime import rtsys

from phylocah.runtime import progress
from phylocah.runtime.jit import ahead

_DIGEST_SIZE = 32


class _TriesOnce:
    """Numba tests a folder with `tempfile`, which on Windows retries a refusal 2 billion times.

    See https://github.com/numba/numba/issues/8755.
    """

    def ensure_cache_path(self: Any) -> None:
        trial = Path(self.get_cache_path(), os.urandom(6).hex())
        trial.mkdir(parents=True)
        trial.rmdir()


class _Folders(CompileResultCacheImpl):
    _locator_classes = tuple(
        type(locator.__name__, (_TriesOnce, locator), {})
        for locator in CompileResultCacheImpl._locator_classes
    )


def _read_whole(file: Path) -> bytes:
    """Return what a file holds, or nothing if it is missing, damaged or still being written."""
    with suppress(OSError):
        stored = file.read_bytes()
        if hashlib.sha256(stored[_DIGEST_SIZE:]).digest() == stored[:_DIGEST_SIZE]:
            return stored[_DIGEST_SIZE:]
    return b""


class KernelCache(FunctionCache):
    """One self-checking file for each signature, with no index for two first runs to fight over."""

    _impl_class = _Folders

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        file = self._file(sig, target_context.codegen())
        if not (content := _read_whole(file)):
            progress.announce("compiling the fast code for this machine; later runs skip this")
            for listener in ahead.listeners:
                listener(self._py_func.__module__, lambda: bool(_read_whole(file)))
            if not (content := _read_whole(file)):
                return None
        # Numba would first load all that compiling needs, which doubles its start-up.
        rtsys.initialize(target_context)
        return self._impl.rebuild(target_context, pickle.loads(content))

    def save_overload(self, sig: Any, data: Any) -> None:
        if self._impl.check_cachable(data):
            content = serialize.dumps(self._impl.reduce(data))
            with suppress(OSError):  # a full disk only means compiling again next time
                self._impl.locator.ensure_cache_path()
                self._file(sig, data.codegen).write_bytes(
                    hashlib.sha256(content).digest() + content
                )

    def _file(self, sig: Any, codegen: Any) -> Path:
        key = (sig, codegen.magic_tuple(), numba.__version__, numba.config.BOUNDSCHECK)
        name = hashlib.sha256(repr(key).encode()).hexdigest()[:12]
        return Path(self.cache_path, f"{self._impl.filename_base}.{name}.nbc")
