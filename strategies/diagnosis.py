"""Telling users what is wrong with their strategy, and where."""

import re
import sys
import traceback
from collections.abc import Callable, Iterable
from pathlib import PureWindowsPath
from typing import Any

from lfsim.simcore.errors import InputError
from lfsim.simcore.messages import Argument, Message, suggestion
from lfsim.strategies import view

_NOISE = ("Failed in ", "Internal error at", "During:", "File ", "No implementation of function", "- Resolution")


def place(file: str, line: int | None, short: bool = False) -> str:
    """A line of a file or of a notebook's cell. What is stored with a run is `short`, and names no folder."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    cell = shell and shell.compile.format_code_name(file)
    name = " ".join(cell) if cell else PureWindowsPath(file).name if short else file
    return f"{name}, line {line}" if line else name


def place_of(function: Callable[..., Any], short: bool = False) -> str:
    return place(function.__code__.co_filename, function.__code__.co_firstlineno, short)


def raised_at(error: BaseException, filename: str) -> str:
    """An error in words, with the last line of the user's code that it came through."""
    places = [
        (frame.f_code.co_filename, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_code.co_filename == filename or frame.f_globals.get("__name__", "").startswith("lfsim_plugin")
    ]
    return f"{type(error).__name__}: {error} ({place(*places[-1]) if places else place(filename, None)})"


def _reason(message: str) -> str:
    if unknown := re.search(r"Unknown attribute '(\w+)' of type (\S+)", message):
        name, owner = unknown.groups()
        if owner.endswith("view.Game"):
            return f"the game has no '{name}'. {suggestion(name, view.MEMBERS)}"
        if owner.startswith("lfsim_plugin"):
            return f"the strategy has no number or method '{name}'. Declare it as a Parameter, a Memory or Weights."
    if unset := re.search(r"Cannot resolve setattr: \((\S+)\)\.(\w+)|'(\w+)' cannot be changed", message):
        return f"'{unset[2] or unset[3]}' cannot be changed. Only what the class declares as Memory() can."
    if "'super'" in message or "__class__" in message:
        return "write super() as in super().draw(game), in a class that has a file or a notebook's cell."
    if "compiler re-entrant" in message:
        return "a method cannot call itself. Write the recursion as a function outside the class."
    if "runaway recursion" in message:
        return "the recursion has no end that can be seen. Let each function in it first return in its simplest case."
    if misuse := re.search(r">>> (.*)", message):
        return f"this cannot be done in compiled code: {misuse[1][:200]}."
    lines = [line.strip() for line in message.splitlines() if line.strip() and not line.strip().startswith(_NOISE)]
    return f"{lines[0].partition(' Raised from')[0][:300].rstrip('.')}." if lines else "numba gave no reason."


def compile_error(error: Exception, method: Callable[..., Any], files: Iterable[str]) -> InputError:
    """`files` are those that the strategy's code comes from."""
    message = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
    # numba names the innermost place first, in either of two ways.
    by_name = {PureWindowsPath(file).name: file for file in files}
    found = re.search(rf'(?<![\w.-])({"|".join(map(re.escape, by_name))})(?: \(|", line )(\d+)', message)
    where = place(by_name[found[1]], int(found[2])) if found else place_of(method)
    fix = "Keep to numbers, lists, loops and your own functions, or add "
    fix += Message(Argument("no_jit", True), " to run it slowly as plain Python.")
    return InputError(f"{where}: numba cannot compile this: {_reason(message)}\n", fix)
