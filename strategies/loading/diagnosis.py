"""Telling users what is wrong with their strategy, and where."""

import re
import traceback
from collections.abc import Callable
from typing import Any

from lfsim.simcore.errors import InputError, suggestion
from lfsim.strategies import view

_NOISE = ("Failed in ", "Internal error at", "During:", "File ", "No implementation of function")


def place_of(function: Callable[..., Any]) -> str:
    return f"{function.__code__.co_filename}, line {function.__code__.co_firstlineno}"


def raised_at(error: BaseException, filename: str) -> str:
    """An error in words, with the last line of the user's file that it came through."""
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == filename]
    place = f"{filename}, line {lines[-1]}" if lines else filename
    return f"{type(error).__name__}: {error} ({place})"


def _reason(message: str) -> str:
    if unknown := re.search(r"Unknown attribute '(\w+)' of type (\S+)", message):
        name, owner = unknown.groups()
        if owner.endswith("view.Game"):
            return f"the game has no '{name}'. {suggestion(name, view.MEMBERS)}"
        if owner.startswith("lfsim_plugin"):
            return f"the strategy has no number or method '{name}'. Declare it as a Parameter or a Memory."
    if unset := re.search(r"Cannot resolve setattr: \((\S+)\)\.(\w+)|'(\w+)' cannot be changed", message):
        return f"'{unset[2] or unset[3]}' cannot be changed. Only what the class declares as Memory() can."
    if "'super'" in message or "__class__" in message:
        return "super() is not available. Return INHERIT to take the inherited choice."
    if misuse := re.search(r">>> (.*)", message):
        return f"this cannot be done in compiled code: {misuse[1][:200]}."
    lines = [line.strip() for line in message.splitlines() if line.strip() and not line.strip().startswith(_NOISE)]
    return f"{lines[0].partition(' Raised from')[0][:300].rstrip('.')}." if lines else "numba gave no reason."


def compile_error(error: Exception, method: Callable[..., Any]) -> InputError:
    message, filename = re.sub(r"\x1b\[[0-9;]*m", "", str(error)), method.__code__.co_filename
    # numba names the innermost place first, in either of two ways.
    name = re.escape(re.split(r"[/\\]", filename)[-1])
    found = re.search(rf'{name}(?: \(|", line )(\d+)', message)
    place = f"{filename}, line {found[1]}" if found else place_of(method)
    return InputError(
        f"{place}: numba cannot compile this: {_reason(message)}\n"
        "Keep to numbers, lists, loops and your own functions, or add --no-jit to run it slowly as plain Python."
    )
