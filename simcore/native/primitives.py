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

from lfsim.simcore.native.lowering import BYTE_POINTER, WORD, advance, item_address, touching, type_of
from lfsim.simcore.native.records import R, address_of, size_of

F = TypeVar("F", bound=Callable[..., Any])

BLOCK = 64
LOWEST = -(2**31)
_HALF_WORD = ir.IntType(32)
# No vector here is wider than 256 bits: on some processors a wider one slows the whole core by a quarter.
_LANES = ir.VectorType(ir.IntType(16), 8)
_SLOTS = ir.VectorType(ir.IntType(8), 32)
# The items of the arrays that vectors are read from. Bytes may be signed or not, so they stay unmarked.
_ITEMS = {16: ctypes.c_int16, 32: ctypes.c_int32}
_MIX = ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1))


def primitive(returns: Any, emit: Callable[..., Any]) -> Callable[[F], F]:
    """Have numba replace calls of a function by what `emit(context, builder, signature, *args)` builds."""

    def register(function: F) -> F:
        class Typing(AbstractTemplate):
            key = staticmethod(function)

            def generic(self, args: Any, keywords: Any) -> Any:
                plain = [types.int64 if isinstance(arg, types.Integer) else arg for arg in args]
                return (returns if isinstance(returns, types.Type) else returns())(*plain)

        infer_global(function, types.Function(Typing))

        @lower_builtin(function, types.VarArg(types.Any))
        def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            result = emit(context, builder, signature, *args)
            return context.get_dummy_value() if returns is types.none else result

        return function

    return register


def _read(builder: Any, pointer: Any, kind: Any) -> Any:
    loaded = builder.load(builder.bitcast(pointer, kind.as_pointer()), align=1)
    return touching(loaded, _ITEMS[kind.element.width]) if kind.element.width in _ITEMS else loaded


def _write(builder: Any, pointer: Any, value: Any) -> None:
    stored = builder.store(value, builder.bitcast(pointer, value.type.as_pointer()), align=1)
    touching(stored, _ITEMS[value.type.element.width])


@primitive(types.int64, lambda context, builder, signature, bits: builder.ctpop(bits))
def count_bits(bits: int) -> int:
    return bits.bit_count()


@primitive(types.int64, lambda context, builder, signature, bits: builder.cttz(bits, cgutils.true_bit))
def lowest_bit(bits: int) -> int:
    """The position of the lowest set bit. There must be one."""
    return (bits & -bits).bit_length() - 1


def _emit_nth_bit(context: Any, builder: Any, signature: Any, bits: Any, skip: Any) -> Any:
    if "+bmi2" in context.codegen().magic_tuple()[2]:
        kind = ir.FunctionType(WORD, [WORD, WORD])
        deposit = cgutils.get_or_insert_function(builder.module, kind, "llvm.x86.bmi.pdep.64")
        return builder.cttz(builder.call(deposit, [builder.shl(WORD(1), skip), bits]), cgutils.true_bit)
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


def _lanewise(operation: str) -> Callable[..., None]:
    def emit(context: Any, builder: Any, signature: Any, totals: Any, other: Any) -> None:
        operands = _read(builder, totals, _LANES), _read(builder, other, _LANES)
        _write(builder, totals, getattr(builder, operation)(*operands))

    return emit


@primitive(types.none, _lanewise("add"))
def add(totals: list[int], gain: list[int]) -> None:
    """Add one row of eight totals to another."""
    totals[:] = [have + more for have, more in zip(totals, gain, strict=True)]


@primitive(types.none, _lanewise("sub"))
def subtract(totals: list[int], loss: list[int]) -> None:
    totals[:] = [have - less for have, less in zip(totals, loss, strict=True)]


def _spread(builder: Any, value: Any, lanes: Any) -> Any:
    single = builder.insert_element(lanes(None), builder.trunc(value, lanes.element), _HALF_WORD(0))
    return builder.shuffle_vector(single, single, ir.VectorType(_HALF_WORD, lanes.count)(None))


def _slotwise(comparison: str) -> Callable[..., Any]:
    def emit(context: Any, builder: Any, signature: Any, slots: Any, value: Any) -> Any:
        hits = builder.icmp_signed(comparison, _read(builder, slots, _SLOTS), _spread(builder, value, _SLOTS))
        return builder.zext(builder.bitcast(hits, ir.IntType(32)), WORD)

    return emit


@primitive(types.int64, _slotwise("<="))
def slots_at_most(slots: list[int], value: int) -> int:
    """As bits, which of 32 signed bytes are at most `value`, itself a signed byte."""
    return sum((held <= value) << slot for slot, held in enumerate(slots))


@primitive(types.int64, _slotwise("=="))
def slots_equal(slots: list[int], value: int) -> int:
    """As bits, which of 32 bytes equal the byte `value`."""
    return sum((held == value) << slot for slot, held in enumerate(slots))


def _emit_above_zero(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    lanes, bits = ir.VectorType(_HALF_WORD, 8), WORD(0)
    for first in range(0, 32, 8):
        hits = builder.icmp_signed(">", _read(builder, advance(builder, values, 4 * first), lanes), lanes(None))
        bits = builder.or_(bits, builder.shl(builder.zext(builder.bitcast(hits, ir.IntType(8)), WORD), WORD(first)))
    return bits


@primitive(types.int64, _emit_above_zero)
def slots_above_zero(values: list[int]) -> int:
    """As bits, which of 32 values are positive."""
    return sum((value > 0) << slot for slot, value in enumerate(values))


def _reduce(builder: Any, operation: str, lanes: Any) -> Any:
    name = f"llvm.vector.reduce.{operation}.v{lanes.type.count}i32"
    function = cgutils.get_or_insert_function(builder.module, ir.FunctionType(_HALF_WORD, [lanes.type]), name)
    return builder.sext(builder.call(function, [lanes]), WORD)


def _lanewise_max(builder: Any, first: Any, second: Any) -> Any:
    return builder.select(builder.icmp_signed(">", first, second), first, second)


def _emit_clamped_sum(context: Any, builder: Any, signature: Any, result: Any, *rows: Any) -> None:
    first, second, top = (_read(builder, row, _LANES) for row in rows)
    total = _lanewise_max(builder, builder.add(first, second), _LANES(None))
    _write(builder, result, builder.select(builder.icmp_signed("<", total, top), total, top))


@primitive(types.none, _emit_clamped_sum)
def clamped_sum(result: list[int], first: list[int], second: list[int], top: list[int]) -> None:
    """Set `result` to the sum of two rows of totals, each kept from 0 to its `top`."""
    result[:] = [min(max(one + other, 0), most) for one, other, most in zip(first, second, top, strict=True)]


def _emit_running_max(context: Any, builder: Any, signature: Any, row: Any, offers: Any, *numbers: Any) -> None:
    lanes = ir.VectorType(ir.IntType(16), 16)
    floor, slope = (_spread(builder, number, lanes) for number in numbers)
    ramp = builder.mul(lanes(list(range(16))), slope)
    best = builder.sub(_read(builder, offers, lanes), ramp)
    for shift in (1, 2, 4, 8):
        below = ir.VectorType(_HALF_WORD, 16)([max(lane - shift, 0) for lane in range(16)])
        best = _lanewise_max(builder, best, builder.shuffle_vector(best, best, below))
    _write(builder, row, _lanewise_max(builder, builder.add(best, ramp), floor))


@primitive(types.none, _emit_running_max)
def running_max(row: list[int], offers: list[int], floor: int, slope: int) -> None:
    """Fill sixteen places, each with the best offer at or below it, plus `slope` for each place between."""
    row[:] = [max(floor, *(offers[at] + slope * (place - at) for at in range(place + 1))) for place in range(16)]


def _emit_dot(context: Any, builder: Any, signature: Any, *rows: Any) -> Any:
    wide = [builder.sext(_read(builder, row, _LANES), ir.VectorType(_HALF_WORD, 8)) for row in rows]
    return _reduce(builder, "add", builder.mul(*wide))


@primitive(types.int64, _emit_dot)
def dot(totals: list[int], weights: list[int]) -> int:
    """The weighted sum of a row of eight totals."""
    return sum(total * weight for total, weight in zip(totals, weights, strict=True))


def _emit_four_dots(context: Any, builder: Any, signature: Any, values: Any, first: Any, *args: Any) -> None:
    weights, *rows = (builder.sext(_read(builder, row, _LANES), ir.VectorType(_HALF_WORD, 8)) for row in args)

    def pairwise(one: Any, other: Any, count: int) -> Any:
        picks = (ir.VectorType(_HALF_WORD, count)(list(range(odd, 2 * count, 2))) for odd in (0, 1))
        return builder.add(*(builder.shuffle_vector(one, other, pick) for pick in picks))

    a, b, c, d = (pairwise(product, product, 4) for product in (builder.mul(row, weights) for row in rows))
    sums = pairwise(pairwise(a, b, 4), pairwise(c, d, 4), 4)
    _write(builder, item_address(context, builder, signature.args[0], values, first, 4), sums)


@primitive(types.none, _emit_four_dots)
def four_dots(values: list[int], first: int, weights: list[int], *rows: list[int]) -> None:
    """From `first` on, set four values to the weighted sums of four rows."""
    values[first : first + 4] = [dot(row, weights) for row in rows]


def _emit_highest(context: Any, builder: Any, signature: Any, values: Any, slots: Any) -> Any:
    lanes = ir.VectorType(_HALF_WORD, 8)

    def eight_from(first: int) -> Any:
        bits = builder.and_(_spread(builder, slots, lanes), lanes([1 << first + lane for lane in range(8)]))
        held = _read(builder, advance(builder, values, 4 * first), lanes)
        return builder.select(builder.icmp_signed("==", bits, lanes(None)), lanes([LOWEST] * 8), held)

    best = cgutils.alloca_once_value(builder, _lanewise_max(builder, eight_from(0), eight_from(8)))
    with cgutils.if_unlikely(builder, builder.icmp_unsigned(">", slots, WORD(0xFFFF))):
        rest = _lanewise_max(builder, eight_from(16), eight_from(24))
        builder.store(_lanewise_max(builder, builder.load(best), rest), best)
    return _reduce(builder, "smax", builder.load(best))


@primitive(types.int64, _emit_highest)
def highest(values: list[int], slots: int) -> int:
    """The highest of 32 values among the slots given as bits; LOWEST if there are none."""
    return max((value for slot, value in enumerate(values) if slots >> slot & 1), default=LOWEST)


def _emit_copy_block(context: Any, builder: Any, signature: Any, *args: Any) -> None:
    target = item_address(context, builder, signature.args[0], args[0], args[1], BLOCK)
    source = item_address(context, builder, signature.args[2], args[2], args[3], BLOCK)
    cgutils.raw_memcpy(builder, target, source, WORD(BLOCK), 1)
    touching(builder.block.instructions[-1], ctypes.c_uint8)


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
    result, error = ctypes.c_int64(if_none), ctypes.c_void_p()
    HookFunction(address)(result, ctypes.byref(error), address_of(first), address_of(second))
    return result.value
