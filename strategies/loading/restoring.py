"""Making a class of a captured program. It shares nothing with the user's modules, which are left as they were."""

import base64
import builtins
import copy
import functools
import importlib
import json
import sys
import threading
from collections.abc import Callable, Iterable
from types import CellType, FunctionType, ModuleType
from typing import Any

import numba
import numpy as np

from lfsim.simcore.errors import InputError
from lfsim.simcore.files import check_format
from lfsim.simcore.native.cache import source_hash
from lfsim.simcore.native.checked import NjitPipeline, UsersFunction
from lfsim.strategies.assets import Asset, array_in, hash_of
from lfsim.strategies.base import Decider, Weights
from lfsim.strategies.loading.capturing import COLLECTIONS, PROGRAM, Places, unstorable
from lfsim.strategies.loading.function_text import code_from, codes_in
from lfsim.strategies.loading.inheriting import add_inherited, super_prefix

_lock = threading.RLock()


class _Parts:
    """`copy` puts an object together from the parts that its `__reduce_ex__` gave."""

    def __init__(self, parts: list[Any]) -> None:
        self.parts = (*parts[:3], *(items and iter(items) for items in parts[3:]))

    def __reduce_ex__(self, protocol: object) -> Any:
        return self.parts


def _imported(module: str, name: str) -> Any:
    try:
        return functools.reduce(getattr, filter(None, name.split(".")), importlib.import_module(module))
    except ImportError:
        raise InputError(f"A strategy needs the package '{module}', which is not installed here.") from None


class _Restoration:
    def __init__(self, assets: dict[str, Asset], places: Places, key: str) -> None:
        document = json.loads(assets[PROGRAM].data or b"")
        check_format(document["format"], "A stored strategy")
        self.assets = assets
        self.places = places
        self.key = key
        self.definitions = document["definitions"]
        self.written_modules = document["modules"]
        self.modules = [ModuleType(key) for _ in self.written_modules]
        for module in self.modules:
            vars(module)["__builtins__"] = builtins
        self.made: dict[int, Any] = {}
        self.names_used: set[str] = set()
        # Functions, classes and modules refer to each other in circles, so some steps wait until all exist.
        self.unfilled: list[tuple[CellType, Any]] = []
        self.uncompiled: list[tuple[Any, list[str]]] = []
        self._compilable = functools.cache(UsersFunction)

    def strategy(self) -> type[Decider]:
        strategy = self.value({"definition": 0})
        for module, written in zip(self.modules, self.written_modules, strict=True):
            vars(module).update({name: self._helper(value) for name, value in written["names"].items()})
            if written["installed"]:
                vars(module)["__getattr__"] = functools.partial(getattr, _imported(written["installed"], ""))
        while self.unfilled:
            cell, written = self.unfilled.pop()
            cell.cell_contents = self._helper(written)
        for dispatcher, signatures in reversed(self.uncompiled):
            for signature in signatures:
                dispatcher.compile(signature)
            dispatcher.disable_compile()
        strategy._files = tuple(file for file, _ in self.places)
        add_inherited(strategy, self.names_used)
        return strategy

    def _helper(self, written: Any) -> Any:
        """A value, and if it is a function of the user's, one that compiled code can call."""
        value = self.value(written)
        return self._compilable(value) if isinstance(value, FunctionType) and "definition" in written else value

    def value(self, written: Any) -> Any:
        if not isinstance(written, dict):
            return written
        ((kind, content),) = written.items()
        match kind:
            case "definition":
                if content not in self.made:
                    self.made[content] = self._definition(self.definitions[content])
                return self.made[content]
            case "module":
                return self.modules[content]
            case "import":
                return _imported(*content)
            case "dict":
                return {self.value(key): self.value(item) for key, item in content}
            case "bytes":
                return base64.b64decode(content)
            case "array":
                return array_in(self.assets[content])
            case "scalar":
                return array_in(self.assets[content])[()]
            case "weights":
                return Weights(np.zeros(content[0], content[1]), content[2])
            case "call":
                function, *arguments = map(self.value, content)
                return function(*arguments)
            case "object":
                return copy.copy(_Parts(list(map(self.value, content))))
            case "unstorable" if content[0] in unstorable:
                return unstorable[content[0]]
            case "unstorable":
                raise InputError(
                    f"A strategy reads '{content[1]}', which could not be stored, so it plays only where it was "
                    "defined. Keep to numbers, arrays, collections, functions and plain classes."
                )
        return COLLECTIONS[kind](map(self.value, content))

    def _definition(self, written: dict[str, Any]) -> Any:
        if "function" in written:
            return self._function(written)
        if "class" in written:
            members = {name: self.value(member) for name, member in written["members"].items()}
            return type(written["class"], tuple(map(self.value, written["bases"])), members | {"__module__": self.key})
        if "njit" not in written:
            return self.value(written)
        typed = {name: numba.core.sigutils._parse_signature_string(kind) for name, kind in written["locals"].items()}
        function = self.value(written["njit"])
        options = self.value(written["options"])
        dispatcher = numba.core.registry.CPUDispatcher(function, typed, options, NjitPipeline)
        if written["signatures"]:
            self.uncompiled.append((dispatcher, written["signatures"]))
        return dispatcher

    def _function(self, written: dict[str, Any]) -> Callable[..., Any]:
        prefix = super_prefix(written["heir"]) if "heir" in written else ""
        file, line = self.places[written["place"]]
        code = code_from(written, file, line, prefix)
        self.names_used |= {name for inner in codes_in(code) for name in inner.co_names}
        cells = tuple(CellType() for _ in code.co_freevars)
        self.unfilled += zip(cells, (written["closure"][name] for name in code.co_freevars), strict=True)
        function = FunctionType(code, vars(self.modules[written["globals"]]), written["function"], None, cells)
        function.__qualname__ = written["function"]
        function.__defaults__, function.__kwdefaults__ = self.value(written["defaults"])
        return function


@functools.cache
def _restore(assets: tuple[Asset, ...], places: Places) -> type[Decider]:
    key = f"lfsim_plugin_{hash_of(repr((assets, source_hash(__name__))).encode())[:16]}"
    # numba's cache looks a function's module up by name.
    sys.modules.setdefault(key, ModuleType(key))
    return _Restoration({asset.name: asset for asset in assets}, places, key).strategy()


def is_part_of_program(asset: Asset) -> bool:
    """The other assets are named as attributes are, and compiled code does not depend on them."""
    return not asset.name.isidentifier()


def restore(assets: Iterable[Asset], places: Places) -> type[Decider]:
    """The class, whose module is named by a hash of all that its compiled code depends on."""
    with _lock:
        return _restore(tuple(sorted(filter(is_part_of_program, assets))), places)
