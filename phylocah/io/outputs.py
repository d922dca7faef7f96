"""Files that appear whole or not at all."""

import os
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from phylocah.errors import PhylocahError
from phylocah.messages.language import translate

PathLike = str | os.PathLike[str]
_SHARING_VIOLATION = 32  # Windows' error for a file that another program holds


def check_outputs(outputs: Iterable[PathLike], inputs: Iterable[PathLike] = ()) -> None:
    """Refuse, before any work, outputs that cannot be written or would destroy something."""
    sources = [Path("/dev/stdin" if source == "-" else source) for source in inputs]
    seen = set()
    for output in outputs:
        path = Path(output)
        try:
            if _is_stream(output):
                continue
            target = path.resolve()
            if target.is_dir():
                code = "files.output-folder"
            elif not target.parent.is_dir():
                code = "files.output-no-folder"
            elif path.exists() and any(s.exists() and path.samefile(s) for s in sources):
                code = "files.output-is-input"
            elif target in seen:
                code = "files.output-twice"
            elif not all(os.access(p, os.W_OK) for p in (target, target.parent) if p.exists()):
                code = "files.output-denied"
            else:
                _rehearse(target)
                seen.add(target)
                continue
        except OSError as error:
            raise _explain(error, output) from error
        raise PhylocahError(code, path=str(output), folder=str(path.parent))


def write_whole(path: PathLike, chunks: Iterable[bytes]) -> None:
    """Write `chunks` to `path`; whatever goes wrong, an earlier file there stays as it was.

    "-" is standard output. A pipe or a device is written as it is, never replaced.
    """
    try:
        if not _is_stream(path):
            _replace(Path(path).resolve(), chunks)
            return
        if (standard := str(path) in ("-", "/dev/stdout")) and sys.stdout:
            sys.stdout.flush()  # what the caller printed comes first
        with open(
            1 if standard else path, "wb" if standard else "ab", closefd=not standard
        ) as file:
            file.writelines(chunks)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise _explain(error, path) from error


def _is_stream(path: PathLike) -> bool:
    if path == "-" or str(path).startswith(("/dev/std", "/dev/fd/", "/proc/self/fd/")):
        return True
    return Path(path).is_fifo() or Path(path).is_char_device()


def _explain(error: OSError, path: PathLike) -> PhylocahError:
    if getattr(error, "winerror", None) == _SHARING_VIOLATION:
        return PhylocahError("files.output-in-use", path=str(path))
    code = "files.stdout-failed" if path == "-" else "files.output-failed"
    return PhylocahError(code, path=str(path), reason=translate(str(error.strerror)))


@contextmanager
def _draft_beside(target: Path) -> Iterator[Path]:
    draft = target.with_name(f".phylocah-{os.urandom(6).hex()}.part")
    try:
        yield draft
    finally:
        draft.unlink(missing_ok=True)


def _rehearse(target: Path) -> None:
    """Fail as `_replace` would: on Windows, `os.access` sees no folder's rights, and no lock."""
    with _draft_beside(target) as draft:
        draft.touch()
    _require_closed(target)


def _require_closed(target: Path) -> None:
    if target.exists():
        target.rename(target)  # changes nothing, but Windows refuses it if the file is open


def _replace(target: Path, chunks: Iterable[bytes]) -> None:
    with _draft_beside(target) as draft:
        with draft.open("xb") as file:
            if target.exists():
                draft.chmod(stat.S_IMODE(target.stat().st_mode))
            file.writelines(chunks)
        _require_closed(target)  # `replace` would only say "access is denied"
        draft.replace(target)
