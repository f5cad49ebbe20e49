"""Running a user's .py file of strategies, and checking a user's class."""

import ast
import inspect
import keyword
import pkgutil
import re
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from importlib import invalidate_caches
from pathlib import Path, PureWindowsPath
from types import ModuleType
from typing import Any

from lfsim.simcore.errors import InputError
from lfsim.simcore.files import fold_name, write_atomically
from lfsim.simcore.messages import Call, suggestion
from lfsim.simcore.native.cache import cache_folder
from lfsim.strategies.assets import hash_of
from lfsim.strategies.base import HOOK_NAMES, Decider, is_built_in, parameters_of
from lfsim.strategies.diagnosis import place_of, raised_at
from lfsim.strategies.loading.capturing import Program, capture, is_installed
from lfsim.strategies.loading.function_text import codes_in, texts_run
from lfsim.strategies.loading.restoring import restore

_MODULE = "lfsim_strategy_file"
_PURE_MODULES = {"__future__", "collections", "enum", "functools", "itertools", "lfsim", "math", "typing"}
_WAYS_OUT = {"open", "input", "eval", "exec", "__import__", "__file__", "hash", "id"}
_lock = threading.RLock()


def name_of(cls: type[Decider]) -> str:
    return str(vars(cls).get("name") or fold_name(re.sub(r"(?<=[a-z0-9])(?=[A-Z])", " ", cls.__name__)))


@cache
def is_self_contained(source: str) -> bool:
    """Whether a file's text alone says how it plays."""
    try:
        nodes = list(ast.walk(ast.parse(source)))
    except (SyntaxError, ValueError):
        return False
    modules = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    modules += [node.module or "" for node in nodes if isinstance(node, ast.ImportFrom)]
    names = {node.id for node in nodes if isinstance(node, ast.Name)}
    return {module.partition(".")[0] for module in modules} <= _PURE_MODULES and not names & _WAYS_OUT


def _users_modules(beside: set[str]) -> dict[str, ModuleType]:
    return {
        name: module
        for name, module in list(sys.modules.items())
        if name.partition(".")[0] in beside and not is_installed(getattr(module, "__dict__", {}))
    }


@contextmanager
def _importing_from(folder: Path) -> Iterator[None]:
    """Modules beside a file are read afresh and then forgotten: an edit is seen, and two folders never mix."""
    invalidate_caches()
    packages = {path.parent.name for path in folder.glob("*/*.py")}
    beside = ({found.name for found in pkgutil.iter_modules([str(folder)])} | packages) - {"lfsim", "__main__"}
    before = _users_modules(beside)
    wrote_bytecode = sys.dont_write_bytecode
    for name in before:
        del sys.modules[name]
    # Python trusts its bytecode if a file's size and second are the same, as after a quick edit of one digit.
    sys.dont_write_bytecode = True
    sys.path.insert(0, str(folder))
    try:
        yield
    finally:
        sys.path.remove(str(folder))
        sys.dont_write_bytecode = wrote_bytecode
        for name in _users_modules(beside):
            del sys.modules[name]
        sys.modules.update(before)


def _run(source: str, path: str) -> dict[str, Any]:
    module = sys.modules[_MODULE] = ModuleType(_MODULE)
    module.__file__ = path
    texts_run[path] = source
    try:
        code = compile(source, path, "exec", dont_inherit=True)
        with nullcontext() if is_self_contained(source) else _importing_from(Path(path).parent):
            exec(code, vars(module))
    except SyntaxError as error:
        where = f"{error.filename or path}, line {error.lineno}"
        raise InputError(f"{where}: {error.msg}. Mend the file's Python.") from None
    except (Exception, SystemExit) as error:
        raise InputError(f"The strategy file could not be loaded: {raised_at(error, path)}.") from None
    return vars(module)


def _check_methods(cls: type[Decider], used_names: set[str]) -> None:
    for name, member in vars(cls).items():
        if name == "__init__":
            raise InputError(f"{place_of(member)}: a strategy has no __init__. Declare Parameter or Memory instead.")
        if not inspect.isfunction(member) or name.startswith("_"):
            continue
        is_inherited = any(name in vars(base) for base in cls.__mro__[1:])
        if name not in HOOK_NAMES and name not in used_names and not is_inherited:
            told = f"{place_of(member)}: '{name}' is not a decision, and nothing calls it. "
            raise InputError(told, suggestion(name, HOOK_NAMES))
        if name in HOOK_NAMES and member.__code__.co_argcount != 2:
            raise InputError(f"{place_of(member)}: write it as `def {name}(self, game):`.")


def _doubtful_numbers(cls: type[Decider], used_names: set[str]) -> Iterator[str]:
    """Numbers in a class that look like defaults for inherited parameters, and are not quite."""
    known = parameters_of(cls)
    for name, value in vars(cls).items():
        if not isinstance(value, int | float):
            continue
        if name in known and known[name].kind(value) != value:
            yield f"'{name}' is a whole number, so {name} = {value} counts as {int(value)}"
        elif name not in known and name not in used_names and (near := get_close_matches(name, known, 1, 0.7)):
            yield f"'{name}' is no parameter and nothing reads it, so it changes nothing. '{near[0]}' is a parameter"


def program_of(cls: type[Decider], names_used_nearby: frozenset[str] = frozenset()) -> Program:
    """A class's program, once the class is found fit to play."""
    program = capture(cls)
    _check_methods(cls, program.names_used | names_used_nearby)
    program.doubts += _doubtful_numbers(cls, program.names_used | names_used_nearby)
    for function in program.random_users:
        told = f"'{function.__name__}' uses a random generator of its own"
        if function.__module__ == cls.__module__ and function not in program.compiled_by_user:
            raise InputError(
                f"{place_of(function)}: {told}, so a seed would not give the same games again. Use self.random()."
            )
        place = place_of(function, short=True)
        program.doubts.append(f"{place}: {told}, so a seed may not give the same games again. Use self.random()")
    return program


@dataclass(frozen=True)
class StrategyFile:
    classes: dict[str, type[Decider]]
    names_used: frozenset[str]

    @property
    def own(self) -> list[str]:
        """The strategies that it defines; if none, those that it imports."""
        return [name for name, cls in self.classes.items() if cls.__module__ == _MODULE] or list(self.classes)

    def program(self, name: str) -> Program:
        return program_of(self.classes[name], self.names_used)


def run_file(source: str, path: str) -> StrategyFile:
    """Run a strategy file. `path` says where its imports lie."""
    with _lock:
        namespace = _run(source, path)
    found: dict[str, type[Decider]] = {}
    classes = [cls for cls in namespace.values() if inspect.isclass(cls) and issubclass(cls, Decider)]
    for cls in sorted(classes, key=lambda cls: cls.__module__ != _MODULE):
        if not is_built_in(cls) and cls.__name__[0] != "_":
            namesake = found.setdefault(name_of(cls), cls)
            if namesake is not cls and namesake.__module__ == cls.__module__:
                raise InputError(f"{path} has two strategies called '{name_of(cls)}'. Rename one.")
    if not found:
        example = Call("strategies", (), {"new": "FILE.py"})
        raise InputError(f"{path} has no class built on Strategy. ", example, " writes one.")
    codes = codes_in(compile(source, path, "exec", dont_inherit=True))
    return StrategyFile(found, frozenset(name for code in codes if code.co_argcount for name in code.co_names))


def _file_for(source: str, path: str) -> str:
    """Libraries may want the file of the code that they are given, so one that is gone is written to the cache."""
    if is_self_contained(source) or Path(path).is_file():
        return path
    copy = cache_folder() / "sources" / hash_of(source.encode())[:16] / PureWindowsPath(path).name
    write_atomically(copy, source, durable=False)
    return str(copy)


# For players that hold a file's text and no program: what that text came to when it was last run.
_from_source: dict[tuple[str, str, str], type[Decider]] = {}


def strategy_in(source: str, path: str, name: str, program: Program | None = None) -> type[Decider]:
    """The class that plays for a file. Unless its `program` is given or known, this runs the source."""
    with _lock:
        if program or (source, path, name) not in _from_source:
            program = program or run_file(source, _file_for(source, path)).program(name)
            _from_source[source, path, name] = restore(program.assets, program.places)
        return _from_source[source, path, name]


def template(file_stem: str) -> str:
    """A short working strategy, named after its file."""
    name = "".join(word.capitalize() for word in re.findall(r"[A-Za-z0-9]+", file_stem))
    is_usable = name[:1].isalpha() and name not in ("Strategy", "Parameter", *keyword.kwlist)
    text = (Path(__file__).parents[1] / "data" / "template.txt").read_text(encoding="utf-8")
    return text.replace("CLASS_NAME", name if is_usable else "Mine")
