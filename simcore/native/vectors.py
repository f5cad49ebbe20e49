"""Primitives on whole rows at once. As in primitives.py, the Python says what each means."""

import ctypes
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from lfsim.simcore.native.lowering import WORD, advance, item_address, spread, touching
from lfsim.simcore.native.primitives import primitive

LOWEST = -(2**31)
_HALF_WORD = ir.IntType(32)
# No vector here is wider than 256 bits: on some processors a wider one slows the whole core by a quarter.
_LANES = ir.VectorType(ir.IntType(16), 8)
_SLOTS = ir.VectorType(ir.IntType(8), 32)
# The items of the arrays that vectors are read from. Bytes may be signed or not, so they stay unmarked.
_ITEMS = {16: ctypes.c_int16, 32: ctypes.c_int32}


def _read(builder: Any, pointer: Any, kind: Any) -> Any:
    loaded = builder.load(builder.bitcast(pointer, kind.as_pointer()), align=1)
    return touching(loaded, _ITEMS[kind.element.width]) if kind.element.width in _ITEMS else loaded


def _write(builder: Any, pointer: Any, value: Any) -> None:
    stored = builder.store(value, builder.bitcast(pointer, value.type.as_pointer()), align=1)
    touching(stored, _ITEMS[value.type.element.width])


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
    return spread(builder, builder.trunc(value, lanes.element), lanes.count)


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
