"""Compiling a user's code: every index is checked, recursion is bounded, and arithmetic that misleads is noted."""

import ctypes
import operator
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import Any

import llvmlite.binding as llvm
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core import ir as numba_ir
from numba.core.caching import CompileResultCacheImpl
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler_machinery import register_pass
from numba.core.funcdesc import default_mangler
from numba.core.ir_utils import get_definition, guard
from numba.core.lowering import Lower
from numba.core.registry import CPUDispatcher
from numba.core.typed_passes import NativeLowering

from lfsim.simcore.native.compiling import COMMON, Entry, ForgivingCache, Kernel, SourceLocator
from lfsim.simcore.native.lowering import BYTE, INT, WORD, Ref, call_named
from lfsim.simcore.native.optimising import EntryLibrary, Pipeline

MAX_DEPTH = 10_000
_CHECKED = {**COMMON, "boundscheck": True, "error_model": "python", "no_cpython_wrapper": True}
_TOO_DEEP = f"a function called itself more than {MAX_DEPTH:,} deep. Give the recursion a case that ends it"
NEGATIVE_POWER = "a whole number to a negative power is 0 when compiled. Write the base with a point, as 2.0 ** -n"

# By module: the file, line and text of each doubt that compiling or playing it raised.
doubts: dict[str, dict[tuple[str, int, str], None]] = defaultdict(dict)

# Each thread's depth of recursion is kept in one of Python's thread-local slots, which need no interpreter lock.
_DEPTH = "lfsim_recursion_depth"
_slot = ctypes.PYFUNCTYPE(ctypes.c_void_p)(("PyThread_tss_alloc", ctypes.pythonapi))()
ctypes.pythonapi.PyThread_tss_create(ctypes.c_void_p(_slot))
llvm.add_symbol(_DEPTH, _slot)


def lost_fraction(name: str) -> str:
    return f"'{name}' holds whole numbers, so a fraction stored in it is lost. Declare it as Memory(0.0)"


class _CheckingLower(Lower):
    def _doubt(self, text: str) -> None:
        doubts[self.fndesc.modname][self.loc.filename, self.loc.line, text] = None

    def lower_inst(self, step: Any) -> Any:
        if isinstance(step, numba_ir.SetAttr) and isinstance(self.typeof(step.target.name), Ref):
            is_whole = isinstance(self.fndesc.calltypes[step].args[1], types.Integer)
            if is_whole and isinstance(self.typeof(step.value.name), types.Float):
                self._doubt(lost_fraction(step.attr))
        return super().lower_inst(step)

    def lower_binop(self, result: Any, expression: Any, operation: Any) -> Any:
        if operation is operator.pow and isinstance(result, types.Integer):
            power = guard(get_definition, self.func_ir, expression.rhs)
            is_negated = isinstance(power, numba_ir.Expr) and power.op == "unary" and power.fn is operator.neg
            if is_negated or (isinstance(power, numba_ir.Const) and power.value < 0):
                self._doubt(NEGATIVE_POWER)
        return super().lower_binop(result, expression, operation)

    def _call_by_name(self, kind: Any, expression: Any, signature: Any) -> Any:
        """A recursive call of a helper. The entry that takes in both caller and callee joins them."""
        builder = self.builder
        convention = self.context.call_conv
        values = self.fold_call_args(kind, signature, expression.args, expression.vararg, expression.kws)
        if compiled := kind.dispatcher_type.dispatcher.overloads.get(signature.args):
            self.context.add_linking_libs([compiled.library])
        overload = kind.get_overloads(signature.args)
        name = default_mangler(overload.qualname, signature.args, abi_tags=self.fndesc.abi_tags, uid=overload.uid)
        types_used = signature.return_type, signature.args
        callee = cgutils.get_or_insert_function(builder.module, convention.get_function_type(*types_used), name)
        status, result = convention.call_function(builder, callee, *types_used, values)
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return result

    def _lower_call_RecursiveCall(self, kind: Any, *args: Any) -> Any:
        builder = self.builder
        slot = builder.module.globals.get(_DEPTH) or ir.GlobalVariable(builder.module, BYTE, _DEPTH)
        set_depth = partial(call_named, builder, "PyThread_tss_set", INT, slot)
        depth = call_named(builder, "PyThread_tss_get", WORD, slot)
        with cgutils.if_unlikely(builder, builder.icmp_signed(">=", depth, WORD(MAX_DEPTH))):
            set_depth(WORD(0))
            self.context.call_conv.return_user_exc(builder, RecursionError, (_TOO_DEEP,))
        set_depth(builder.add(depth, WORD(1)))
        is_helper = isinstance(kind.dispatcher_type.dispatcher, UsersFunction)
        result = self._call_by_name(kind, *args) if is_helper else super()._lower_call_RecursiveCall(kind, *args)
        set_depth(depth)
        return result


@register_pass(mutates_CFG=True, analysis_only=False)
class _CheckingLowering(NativeLowering):
    _name = "lfsim_checking_lowering"
    lowering_class = _CheckingLower


class _CheckingPipeline(Pipeline):
    def define_pipelines(self) -> Any:
        (manager,) = super().define_pipelines()
        manager.passes = [
            (_CheckingLowering if step is NativeLowering else step, name) for step, name in manager.passes
        ]
        manager.finalize()
        return [manager]


class _NjitLibrary(EntryLibrary):
    """It takes in the helpers that it calls, as an entry does, and is optimised as numba would."""

    add_ir_module = JITCodeLibrary.add_ir_module
    _optimize_functions = JITCodeLibrary._optimize_functions
    _optimize_final_module = JITCodeLibrary._optimize_final_module


class NjitPipeline(_CheckingPipeline):
    """For a function that the user marked `@njit`."""

    library_class = _NjitLibrary


class UsersFunction(CPUDispatcher):
    """A user's helper, compiled for whatever it is given. Called from Python it runs as plain Python."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function, targetoptions=dict(_CHECKED), pipeline_class=_CheckingPipeline)

    __call__ = Kernel.__call__


class _FolderLocator(SourceLocator):
    """The folder's name says all that the code depends on, so the function need not have a file."""

    @classmethod
    def from_function(cls, function: Any, file: str) -> Any:
        return cls(function, "hook")

    def get_source_stamp(self) -> None:
        return None


class _FolderCacheImpl(CompileResultCacheImpl):
    _locator_classes = (_FolderLocator,)
    filename_base = "hook"


class _FolderCache(ForgivingCache):
    _impl_class = _FolderCacheImpl

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        return signature, codegen.magic_tuple()

    def save_overload(self, signature: Any, compiled: Any) -> None:
        # numba links some recursive calls of `@njit` functions only as it compiles them: loading them would abort.
        if ".numba.unresolved$" not in compiled.library.get_llvm_str():
            super().save_overload(signature, compiled)


class UsersEntry(Entry):
    """A user's method that the engine calls. It is alone in its `folder` of the cache."""

    pipeline = _CheckingPipeline
    cache = _FolderCache

    def __init__(self, function: Callable[..., Any], label: str, signature: Any, folder: str) -> None:
        super().__init__(function, label, signature, folder, **_CHECKED)
