"""Where compiled code is kept.

numba notices edits only to a cached function's own file. So each version of the sources gets its own
folder, named by their hash, and stale code can never be found.
"""

import atexit
import hashlib
import os
import shutil
import tempfile
from functools import cache
from pathlib import Path

import platformdirs

_COMPILED_PACKAGES = ("simcore", "strategies")
_SETTINGS = ("NUMBA_BOUNDSCHECK", "NUMBA_OPT", "NUMBA_DEBUGINFO")


@cache
def source_hash() -> str:
    """A hash of every file that can change how a game is played."""
    digest = hashlib.sha256()
    root = Path(__file__).parents[2]
    for package in _COMPILED_PACKAGES:
        for path in sorted((*(root / package).rglob("*.py"), *(root / package).rglob("*.json")), key=Path.as_posix):
            digest.update(path.relative_to(root).as_posix().encode())
            digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:16]


@cache
def cache_folder() -> Path:
    """A writable folder for this version's compiled code; a temporary one if no other can be had."""
    settings = "".join(f"-{name[6:].lower()}{os.environ[name]}" for name in _SETTINGS if name in os.environ)
    root = os.environ.get("LFSIM_CACHE") or platformdirs.user_cache_dir("lfsim")
    folder = Path(root) / (source_hash() + settings)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        folder = Path(tempfile.mkdtemp(prefix="lfsim-"))
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder
