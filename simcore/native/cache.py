"""Where compiled code is kept.

numba notices edits only to a cached function's own file. So compiled code is kept in a folder named by the hash
of its module and of every module that this imports, and stale code can never be found.
"""

import atexit
import hashlib
import os
import re
import shutil
import sys
import tempfile
from functools import cache
from pathlib import Path

import platformdirs

_SETTINGS = ("NUMBA_BOUNDSCHECK", "NUMBA_OPT", "NUMBA_DEBUGINFO")
_IMPORT = re.compile(r"^from lfsim\.([\w.]+) import (\([^)]*\)|.*)", re.MULTILINE)
# Whatever a user's strategy can reach.
_PLUG_INS = "lfsim.strategy"


@cache
def _source(module: str) -> tuple[str, list[str]]:
    """A module's text, and what it imports that may be a module of lfsim."""
    paths = (Path(root, *module.split(".")).with_suffix(".py") for root in sys.modules["lfsim"].__path__)
    text = next((path.read_text(encoding="utf-8") for path in paths if path.is_file()), "")
    imports = _IMPORT.findall(text)
    names = [f"{package}.{name}" for package, listed in imports for name in re.findall(r"\b[a-z]\w*", listed)]
    return text, [*(package for package, _ in imports), *names]


@cache
def source_hash(module: str = _PLUG_INS) -> str:
    """A hash of every file of lfsim that can change a module's compiled code."""
    texts: dict[str, str] = {}
    waiting = [(module if module.startswith("lfsim.") else _PLUG_INS).removeprefix("lfsim.")]
    while waiting:
        if (name := waiting.pop()) not in texts:
            texts[name], imported = _source(name)
            waiting += imported
    return hashlib.sha256(repr(sorted(item for item in texts.items() if item[1])).encode()).hexdigest()[:16]


@cache
def _cache_root() -> Path:
    root = Path(os.environ.get("LFSIM_CACHE") or platformdirs.user_cache_dir("lfsim"))
    try:
        # On Windows, `tempfile` would try names for ever in a folder that it may not write to.
        probe = root / f".{os.getpid()}.tmp"
        probe.mkdir(parents=True, exist_ok=True)
        probe.rmdir()
    except OSError:
        root = Path(tempfile.mkdtemp(prefix="lfsim-"))
        atexit.register(shutil.rmtree, root, ignore_errors=True)
    return root


def cache_folder(module: str = _PLUG_INS) -> Path:
    """A writable folder for a module's compiled code; a temporary one if no other can be had."""
    settings = "".join(f"-{name[6:].lower()}{os.environ[name]}" for name in _SETTINGS if name in os.environ)
    return _cache_root() / (source_hash(module) + settings)
