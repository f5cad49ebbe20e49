"""Compiled code made again for one use: with the hooks that it calls inlined, and some fields as constants.

It is built by another process, and kept in the cache. Nothing waits for it.
"""

import ctypes
import hashlib
import logging
import pickle
import subprocess
import sys
import threading
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import llvmlite.binding as llvm
import numba

from lfsim.simcore.files import write_atomically
from lfsim.simcore.native.cache import cache_folder
from lfsim.simcore.native.compiling import Columns, Entry
from lfsim.simcore.native.optimising import LLVM_OPTIONS
from lfsim.simcore.native.structs import Record, address_of
from lfsim.simcore.tailoring import linker

_log = logging.getLogger("lfsim")
_SEAL_BYTES = hashlib.sha256().digest_size
_ADDRESS, _NUMBER = ctypes.c_void_p, ctypes.c_int64
# numba's calling convention: places for the result and an exception, a record, and an array of three dimensions.
_Function = ctypes.CFUNCTYPE(ctypes.c_int32, *[_ADDRESS] * 5, _NUMBER, _NUMBER, _ADDRESS, *[_NUMBER] * 6)


@dataclass(frozen=True)
class Pattern:
    """What to make. Fields are named as `Record.field`; the code must be given records that agree with them."""

    main: Entry  # it takes a record and columns
    hooks: tuple[Entry, ...]  # the first is called by the address 1, the second by 2, and so on
    fields: tuple[tuple[str, bytes], ...]
    links: tuple[tuple[str, bytes], ...]  # for a link, the bytes of the record behind it

    @property
    def target(self) -> tuple[str, str, str]:
        triple, processor, features = self.main.compiled.target_context.codegen().magic_tuple()
        return triple, processor, features

    @cached_property
    def path(self) -> Path:
        functions = [entry.function for entry in (self.main, *self.hooks)]
        sources = [(function.__qualname__, cache_folder(function.__module__).name) for function in functions]
        made_of = repr((sources, self.fields, self.links, self.target, numba.__version__, sys.version_info[:2]))
        return cache_folder(__name__) / f"{hashlib.sha256(made_of.encode()).hexdigest()[:32]}.tailored"


class Tailored:
    """The machine code of a pattern, loaded."""

    def __init__(self, pattern: Pattern, object_file: bytes) -> None:
        machine = linker.target_machine(*pattern.target)
        self._engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine)
        self._engine.add_object_file(llvm.ObjectFileRef.from_data(object_file))
        self._engine.finalize_object()
        self._function = _Function(self._engine.get_function_address(linker.ENTRY))

    def __call__(self, record: Record, columns: Columns) -> None:
        result, error = ctypes.byref(_ADDRESS()), ctypes.byref(_ADDRESS())
        array = (None, None, columns.size, columns.itemsize, columns.ctypes.data, *columns.shape, *columns.strides)
        if self._function(result, error, address_of(record), *array):
            raise RuntimeError("tailored code raised an exception")


def _code_of(entry: Entry) -> linker.Code:
    return entry.compiled.library._get_module_for_linking().as_bitcode(), entry.compiled.fndesc.llvm_func_name


def build(pattern: Pattern) -> None:
    """Put a pattern's code in the cache. If that fails, the general code goes on as before."""
    codes = [_code_of(entry) for entry in pattern.hooks]
    call = (_code_of(pattern.main), codes, dict(pattern.fields), dict(pattern.links), pattern.target, LLVM_OPTIONS)
    command, pipe = [sys.executable, "-P", linker.__file__], subprocess.PIPE
    try:
        with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe) as process:
            assert process.stdin and process.stdout and process.stderr
            pickle.dump(call, process.stdin)
            process.stdin.flush()
            object_file, complaint = process.stdout.read(), process.stderr.read()
            if process.wait():
                raise OSError(complaint.decode(errors="replace")[-1000:])
        pattern.path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(pattern.path, hashlib.sha256(object_file).digest() + object_file)
    except OSError as error:
        _log.debug("The loop could not be tailored: %s", error)


class Tailor:
    """Hands out tailored code that is ready, and has one pattern built at a time."""

    def __init__(self) -> None:
        self._ready: dict[Path, Tailored] = {}
        self._tried: set[Path] = set()
        self._lock = threading.Lock()
        self._builder: threading.Thread | None = None

    def ready(self, pattern: Pattern) -> Tailored | None:
        with self._lock, suppress(OSError):
            if pattern.path not in self._ready:
                stored = pattern.path.read_bytes()
                if hashlib.sha256(stored[_SEAL_BYTES:]).digest() == stored[:_SEAL_BYTES]:
                    self._ready[pattern.path] = Tailored(pattern, stored[_SEAL_BYTES:])
        return self._ready.get(pattern.path)

    def order(self, pattern: Pattern) -> None:
        """Start building in the background, unless it has been tried or another pattern is under way."""
        with self._lock:
            if pattern.path not in self._tried and not (self._builder and self._builder.is_alive()):
                self._tried.add(pattern.path)
                self._builder = threading.Thread(target=build, args=(pattern,), daemon=True)
                self._builder.start()
