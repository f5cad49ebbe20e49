"""A user's class as a program: its methods, and every helper and value that they can reach, as they are now.

Values are kept rather than the files they came from, so it makes no difference how a value was read or computed.
A program is JSON and arrays. `restoring.py` makes a class of it again, and that class is the one that plays.
"""

import abc
import base64
import collections
import copyreg
import dis
import enum
import functools
import importlib
import inspect
import json
import random
import sys
import sysconfig
import uuid
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

import numpy as np
from numba.core.registry import CPUDispatcher

from lfsim.strategies.assets import Asset, array_asset
from lfsim.strategies.base import Decider, Weights, is_built_in, weights_of
from lfsim.strategies.diagnosis import place_of
from lfsim.strategies.loading.function_text import codes_in, text_of

PROGRAM = "program.json"
PUBLIC = "lfsim.strategy"
Places = tuple[tuple[str, int], ...]

# What could not be written down, by a token that only this process knows.
unstorable: dict[str, Any] = {}

_TRUSTED = {*sys.stdlib_module_names, "lfsim", "numba", "numpy", "scipy"}
_MACHINERY = {
    *("__dict__", "__weakref__", "__module__", "__annotations__", "__firstlineno__", "__static_attributes__"),
    *("__orig_bases__", "__abstractmethods__", "__slotnames__", "_abc_impl", "_layout_", "_fields", "_assets"),
}
_READERS = {"open", "load", "loadtxt", "genfromtxt", "read_text", "read_bytes", "read_csv", "environ", "getenv"}
COLLECTIONS = {"tuple": tuple, "list": list, "set": set, "frozenset": frozenset}


@dataclass
class Program:
    assets: list[Asset] = field(default_factory=list)
    places: Places = ()  # where each function was written. It is for messages, and no part of the program
    listing: str = ""  # for people to read
    names_used: set[str] = field(default_factory=set)
    values: dict[str, str] = field(default_factory=dict)  # by name, to say how two programs differ
    random_users: list[FunctionType] = field(default_factory=list)
    compiled_by_user: list[FunctionType] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    is_storable: bool = True


@functools.cache
def _holds_packages(folder: Path) -> bool:
    return any(folder.glob("*.dist-info"))


def is_installed(namespace: dict[str, Any]) -> bool:
    """Whether a module belongs to Python or to a package, and not to the user."""
    name = namespace.get("__name__", "")
    file = namespace.get("__file__")
    if name == "__main__" or not file:
        return name in sys.stdlib_module_names
    path = Path(file)
    package = name.partition(".")[0]
    if package == "lfsim" or path.suffix in (".so", ".pyd") or path.is_relative_to(sysconfig.get_path("stdlib")):
        return True
    roots = [part.parent for part in (path.with_suffix(""), *path.parents) if part.name == package]
    return not {"site-packages", "dist-packages"}.isdisjoint(path.parts) or any(map(_holds_packages, roots))


def _is_trusted(module: ModuleType) -> bool:
    return module.__name__.partition(".")[0] in _TRUSTED and is_installed(vars(module))


def _is_random(value: Any) -> bool:
    kinds = (random.Random, np.random.RandomState, np.random.Generator)
    return value is random or value is np.random or isinstance(getattr(value, "__self__", value), kinds)


def _dotted_names(function: FunctionType) -> Iterator[list[str]]:
    """Each global that a function reads, with the attributes that follow it, as in `np.random.rand`."""
    for code in codes_in(function.__code__):
        names: list[str] = []
        for step in dis.get_instructions(code):
            if names and step.opname in ("LOAD_ATTR", "LOAD_METHOD"):
                names.append(step.argval)
            elif step.opname != "EXTENDED_ARG":
                if names:
                    yield names
                names = [step.argval] if step.opname in ("LOAD_GLOBAL", "LOAD_NAME") else []


def _followed(value: Any, attributes: Sequence[str]) -> Iterator[Any]:
    yield value
    if attributes and inspect.ismodule(value):
        yield from _followed(getattr(value, attributes[0], None), attributes[1:])


def _import_of(value: Any) -> list[str] | None:
    """The module and name under which something installed is found."""
    name = getattr(value, "__qualname__", getattr(value, "__name__", None))
    if not isinstance(name, str):
        return None
    # lfsim's public names outlast its files.
    for home in (PUBLIC, getattr(value, "__module__", None) or "numpy"):
        with suppress(AttributeError, KeyError):
            module = sys.modules[home]
            if functools.reduce(getattr, name.split("."), module) is value and is_installed(vars(module)):
                return [home, name]
    return None


class _Capture:
    def __init__(self, strategy: type[Decider]) -> None:
        self.strategy = strategy
        self.program = Program()
        self.public = vars(importlib.import_module(PUBLIC))
        self.definitions: list[dict[str, Any]] = []
        self.modules: list[dict[str, Any]] = []
        self.places: list[tuple[str, int]] = []
        self._numbers: dict[int, int] = {}
        self._alive: list[Any] = []

    def _number(self, thing: Any, table: list[dict[str, Any]]) -> tuple[int, bool]:
        """A thing's place in a table, and whether it is new there."""
        if is_new := id(thing) not in self._numbers:
            self._numbers[id(thing)] = len(table)
            self._alive.append(thing)
            table.append({})
        return self._numbers[id(thing)], is_new

    def _module(self, namespace: dict[str, Any]) -> int:
        number, is_new = self._number(namespace, self.modules)
        if is_new:
            self.modules[number] |= {"installed": is_installed(namespace) and namespace["__name__"], "names": {}}
        return number

    def _read(self, namespace: dict[str, Any], name: str, attributes: Sequence[str] = ()) -> None:
        names = self.modules[self._module(namespace)]["names"]
        value = namespace[name]
        if name not in names:
            names[name] = None
            is_public = type(value) is int and self.public.get(name) == value
            names[name] = {"import": [PUBLIC, name]} if is_public else self._named(value, name, bool(attributes))
        if inspect.ismodule(value) and not _is_trusted(value):
            self._read_module(value, attributes)

    def _read_module(self, module: ModuleType, attributes: Sequence[str]) -> None:
        namespace = vars(module)
        if not is_installed(namespace):
            wanted = attributes[:1] or [name for name in namespace if not name.startswith("__")]
        else:
            # Compiled code freezes these. The rest of a package is taken from wherever it is installed.
            frozen = int | float | tuple | np.ndarray | np.generic | CPUDispatcher | ModuleType
            wanted = [name for name in attributes[:1] if isinstance(namespace.get(name), frozen)]
        known = self.modules[self._module(namespace)]["names"]
        for name in wanted:
            if name in namespace and (attributes or name not in known):
                self._read(namespace, name, attributes[1:])

    def _named(self, value: Any, name: str, is_dotted: bool = False) -> Any:
        if is_dotted and inspect.ismodule(value) and not _is_trusted(value):
            return {"module": self._module(vars(value))}
        arrays = len(self.program.assets)
        try:
            written = self.value(value, name)
        except Exception:  # any library's object may refuse, in its own way
            self.program.is_storable = False
            self.program.doubts.append(f"'{name}' cannot be stored with a run. Keep to numbers, arrays and collections")
            unstorable[token := uuid.uuid4().hex] = value
            return {"unstorable": [token, name]}
        if not callable(value) and not inspect.ismodule(value):
            self.program.values[name] = repr((written, self.program.assets[arrays:]))
        return written

    def _call(self, function: Any, name: str, *arguments: Any) -> dict[str, Any]:
        return {"call": [self.value(part, name) for part in (function, *arguments)]}

    def _array(self, array: np.ndarray, name: str) -> str:
        self.program.assets.append(array_asset(f"{name}.{len(self.program.assets)}.npy", array))
        return self.program.assets[-1].name

    def value(self, value: Any, name: str) -> Any:
        kind = type(value)
        if value is None or kind in (bool, int, float, str):
            return value
        if kind in COLLECTIONS.values():
            items = [self.value(item, name) for item in value]
            return {kind.__name__: sorted(items, key=repr) if isinstance(value, set | frozenset) else items}
        if kind is dict:
            return {"dict": [[self.value(part, name) for part in pair] for pair in value.items()]}
        if kind is bytes:
            return {"bytes": base64.b64encode(value).decode()}
        if (kind is np.ndarray or isinstance(value, np.generic)) and not value.dtype.hasobject:
            return {"array" if kind is np.ndarray else "scalar": self._array(value, name)}
        if kind is Weights:
            # Its numbers are an asset of the player, so that other numbers need no other program.
            return {"weights": [value.default.shape, value.default.dtype.name, value.meaning]}
        if inspect.ismodule(value):
            if _is_trusted(value):
                return {"import": [value.__name__, ""]}
            self._read_module(value, ())
            return {"module": self._module(vars(value))}
        return self._object(value, name)

    def _object(self, value: Any, name: str) -> Any:
        is_compiled = isinstance(value, CPUDispatcher) and not value.py_func.__module__.startswith("lfsim.")
        is_users_strategy = isinstance(value, type) and value in self.strategy.__mro__[:-1] and not is_built_in(value)
        if not is_compiled and not is_users_strategy and (home := _import_of(value)):
            return {"import": home}
        if is_compiled or isinstance(value, type | FunctionType):
            number, is_new = self._number(value, self.definitions)
            if is_new:
                self.definitions[number] |= self._definition(value, name)
            return {"definition": number}
        if isinstance(value, property):
            return self._call(property, name, value.fget, value.fset)
        if isinstance(value, staticmethod | classmethod):
            return self._call(type(value), name, value.__func__)
        if hasattr(value, "cache_parameters"):
            return self._call(functools.cache, name, value.__wrapped__)
        # Anything else is taken apart as pickle and copy take it apart.
        reducer = copyreg.dispatch_table.get(type(value))
        parts = reducer(value) if reducer else value.__reduce_ex__(4)
        if isinstance(parts, str):
            raise TypeError(parts)
        return {"object": [self.value(list(part) if isinstance(part, Iterator) else part, name) for part in parts]}

    def _definition(self, value: Any, name: str) -> dict[str, Any]:
        if isinstance(value, CPUDispatcher):
            self.program.compiled_by_user.append(value.py_func)
            fixed = () if value._can_compile else value.nopython_signatures
            return {
                "njit": self.value(value.py_func, name),
                "options": self.value(dict(value.targetoptions), name),
                "locals": {local: repr(kind) for local, kind in value.locals.items()},
                "signatures": [f"{typed.return_type!r}({', '.join(map(repr, typed.args))})" for typed in fixed],
            }
        if isinstance(value, FunctionType):
            return self._function(value)
        if issubclass(value, enum.Enum) and _import_of(value.__base__) and not _has_methods(value):
            members = {key: member.value for key, member in value.__members__.items()}
            return self._call(value.__base__, name, value.__name__, members)
        if value.__base__ is tuple and hasattr(value, "_fields") and not _has_methods(value):
            return self._call(collections.namedtuple, name, value.__name__, value._fields)
        if type(value) not in (type, abc.ABCMeta) or {"__slots__", "__dataclass_fields__"} & set(vars(value)):
            raise TypeError(name)
        return {
            "class": value.__name__,
            "bases": [self.value(base, base.__name__) for base in value.__bases__],
            "members": {key: self._named(item, key) for key, item in vars(value).items() if key not in _MACHINERY},
        }

    def _function(self, function: FunctionType) -> dict[str, Any]:
        code = function.__code__
        namespace = function.__globals__
        text, line = text_of(code)
        self.places.append((code.co_filename, line))
        written = {"function": function.__name__, "place": len(self.places) - 1, **text}
        written["globals"] = self._module(namespace)
        cells = dict(zip(code.co_freevars, (cell.cell_contents for cell in function.__closure__ or ()), strict=True))
        used = {name for inner in codes_in(code) for name in inner.co_names}
        self.program.names_used |= used
        read = [*cells.values(), *(function.__defaults__ or ())]
        everything = [[name] for name in namespace if not name.startswith("__")] if used & {"globals", "eval"} else []
        for name, *attributes in (*_dotted_names(function), *everything):
            if name in namespace:
                self._read(namespace, name, attributes)
                read += _followed(namespace[name], attributes)
        if any(map(_is_random, read)):
            self.program.random_users.append(function)
        self.program.doubts += _doubts_about(function, used)
        is_method = code.co_varnames[:1] != ("cls",) and not function.__name__.startswith("__")
        if is_method and cells.get("__class__") in self.strategy.__mro__:
            written["heir"] = self.strategy.__mro__.index(cells["__class__"])
        return written | {
            "closure": {name: self._named(value, name) for name, value in cells.items()},
            "defaults": self._named((function.__defaults__, function.__kwdefaults__), f"{function.__name__}'s default"),
        }


def _has_methods(cls: type) -> bool:
    """Whether the user wrote any in a class that a library made."""
    members = (member for name, member in vars(cls).items() if not name.startswith("_"))
    return any(isinstance(getattr(member, "fget", member), FunctionType) for member in members)


def _doubts_about(function: FunctionType, used: set[str]) -> Iterator[str]:
    """What only plain Python can do, and no program can hold."""
    if is_installed(function.__globals__):
        return
    steps = [step for code in codes_in(function.__code__) for step in dis.get_instructions(code)]
    imported = {step.argval.partition(".")[0] for step in steps if step.opname == "IMPORT_NAME"}
    where = f"{place_of(function, short=True)}: '{function.__name__}'"
    if outside := sorted(used & _READERS | imported - _TRUSTED):
        fix = "Read it once, outside the class"
        yield f"{where} uses '{outside[0]}' during play, and the run does not hold what that reads. {fix}"
    if changed := [step.argval for step in steps if step.opname == "STORE_GLOBAL"]:
        risk = "which all seats and games share, so a game may not play the same again"
        yield f"{where} changes the global '{changed[0]}', {risk}. Declare it as a Memory"


def _listing(definitions: Sequence[dict[str, Any]]) -> str:
    parts = [f"class {written['class']}:" if "class" in written else written.get("source") for written in definitions]
    return "\n".join(filter(None, parts)) + "\n"


def capture(strategy: type[Decider]) -> Program:
    found = _Capture(strategy)
    found.value(strategy, strategy.__name__)
    program = found.program
    document = {"format": 1, "definitions": found.definitions, "modules": found.modules}
    program.assets.append(Asset.of(PROGRAM, json.dumps(document, indent=1).encode()))
    for name, declared in weights_of(strategy).items():
        program.assets.append(array_asset(name, declared.default))
        program.values[name] = program.assets[-1].digest
    program.places = tuple(found.places)
    program.listing = _listing(found.definitions)
    return program
