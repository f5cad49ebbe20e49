"""Compiling functions. A function's annotations are its one compiled signature."""

import inspect
import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar, cast, get_args, get_origin

import llvmlite.binding as llvm
import numba
import numpy as np
from numba import types
from numba.core import cgutils, config
from numba.core.caching import CompileResultCacheImpl, FunctionCache, UserProvidedCacheLocator
from numba.core.registry import CPUDispatcher

from lfsim.simcore.native.background_compile import BackgroundCompile
from lfsim.simcore.native.cache import cache_folder
from lfsim.simcore.native.cores import core_count
from lfsim.simcore.native.lowering import type_of
from lfsim.simcore.native.optimising import Pipeline
from lfsim.simcore.native.primitives import primitive
from lfsim.simcore.native.structs import storage_of

F = TypeVar("F", bound=Callable[..., Any])

Columns = np.ndarray[tuple[int, ...], np.dtype[np.int32]]

_log = logging.getLogger("lfsim")
_SPECIAL = {None: types.none, Columns: types.int32[:, :, ::1]}
COMMON = {"nopython": True, "no_cfunc_wrapper": True, "error_model": "numpy"}
_COMPILING = "Compiling %s. This happens once; later runs start at once."
_lock = threading.RLock()
_announced: set[str] = set()


def _numba_type(annotation: Any) -> Any:
    if get_origin(annotation) is tuple:
        return types.Tuple([_numba_type(item) for item in get_args(annotation)])
    if annotation == list[int]:
        return types.List(types.int64)
    return _SPECIAL[annotation] if annotation in _SPECIAL else type_of(storage_of(annotation))


def _signature_of(function: Callable[..., Any], owner: type | None = None) -> Any:
    declared = inspect.signature(function)
    args = [owner if name == "self" else arg.annotation for name, arg in declared.parameters.items()]
    return _numba_type(declared.return_annotation)(*map(_numba_type, args))


class Kernel(CPUDispatcher):
    """A helper of compiled code. Called from Python it runs as the plain function it is."""

    def __init__(self, function: Callable[..., Any], owner: type | None = None, **options: bool) -> None:
        super().__init__(
            function, targetoptions={**COMMON, "no_cpython_wrapper": True, **options}, pipeline_class=Pipeline
        )
        self.owner = owner

    def __call__(self, *args: Any, **keywords: Any) -> Any:
        return self.py_func(*args, **keywords)

    def get_call_template(self, args: Any, keywords: Any) -> Any:
        # Left to itself numba would compile a new copy for each constant argument.
        signature = _signature_of(self.py_func, self.owner)
        self.compile(signature)
        template, python_signature, _, _ = super().get_call_template(signature.args, {})
        _, given = self._compiler.fold_argument_types(args, keywords)
        given = [numba.typeof(arg.value) if isinstance(arg, types.Omitted) else arg for arg in given]
        return template, python_signature, given, {}


def kernel(function: F) -> F:
    """Compile `function` into its callers. It cannot allocate."""
    return cast(F, Kernel(function, forceinline=True, _nrt=False))


def subroutine(function: F) -> F:
    """A kernel that is too large or too seldom run to be copied into each caller."""
    return cast(F, Kernel(function, forceinline=False, _nrt=False))


class SourceLocator(UserProvidedCacheLocator):
    """The cache's folder is named by the source, so every copy of that source shares it, wherever it lies."""

    @classmethod
    def get_suitable_cache_subpath(cls, file: str) -> str:
        return ""


class _SourceCacheImpl(CompileResultCacheImpl):
    _locator_classes = (SourceLocator,)


class ForgivingCache(FunctionCache):
    """A damaged cache or a full disk costs a compilation, not the run."""

    _impl_class: Any = _SourceCacheImpl

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(OSError):
            super().save_overload(signature, compiled)


@contextmanager
def _numba_setting(name: str, value: object) -> Iterator[None]:
    users_value = getattr(config, name)
    setattr(config, name, value)
    try:
        yield
    finally:
        setattr(config, name, users_value)


def _announce(label: str) -> None:
    """Several entries may make up one thing."""
    if label not in _announced:
        _announced.add(label)
        _log.info(_COMPILING, label)


def _entries_called_by(function: Callable[..., Any]) -> list["Entry"]:
    """Through any kernels. Cached code holds only their names, so they must be loaded before it is."""
    found: dict[Any, None] = {}
    waiting = [function]
    while waiting:
        caller = waiting.pop()
        names = caller.__code__.co_names
        named = [caller.__globals__.get(name) for name in names]
        named += [vars(module).get(name) for module in filter(inspect.ismodule, named) for name in names]
        for called in named:
            if isinstance(called, Kernel | Entry) and called not in found:
                found[called] = None
                waiting += [called.py_func] if isinstance(called, Kernel) else []
    return [called for called in found if isinstance(called, Entry)]


class Entry:
    """Compiled code that Python or the engine calls. It is loaded from the cache, or built, on first use."""

    pipeline: Any = Pipeline
    cache: Any = ForgivingCache
    _compiled: Any = None
    _background: BackgroundCompile | None = None

    def __init__(
        self, function: Callable[..., Any], label: str, signature: Any = None, folder: str = "", **options: Any
    ) -> None:
        self.function = function
        self.label = label
        self.signature = signature
        self.folder = folder
        self.options = {**COMMON, "nogil": True, **options}

    def compile_in_background(self) -> None:
        """If this is still to be compiled, have another core do it, so that other entries can be compiled here."""
        module, name = self.function.__module__, self.function.__name__
        with _lock, suppress(OSError):
            if self._compiled or self._background or core_count() == 1:
                return
            folder = cache_folder(module)
            if not any(folder.glob(f"*.{name}-*.nbi")):
                self._background = BackgroundCompile(f"{module}:{name}.compile", LFSIM_CACHE=str(folder.parent))
                _announce(self.label)

    def compile(self) -> Any:
        # The engine has no plain form, and numba needs its own compiled helpers to compile it.
        with _lock, _numba_setting("DISABLE_JIT", 0):
            self._compiled = self._compiled or self._load_or_compile()
        return self._compiled

    def _load_or_compile(self) -> Any:
        if self._background:
            self._background.finish()
        for called in _entries_called_by(self.function):
            llvm.add_symbol(called.symbol, called.address)
        signature = self.signature or _signature_of(self.function)
        dispatcher = CPUDispatcher(self.function, targetoptions=self.options, pipeline_class=self.pipeline)
        with _numba_setting("CACHE_DIR", str(cache_folder(self.function.__module__) / self.folder)):
            dispatcher._cache = self.cache(self.function)
        if loaded := dispatcher._cache.load_overload(signature, dispatcher.targetctx):
            return loaded
        _announce(self.label)
        started = time.perf_counter()
        dispatcher.compile(signature)
        _log.debug("Compiled %s in %.1f s.", self.label, time.perf_counter() - started)
        return next(iter(dispatcher.overloads.values()))

    @property
    def compiled(self) -> Any:
        return self._compiled or self.compile()

    @property
    def address(self) -> int:
        """Where `primitives.call_hook` finds the code."""
        return int(self.compiled.library.get_pointer_to_function(self.compiled.fndesc.llvm_func_name))

    @property
    def symbol(self) -> str:
        """The name by which other compiled code calls it."""
        return f"{self.function.__module__}.{self.function.__qualname__}"

    def __call__(self, *args: Any) -> Any:
        return self.compiled.entry_point(*args)

    def open_to_compiled_code(self) -> "Entry":
        """Let kernels call it. Unlike a subroutine it is then compiled once, not once for each entry that uses it."""

        def emit(context: Any, builder: Any, _: Any, *args: Any) -> Any:
            signature = _signature_of(self.function)
            kind = context.call_conv.get_function_type(signature.return_type, signature.args)
            called = cgutils.get_or_insert_function(builder.module, kind, self.symbol)
            status, result = context.call_conv.call_function(
                builder, called, signature.return_type, signature.args, args
            )
            with cgutils.if_unlikely(builder, status.is_error):
                context.call_conv.return_status_propagate(builder, status)
            return result

        return primitive(lambda: _signature_of(self.function).return_type, emit)(self)


class _SharedSubroutine(Entry):
    def __call__(self, *args: Any) -> Any:
        return self.function(*args)


def entry(label: str) -> Callable[[Callable[..., Any]], Entry]:
    """Make a function callable from Python at compiled speed, without the interpreter lock."""
    return lambda function: Entry(function, label).open_to_compiled_code()


def shared(label: str) -> Callable[[F], F]:
    """A large subroutine that several entries use. Called from Python it runs as the plain function it is."""

    def decorate(function: F) -> F:
        return cast(F, _SharedSubroutine(function, label, no_cpython_wrapper=True, _nrt=False).open_to_compiled_code())

    return decorate
