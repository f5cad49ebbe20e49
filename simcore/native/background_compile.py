"""Compiling an entry in a second process, while this one compiles others. Run with a module and the entry's name."""

import os
import subprocess
import sys
from importlib import import_module

from lfsim.simcore.native.cache import cache_folder
from lfsim.simcore.native.cores import core_count
from lfsim.simcore.tailoring.linker import end_with_caller


def start_compiling(module: str, name: str) -> "subprocess.Popen[bytes] | None":
    """The process that puts an entry in the cache; None if it is there already, or no other can help."""
    folder = cache_folder(module)
    if core_count() == 1 or any(folder.glob(f"*.{name}-*.nbi")):
        return None
    shared = {"LFSIM_CACHE": str(folder.parent), "PYTHONPATH": os.pathsep.join(sys.path)}
    command, quiet = [sys.executable, "-P", "-m", __name__, module, name], subprocess.DEVNULL
    try:
        return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, env=os.environ | shared)
    except OSError:
        return None


if __name__ == "__main__":
    end_with_caller()
    _ = getattr(import_module(sys.argv[1]), sys.argv[2]).compiled
