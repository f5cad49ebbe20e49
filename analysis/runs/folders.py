"""Claiming a folder for a run, so that nothing in it is overwritten or mixed."""

import re
import secrets
import time
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from lfsim.analysis.runs.manifest import MANIFEST
from lfsim.simcore.errors import InputError
from lfsim.simcore.files import check_writable_name, when_free
from lfsim.simcore.messages import Argument
from lfsim.strategies.assets import ASSETS

_LOCK = ".lock"
_OUT = Argument("out")
_LITTER = (".ds_store", "thumbs.db", "desktop.ini", ".directory", ".localized", ".gitkeep", ".ipynb_checkpoints")


def new_folder_name(command: str) -> Path:
    return Path("results", "runs", f"{time.strftime('%Y%m%d-%H%M%S')}-{command}-{secrets.token_hex(2)}")


def _is_draft(path: Path) -> bool:
    return path.name.startswith(".") and path.suffix == ".tmp"


def is_litter(path: Path) -> bool:
    """What a file manager or an editor leaves in a folder that looks empty."""
    return path.name.lower() in _LITTER or path.name.startswith("._")


def _is_left_by_a_kill(path: Path) -> bool:
    """What a run writes before its manifest."""
    if path.name == ASSETS and path.is_dir():
        return all(_is_draft(asset) or re.fullmatch("[0-9a-f]{32}", asset.name) for asset in path.iterdir())
    return path.name == _LOCK or _is_draft(path)


def _check_free(folder: Path, resume: bool) -> None:
    if (folder / MANIFEST).exists():
        if not resume:
            fix = ("Choose another ", _OUT, ", or add ", Argument("resume", True), " to go on with it.")
            raise InputError(f"{folder} already holds a run. ", *fix)
    elif not all(is_litter(path) or _is_left_by_a_kill(path) for path in folder.iterdir()):
        raise InputError(f"{folder} holds other files, and is left as it is. Give ", _OUT, " a new or empty folder.")


def claim(folder: Path, resume: bool) -> BaseFileLock:
    """Lock a folder. The system releases the lock however the process ends."""
    check_writable_name(folder)
    lock = FileLock(folder / _LOCK, timeout=0, thread_local=False)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if not (folder / MANIFEST).exists():
            _check_free(folder, resume)
        lock.acquire()
    except Timeout:
        raise InputError(f"Another lfsim is writing to {folder}. Wait for it, or choose another ", _OUT, ".") from None
    except OSError as error:
        reason = "it is a file" if folder.is_file() else error.strerror
        raise InputError(f"Cannot write to {folder}: {reason}. Choose another ", _OUT, ".") from None
    try:
        _check_free(folder, resume)
    except InputError:
        lock.release()
        raise
    return lock


def remove_drafts(folder: Path) -> None:
    """Clear away files that were half written when a run was killed."""
    for path in [*folder.glob(".*.tmp"), *folder.glob("*/.*.tmp")]:
        if path.name.split(".")[-2].isdigit():
            when_free(path.unlink)
