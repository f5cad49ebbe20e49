"""The loop over many games, with one line-up's hooks inlined and one set of rules as constants.

It is built by another process, and kept in the cache. No game waits for it.
"""

import ctypes
import hashlib
import pickle
import sys
import tempfile
import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

import llvmlite.binding as llvm
import numba

from lfsim.simcore.engine.batch import Batch, play_batch
from lfsim.simcore.engine.match import Hooks
from lfsim.simcore.native.background_compile import BackgroundCompile
from lfsim.simcore.native.cache import cache_folder
from lfsim.simcore.native.compiling import Columns, Entry
from lfsim.simcore.native.optimising import LLVM_OPTIONS
from lfsim.simcore.native.structs import address_of, bytes_of
from lfsim.simcore.tailoring import linker

_ADDRESS, _NUMBER = ctypes.c_void_p, ctypes.c_int64
# numba's calling convention: places for the result and an exception, a record, and an array of three dimensions.
_Function = ctypes.CFUNCTYPE(ctypes.c_int32, *[_ADDRESS] * 5, _NUMBER, _NUMBER, _ADDRESS, *[_NUMBER] * 6)


@dataclass(frozen=True)
class LoopSpec:
    """What to build. Fields are named as `Record.field`; the loop must be given a batch that agrees with them."""

    hooks: tuple[Entry, ...]  # the first is called by the address 1, the second by 2, and so on
    fields: tuple[tuple[str, bytes], ...]
    links: tuple[tuple[str, bytes], ...]  # for a link, the bytes of the record behind it

    @cached_property
    def path(self) -> Path:
        functions = [entry.function for entry in (play_batch, *self.hooks)]
        sources = [(function.__qualname__, cache_folder(function.__module__).name) for function in functions]
        made_of = repr((sources, self.fields, self.links, _target(), numba.__version__, sys.version_info[:2]))
        return cache_folder(__name__) / f"{hashlib.sha256(made_of.encode()).hexdigest()[:32]}.tailored"

    def numbered(self, hooks: Hooks) -> Hooks:
        """A strategy's hooks as the tailored loop calls them."""
        numbers = {entry.address: number for number, entry in enumerate(self.hooks, start=1)}
        renumbered = Hooks()
        for row, addresses in zip(renumbered.address, hooks.address, strict=True):
            row[:] = [address and numbers[address] for address in addresses]
        return renumbered


_shared_spec = lru_cache(maxsize=64)(LoopSpec)


def spec_of(batch: Batch, hooks: Sequence[Entry]) -> LoopSpec:
    """What stays the same in all of a batch's games."""
    start = batch.seatings[0].start
    fields = (
        ("Game.players", bytes_of(start, "players")),
        ("Game.hiding", bytes_of(batch, "hiding")),
        ("Match.is_journaled", bytes_of(batch.match, "is_journaled")),
        ("Match.counts_usage", bytes_of(batch.match, "counts_usage")),
    )
    return _shared_spec(tuple(hooks), fields, (("Game.rules", bytes_of(start.rules)),))


def _target() -> linker.Target:
    return play_batch.compiled.target_context.codegen().magic_tuple()


class TailoredLoop:
    def __init__(self, object_file: bytes) -> None:
        self._engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), linker.target_machine(*_target()))
        self._engine.add_object_file(llvm.ObjectFileRef.from_data(object_file))
        self._engine.finalize_object()
        self._function = _Function(self._engine.get_function_address(linker.ENTRY))

    def __call__(self, batch: Batch, columns: Columns) -> None:
        array = (None, None, columns.size, columns.itemsize, columns.ctypes.data, *columns.shape, *columns.strides)
        if self._function(ctypes.byref(_ADDRESS()), ctypes.byref(_ADDRESS()), address_of(batch), *array):
            raise RuntimeError("tailored code raised an exception")


def _code_of(entry: Entry) -> linker.Code:
    return entry.compiled.library._get_module_for_linking().as_bitcode(), entry.compiled.fndesc.llvm_func_name


def build(spec: LoopSpec) -> None:
    """Put a loop in the cache. If that fails, the general loop goes on as before."""
    hooks = [_code_of(entry) for entry in spec.hooks]
    arguments = (_code_of(play_batch), hooks, dict(spec.fields), dict(spec.links), _target(), LLVM_OPTIONS)
    with suppress(OSError), tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        job = Path(folder, "job")
        job.write_bytes(pickle.dumps(arguments))
        BackgroundCompile(f"{linker.__name__}:write_loop", str(job), str(spec.path)).finish()


class Tailor:
    """Hands out the loops that are ready, and has one built at a time."""

    def __init__(self) -> None:
        self._ready: dict[Path, TailoredLoop] = {}
        self._tried: set[Path] = set()
        self._lock = threading.Lock()
        self._builder: threading.Thread | None = None

    def ready(self, spec: LoopSpec) -> TailoredLoop | None:
        with self._lock, suppress(OSError):
            if spec.path not in self._ready and (object_file := linker.read_loop(spec.path)):
                self._ready[spec.path] = TailoredLoop(object_file)
        return self._ready.get(spec.path)

    def start_building(self, spec: LoopSpec) -> None:
        """Unless it has been tried, or another loop is under way."""
        with self._lock:
            if spec.path not in self._tried and not (self._builder and self._builder.is_alive()):
                self._tried.add(spec.path)
                self._builder = threading.Thread(target=build, args=(spec,), daemon=True)
                self._builder.start()
