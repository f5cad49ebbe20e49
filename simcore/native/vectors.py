"""Primitives on whole rows at once. As in primitives.py, the Python says what each means."""

import ctypes
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from lfsim.simcore.native.lowering import BYTE, INT, SHORT, WORD, advance, call_named, item_address, with_alias_tag
from lfsim.simcore.native.primitives import primitive

LOWEST = -(2**31)
# No vector here is wider than 256 bits: on some processors a wider one slows the whole core by a quarter.
_LANES = ir.VectorType(SHORT, 8)
_SLOTS = ir.VectorType(BYTE, 32)
# The items of the arrays that vectors are read from. Bytes may be signed or not, so they stay unmarked.
_ITEMS = {16: ctypes.c_int16, 32: ctypes.c_int32}


def load_vector(builder: Any, pointer: Any, kind: Any, first: int = 0) -> Any:
    place = advance(builder, pointer, first * kind.element.width // 8)
    return builder.load(builder.bitcast(place, kind.as_pointer()), align=1)


def store_vector(builder: Any, pointer: Any, lanes: Any, first: int = 0) -> Any:
    place = advance(builder, pointer, first * lanes.type.element.width // 8)
    return builder.store(lanes, builder.bitcast(place, lanes.type.as_pointer()), align=1)


def _read(builder: Any, pointer: Any, kind: Any, first: int = 0) -> Any:
    loaded = load_vector(builder, pointer, kind, first)
    return with_alias_tag(loaded, _ITEMS[kind.element.width]) if kind.element.width in _ITEMS else loaded


def _write(builder: Any, pointer: Any, lanes: Any) -> None:
    with_alias_tag(store_vector(builder, pointer, lanes), _ITEMS[lanes.type.element.width])


def broadcast(builder: Any, value: Any, kind: Any) -> Any:
    """A vector with `value`, cut to a lane's width, in each lane."""
    single = builder.insert_element(kind(None), builder.trunc(value, kind.element), INT(0))
    return builder.shuffle_vector(single, single, ir.VectorType(INT, kind.count)(None))


def filled(lanes: Any, value: int) -> Any:
    """A vector like `lanes`, with a constant in each lane."""
    return lanes.type([value] * lanes.type.count)


def widened(builder: Any, lanes: Any) -> Any:
    return builder.sext(lanes, ir.VectorType(INT, lanes.type.count))


def reduced(builder: Any, operation: str, lanes: Any) -> Any:
    return builder.sext(call_named(builder, f"llvm.vector.reduce.{operation}.v{lanes.type.count}i32", INT, lanes), WORD)


def pair_sums(builder: Any, first: Any, second: Any, count: int) -> Any:
    """The sums of the first `count` pairs of neighbouring lanes, in two vectors laid end to end."""
    picks = (ir.VectorType(INT, count)(list(range(odd, 2 * count, 2))) for odd in (0, 1))
    return builder.add(*(builder.shuffle_vector(first, second, pick) for pick in picks))


def _lanewise_max(builder: Any, first: Any, second: Any) -> Any:
    return builder.select(builder.icmp_signed(">", first, second), first, second)


def clamped(builder: Any, lanes: Any, least: Any, most: Any) -> Any:
    lanes = _lanewise_max(builder, lanes, least)
    return builder.select(builder.icmp_signed("<", lanes, most), lanes, most)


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


def _slotwise(comparison: str) -> Callable[..., Any]:
    def emit(context: Any, builder: Any, signature: Any, slots: Any, value: Any) -> Any:
        hits = builder.icmp_signed(comparison, _read(builder, slots, _SLOTS), broadcast(builder, value, _SLOTS))
        return builder.zext(builder.bitcast(hits, INT), WORD)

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
    lanes = ir.VectorType(INT, 8)
    bits = WORD(0)
    for first in range(0, 32, 8):
        hits = builder.icmp_signed(">", _read(builder, values, lanes, first), lanes(None))
        bits = builder.or_(bits, builder.shl(builder.zext(builder.bitcast(hits, BYTE), WORD), WORD(first)))
    return bits


@primitive(types.int64, _emit_above_zero)
def slots_above_zero(values: list[int]) -> int:
    """As bits, which of 32 values are positive."""
    return sum((value > 0) << slot for slot, value in enumerate(values))


def _emit_clamped_sum(context: Any, builder: Any, signature: Any, result: Any, *rows: Any) -> None:
    first, second, top = (_read(builder, row, _LANES) for row in rows)
    _write(builder, result, clamped(builder, builder.add(first, second), _LANES(None), top))


@primitive(types.none, _emit_clamped_sum)
def clamped_sum(result: list[int], first: list[int], second: list[int], top: list[int]) -> None:
    """Set `result` to the sum of two rows of totals, each kept from 0 to its `top`."""
    result[:] = [min(max(left + right, 0), most) for left, right, most in zip(first, second, top, strict=True)]


def _emit_running_max(context: Any, builder: Any, signature: Any, row: Any, offers: Any, *numbers: Any) -> None:
    lanes = ir.VectorType(SHORT, 16)
    floor, slope = (broadcast(builder, number, lanes) for number in numbers)
    ramp = builder.mul(lanes(list(range(16))), slope)
    best = builder.sub(_read(builder, offers, lanes), ramp)
    for shift in (1, 2, 4, 8):
        below = ir.VectorType(INT, 16)([max(lane - shift, 0) for lane in range(16)])
        best = _lanewise_max(builder, best, builder.shuffle_vector(best, best, below))
    _write(builder, row, _lanewise_max(builder, builder.add(best, ramp), floor))


@primitive(types.none, _emit_running_max)
def running_max(row: list[int], offers: list[int], floor: int, slope: int) -> None:
    """Fill sixteen places, each with the best offer at or below it, plus `slope` for each place between."""
    row[:] = [max(floor, *(offers[at] + slope * (place - at) for at in range(place + 1))) for place in range(16)]


def _emit_dot(context: Any, builder: Any, signature: Any, *rows: Any) -> Any:
    wide = [widened(builder, _read(builder, row, _LANES)) for row in rows]
    return reduced(builder, "add", builder.mul(*wide))


@primitive(types.int64, _emit_dot)
def dot(totals: list[int], weights: list[int]) -> int:
    """The weighted sum of a row of eight totals."""
    return sum(total * weight for total, weight in zip(totals, weights, strict=True))


def _emit_four_dots(context: Any, builder: Any, signature: Any, values: Any, first: Any, *args: Any) -> None:
    weights, *rows = (widened(builder, _read(builder, row, _LANES)) for row in args)
    a, b, c, d = (pair_sums(builder, product, product, 4) for product in (builder.mul(row, weights) for row in rows))
    sums = pair_sums(builder, pair_sums(builder, a, b, 4), pair_sums(builder, c, d, 4), 4)
    _write(builder, item_address(context, builder, signature.args[0], values, first, 4), sums)


@primitive(types.none, _emit_four_dots)
def four_dots(values: list[int], first: int, weights: list[int], *rows: list[int]) -> None:
    """From `first` on, set four values to the weighted sums of four rows."""
    values[first : first + 4] = [dot(row, weights) for row in rows]


def _emit_highest(context: Any, builder: Any, signature: Any, values: Any, slots: Any) -> Any:
    lanes = ir.VectorType(INT, 8)

    def eight_from(first: int) -> Any:
        bits = builder.and_(broadcast(builder, slots, lanes), lanes([1 << first + lane for lane in range(8)]))
        held = _read(builder, values, lanes, first)
        return builder.select(builder.icmp_signed("==", bits, lanes(None)), lanes([LOWEST] * 8), held)

    best = cgutils.alloca_once_value(builder, _lanewise_max(builder, eight_from(0), eight_from(8)))
    with cgutils.if_unlikely(builder, builder.icmp_unsigned(">", slots, WORD(0xFFFF))):
        rest = _lanewise_max(builder, eight_from(16), eight_from(24))
        builder.store(_lanewise_max(builder, builder.load(best), rest), best)
    return reduced(builder, "smax", builder.load(best))


@primitive(types.int64, _emit_highest)
def highest(values: list[int], slots: int) -> int:
    """The highest of 32 values among the slots given as bits; LOWEST if there are none."""
    return max((value for slot, value in enumerate(values) if slots >> slot & 1), default=LOWEST)
