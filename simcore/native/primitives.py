"""Operations that are a few machine instructions.

Each is written twice: in Python, which says what it means, and as the instructions numba emits for it.
"""

import ctypes
from collections.abc import Callable
from typing import Any, TypeVar

from llvmlite import ir
from numba import types
from numba.core import callconv, cgutils
from numba.core.imputils import lower_builtin
from numba.core.typing.templates import AbstractTemplate, infer_global

from lfsim.simcore.native.lowering import (
    BYTE_POINTER,
    WORD,
    call_named,
    features_of,
    item_address,
    type_of,
    with_alias_tag,
)
from lfsim.simcore.native.structs import R, address_of, size_of

F = TypeVar("F", bound=Callable[..., Any])

BLOCK = 64
_MIX = ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1))


def primitive(returns: Any, emit: Callable[..., Any]) -> Callable[[F], F]:
    """Have numba replace calls of a function by what `emit(context, builder, signature, *args)` builds."""

    def register(function: F) -> F:
        class Typing(AbstractTemplate):
            key = staticmethod(function)

            def generic(self, args: Any, keywords: Any) -> Any:
                plain = [types.int64 if isinstance(arg, types.Integer) else types.unliteral(arg) for arg in args]
                return (returns if isinstance(returns, types.Type) else returns())(*plain)

        infer_global(function, types.Function(Typing))

        @lower_builtin(function, types.VarArg(types.Any))
        def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            result = emit(context, builder, signature, *args)
            return context.get_dummy_value() if returns is types.none else result

        return function

    return register


def bits_of(bits: int) -> list[int]:
    return [bit for bit in range(bits.bit_length()) if bits >> bit & 1]


@primitive(types.int64, lambda context, builder, signature, bits: builder.ctpop(bits))
def count_bits(bits: int) -> int:
    return bits.bit_count()


@primitive(types.int64, lambda context, builder, signature, bits: builder.cttz(bits, cgutils.true_bit))
def lowest_bit(bits: int) -> int:
    """The position of the lowest set bit. There must be one."""
    return (bits & -bits).bit_length() - 1


@primitive(types.int64, lambda context, builder, signature, *args: builder.select(*args))
def either(condition: bool, if_true: int, if_false: int) -> int:
    """A choice between two values that are both worked out, so that there is no branch to mispredict."""
    return if_true if condition else if_false


def _emit_nth_bit(context: Any, builder: Any, signature: Any, bits: Any, skip: Any) -> Any:
    if "+bmi2" in features_of(context):
        bit = call_named(builder, "llvm.x86.bmi.pdep.64", WORD, builder.shl(WORD(1), skip), bits)
        return builder.cttz(bit, cgutils.true_bit)
    return context.compile_internal(builder, _nth_bit_by_steps, signature, [bits, skip])


def _nth_bit_by_steps(bits: int, skip: int) -> int:
    for _ in range(skip):
        bits &= bits - 1
    return lowest_bit(bits)


@primitive(types.int64, _emit_nth_bit)
def nth_bit(bits: int, skip: int) -> int:
    """The position of the set bit that has `skip` set bits below it."""
    return _nth_bit_by_steps(bits, skip)


def _emit_scramble(context: Any, builder: Any, signature: Any, word: Any) -> Any:
    for shift, factor in _MIX:
        word = builder.mul(builder.xor(word, builder.lshr(word, WORD(shift))), WORD(factor))
    return word


@primitive(types.int64, _emit_scramble)
def scramble(word: int) -> int:
    """SplitMix64's mixer: every bit of the result depends on every bit of `word`."""
    word %= 2**64
    for shift, factor in _MIX:
        word = (word ^ word >> shift) * factor % 2**64
    return ctypes.c_int64(word).value


def _emit_fold_product(context: Any, builder: Any, signature: Any, *words: Any) -> Any:
    wide = ir.IntType(128)
    product = builder.mul(*(builder.zext(word, wide) for word in words))
    return builder.xor(builder.trunc(product, WORD), builder.trunc(builder.lshr(product, wide(64)), WORD))


@primitive(types.int64, _emit_fold_product)
def fold_product(first: int, second: int) -> int:
    """The two halves of an unsigned 128-bit product, one laid over the other."""
    product = (first % 2**64) * (second % 2**64)
    return ctypes.c_int64(product ^ product >> 64).value


def _emit_copy_block(context: Any, builder: Any, signature: Any, *args: Any) -> None:
    target = item_address(context, builder, signature.args[0], args[0], args[1], BLOCK)
    source = item_address(context, builder, signature.args[2], args[2], args[3], BLOCK)
    cgutils.raw_memcpy(builder, target, source, WORD(BLOCK), 1)
    with_alias_tag(builder.block.instructions[-1], ctypes.c_uint8)


@primitive(types.none, _emit_copy_block)
def copy_block(target: list[int], to: int, source: list[int], start: int) -> None:
    """Copy BLOCK bytes. A fixed size needs no loop, and so no branch to mispredict."""
    target[to : to + BLOCK] = source[start : start + BLOCK]


def _emit_copy_bytes(context: Any, builder: Any, signature: Any, target: Any, source: Any, size: Any) -> None:
    cgutils.raw_memcpy(builder, target, source, size, 1)


@primitive(types.none, _emit_copy_bytes)
def copy_bytes(target: Any, source: Any, size: int) -> None:
    """Copy the first `size` bytes of one record over another."""
    ctypes.memmove(address_of(target), address_of(source), size)


def _stack_space(builder: Any, size: int) -> Any:
    with builder.goto_entry_block():
        space = builder.alloca(ir.ArrayType(WORD, (size + 7) // 8))
        space.align = BLOCK if size > BLOCK else 8
    return builder.bitcast(space, BYTE_POINTER)


def scratch(cls: type[R]) -> Callable[[], R]:
    """A function that gives an uninitialised `cls` on the stack, valid until its caller returns."""
    emit = lambda context, builder, signature: _stack_space(builder, size_of(cls))  # noqa: E731
    return primitive(lambda: type_of(cls), emit)(lambda: cls())


def view_as(cls: type[R]) -> Callable[[Any], R]:
    """A function that gives a record's memory as a `cls`. Compiled code must not mix the two records' fields."""
    emit = lambda context, builder, signature, source: source  # noqa: E731
    return primitive(lambda: type_of(cls), emit)(lambda source: cls.from_buffer(source))  # type: ignore[attr-defined]


def _emit_call_hook(context: Any, builder: Any, signature: Any, address: Any, *args: Any) -> Any:
    kind = context.call_conv.get_function_type(types.int64, signature.args[1:3])
    result = builder.bitcast(_stack_space(builder, 8), WORD.as_pointer())
    error = context.call_conv._get_excinfo_argument(builder.function)
    code = builder.call(builder.inttoptr(address, kind.as_pointer()), [result, error, *args[:2]])
    with cgutils.if_unlikely(builder, builder.icmp_signed("!=", code, callconv.RETCODE_OK)):
        with builder.if_then(builder.icmp_signed("!=", code, callconv.RETCODE_NONE)):
            builder.ret(code)
        builder.store(args[2], result)
    return builder.load(result)


# numba's calling convention: the result and any exception come back through the first two arguments.
HookFunction = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.POINTER(ctypes.c_int64), *[ctypes.c_void_p] * 3)


@primitive(types.int64, _emit_call_hook)
def call_hook(address: int, first: Any, second: Any, if_none: int) -> int:
    """Call compiled code by its address, so that the caller is compiled and cached without knowing it."""
    result = ctypes.c_int64(if_none)
    error = ctypes.c_void_p()
    HookFunction(address)(result, ctypes.byref(error), address_of(first), address_of(second))
    return result.value
