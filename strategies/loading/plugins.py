"""Loading a user's .py file of strategies."""

import dis
import hashlib
import inspect
import keyword
import random
import re
import sys
import textwrap
import threading
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import numpy as np

from lfsim.simcore.errors import InputError, suggestion
from lfsim.simcore.files import fold_name, read_text, write_atomically
from lfsim.simcore.native.cache import cache_folder
from lfsim.simcore.native.compiling import UsersFunction
from lfsim.strategies.base import HOOK_NAMES, Decider, is_built_in
from lfsim.strategies.loading.diagnosis import place_of, raised_at

_loaded: dict[tuple[str, str], dict[str, type[Decider]]] = {}
_lock = threading.RLock()


def digest_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _file_holding(source: str, path: str) -> str:
    """The user's own file if it still holds this source, for debuggers and messages; else a copy."""
    try:
        if read_text(Path(path)) == source:
            return path
    except InputError:
        pass
    copy = cache_folder() / "sources" / digest_of(source) / re.split(r"[/\\]", path)[-1]
    if not copy.is_file():
        copy.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(copy, source)
    return str(copy)


def _run(source: str, path: str, name: str) -> ModuleType:
    module = ModuleType(name)
    module.__file__ = path
    # numba's cache looks a function's module up by name.
    sys.modules[name] = module
    try:
        exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    except SyntaxError as error:
        raise InputError(f"{path}, line {error.lineno}: {error.msg}. Mend the file's Python.") from None
    except (Exception, SystemExit) as error:
        raise InputError(f"The strategy file could not be loaded: {raised_at(error, path)}.") from None
    return module


def _codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _codes(inner)


def _functions(module: ModuleType) -> list[Any]:
    classes = [one for one in vars(module).values() if inspect.isclass(one) and one.__module__ == module.__name__]
    members = [getattr(one, "fget", one) for owner in (module, *classes) for one in vars(owner).values()]
    return [one for one in members if inspect.isfunction(one) and one.__globals__ is vars(module)]


def _outside_values(function: Any) -> Iterator[Any]:
    """What a function reads from its module, following dotted names such as `np.random`."""
    yield from (cell.cell_contents for cell in function.__closure__ or ())
    yield function.__defaults__
    for code in _codes(function.__code__):
        value = None
        for step in dis.get_instructions(code):
            if step.opname == "LOAD_GLOBAL":
                value = function.__globals__.get(step.argval)
            elif step.opname in ("LOAD_ATTR", "LOAD_METHOD") and inspect.ismodule(value):
                value = getattr(value, step.argval, None)
            else:
                value = None
            yield value


def _is_random(value: Any) -> bool:
    owner = getattr(value, "__self__", value)
    kinds = (random.Random, np.random.RandomState, np.random.Generator)
    return value is random or value is np.random or isinstance(owner, kinds)


def _frozen_values(module: ModuleType) -> str:
    """Compiled code freezes the constants it reads, which may come from outside the file."""
    told = []
    for function in _functions(module):
        for value in _outside_values(function):
            if _is_random(value):
                raise InputError(
                    f"{place_of(function)}: '{function.__name__}' uses a random generator of its own, so a seed "
                    "would not give the same games again. Use self.random()."
                )
            if isinstance(value, int | float | str | tuple | np.generic | np.ndarray):
                told.append(repr(value.tolist() if isinstance(value, np.ndarray) else value))
    return re.sub(r" at 0x\w+", "", "\n".join(told))


def _check(cls: type[Decider], used_names: set[str]) -> None:
    for name, member in vars(cls).items():
        if name == "__init__":
            raise InputError(f"{place_of(member)}: a strategy has no __init__. Declare Parameter or Memory instead.")
        if not inspect.isfunction(member) or name.startswith("_"):
            continue
        if name not in HOOK_NAMES and name not in used_names:
            raise InputError(
                f"{place_of(member)}: '{name}' is not a decision, and nothing calls it. {suggestion(name, HOOK_NAMES)}"
            )
        if name in HOOK_NAMES and member.__code__.co_argcount != 2:
            raise InputError(f"{place_of(member)}: write it as `def {name}(self, game):`.")


def _load(source: str, path: str) -> dict[str, type[Decider]]:
    module = _run(source, path, f"lfsim_plugin_{digest_of(source)}")
    frozen = digest_of(_frozen_values(module))
    used = {name for code in _codes(compile(source, path, "exec")) if code.co_argcount for name in code.co_names}
    functions = _functions(module)
    for name, value in list(vars(module).items()):
        if inspect.isfunction(value) and value in functions:
            setattr(module, name, UsersFunction(value))
    found: dict[str, type[Decider]] = {}
    for cls in vars(module).values():
        if inspect.isclass(cls) and issubclass(cls, Decider) and not is_built_in(cls) and cls.__name__[0] != "_":
            _check(cls, used)
            cls._cache_name = f"{module.__name__}-{frozen}-{digest_of(cls.__qualname__)}"
            name = str(vars(cls).get("name") or fold_name(re.sub(r"(?<=[a-z0-9])(?=[A-Z])", " ", cls.__name__)))
            if found.setdefault(name, cls) is not cls:
                raise InputError(f"{path} has two strategies called '{name}'. Rename one.")
    if not found:
        raise InputError(f"{path} has no class built on Strategy. `lfsim strategies --new FILE.py` writes one.")
    return found


def strategies_in(source: str, path: str) -> dict[str, type[Decider]]:
    """The strategies that a source defines, by name. This runs the source."""
    with _lock:
        if (source, path) not in _loaded:
            _loaded[source, path] = _load(source, _file_holding(source, path))
        return _loaded[source, path]


def source_of(cls: type[Decider]) -> str:
    """A class as a strategy file."""
    return f"from lfsim.strategy import *\n\n{textwrap.dedent(inspect.getsource(cls))}"


def template(file_stem: str) -> str:
    """A short working strategy, named after its file."""
    name = "".join(word.capitalize() for word in re.findall(r"[A-Za-z0-9]+", file_stem))
    is_usable = name[:1].isalpha() and name not in ("Strategy", "Parameter", *keyword.kwlist)
    text = (Path(__file__).parents[1] / "data" / "template.txt").read_text(encoding="utf-8")
    return text.replace("CLASS_NAME", name if is_usable else "Mine")
