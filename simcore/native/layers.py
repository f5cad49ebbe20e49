"""A network's layers in whole numbers, which every processor works out alike.

As in primitives.py, the Python says what each operation means. An input of ONE stands for 1.0. A weight has seven
bits and is stored with ZERO added, so that no vector instruction on bytes can overflow.
"""

import ctypes
from functools import cache
from typing import Annotated, Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from lfsim.simcore.native.lowering import BYTE, INT, SHORT, WORD, advance, call_named, features_of
from lfsim.simcore.native.primitives import primitive
from lfsim.simcore.native.structs import I32, U8, Record, record
from lfsim.simcore.native.vectors import broadcast, clamped, load_vector, pair_sums, reduced, store_vector, widened

ONE = 32
ZERO = 64
TOP = 127
# An input and its change from the one before must both fit a byte.
LEAST_INPUT, MOST_INPUT = -16, 111
SCALE_BITS = 14
# What 1.0 is in a layer's finished sums, and in the result of `weigh`.
SUM_ONE = ONE << SCALE_BITS
_WEIGH_SHIFT = 9
WEIGHED_ONE = SUM_ONE >> _WEIGH_SHIFT

_GROUP = 4
_GROUPS_AT_ONCE = 64


@cache
def layer_of(inputs: int, outputs: int) -> Any:
    """The record of a layer. Inputs come in sixty-fours, and outputs in sixteens."""
    row = Annotated[list[I32], outputs]
    fields = {"scale": row, "bias": row, "weights": Annotated[list[U8], inputs * outputs]}
    return record(type(f"Layer{inputs}x{outputs}", (Record,), {"__annotations__": fields, "__module__": __name__}))


def quantise(weights: np.ndarray, bias: np.ndarray) -> dict[str, np.ndarray]:
    """Real weights, by input and output, as the whole numbers of a layer."""
    scale = np.ceil(np.abs(weights).max(axis=-2) * (1 << SCALE_BITS) / (ZERO - 1)).clip(1)
    return {
        "weights": np.rint(weights * ((1 << SCALE_BITS) / scale)[..., None, :]).astype(np.int8),
        "scale": scale.astype(np.int32),
        "bias": np.rint(bias * SUM_ONE).astype(np.int32),
    }


def dequantise(weights: np.ndarray, scale: np.ndarray, bias: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    steps = scale[..., None, :] / (1 << SCALE_BITS)
    return (weights * steps).astype(np.float32), (bias / SUM_ONE).astype(np.float32)


def fill_layer(layer: Any, weights: np.ndarray, scale: np.ndarray, bias: np.ndarray) -> None:
    """Each output's weights for four inputs lie side by side, as the vector instructions take them."""
    _as_array(layer.scale, np.int32)[:] = scale
    _as_array(layer.bias, np.int32)[:] = bias
    _as_array(layer.weights, np.int8)[:] = (weights + ZERO).reshape(-1, _GROUP, len(bias)).transpose(0, 2, 1).ravel()


def _as_array(struct: Any, kind: Any) -> np.ndarray:
    return np.frombuffer(struct, kind)


def _load(builder: Any, pointer: Any, item: Any, count: int, first: int = 0) -> Any:
    return load_vector(builder, pointer, ir.VectorType(item, count), first)


def _all(lanes: Any, value: int) -> Any:
    return lanes.type([value] * lanes.type.count)


def _bytes_between(builder: Any, lanes: Any, least: int, most: int) -> Any:
    lanes = clamped(builder, lanes, _all(lanes, least), _all(lanes, most))
    return builder.trunc(lanes, ir.VectorType(BYTE, lanes.type.count))


def _by_vnni(builder: Any, sums: Any, weights: Any, inputs: Any) -> Any:
    return call_named(builder, f"llvm.x86.avx512.vpdpbusd.{32 * sums.type.count}", sums.type, sums, weights, inputs)


def _by_avx2(builder: Any, sums: Any, weights: Any, inputs: Any) -> Any:
    pairs = call_named(builder, "llvm.x86.avx2.pmadd.ub.sw", ir.VectorType(SHORT, 16), weights, inputs)
    return builder.add(sums, call_named(builder, "llvm.x86.avx2.pmadd.wd", sums.type, pairs, _all(pairs, 1)))


def _by_arm_dot_product(builder: Any, sums: Any, weights: Any, inputs: Any) -> Any:
    """It reads both as signed, which a weight below 128 allows."""
    return call_named(builder, "llvm.aarch64.neon.sdot.v4i32.v16i8", sums.type, sums, weights, inputs)


def _plainly(builder: Any, sums: Any, weights: Any, inputs: Any) -> Any:
    lanes = builder.mul(widened(builder, weights), widened(builder, inputs))
    for count in (2 * sums.type.count, sums.type.count):
        lanes = pair_sums(builder, lanes, lanes, count)
    return builder.add(sums, lanes)


def _instructions(context: Any) -> tuple[Any, int, int]:
    """How this processor best adds four products to each sum, the sums in a vector, and the vectors it can hold."""
    features = features_of(context)
    if "+avx512vnni" in features:
        return _by_vnni, 16, 16
    if "+avx2" in features:
        return _by_vnni if "+avxvnni" in features else _by_avx2, 8, 8
    if "+dotprod" in features:
        return _by_arm_dot_product, 4, 16
    return _plainly, 4, 8


def _emit_add_products(context: Any, builder: Any, signature: Any, sums: Any, weights: Any, inputs: Any) -> None:
    outputs, groups = (ctypes.sizeof(signature.args[at].layout) // _GROUP for at in (0, 2))
    multiply, width, vectors = _instructions(context)
    vector = ir.VectorType(INT, width)
    fours = builder.bitcast(inputs, INT.as_pointer())
    masks = {}  # of the groups whose inputs are not all zero
    excess = vector(None)  # what the weights' ZERO adds to every sum
    for first in range(0, groups, _GROUPS_AT_ONCE):
        count = min(_GROUPS_AT_ONCE, groups - first)
        held = _load(builder, inputs, INT, count, first)
        mask = builder.bitcast(builder.icmp_signed("!=", held, _all(held, 0)), ir.IntType(count))
        masks[first] = mask if count == WORD.width else builder.zext(mask, WORD)
    for first in range(0, _GROUP * groups, _GROUP * width):
        held = _load(builder, inputs, BYTE, _GROUP * width, first)
        excess = multiply(builder, excess, _all(held, ZERO), held)
    excess = broadcast(builder, reduced(builder, "add", excess), vector)
    for start in range(0, outputs, width * vectors):
        places = range(start, min(start + width * vectors, outputs), width)
        running = {at: cgutils.alloca_once_value(builder, _load(builder, sums, INT, width, at)) for at in places}
        for first, mask in masks.items():
            left = cgutils.alloca_once_value(builder, mask)
            with cgutils.for_range(builder, builder.ctpop(mask)):
                bits = builder.load(left)
                builder.store(builder.and_(bits, builder.sub(bits, WORD(1))), left)
                group = builder.add(builder.cttz(bits, cgutils.true_bit), WORD(first))
                four = broadcast(builder, builder.load(builder.gep(fours, [group]), align=1), vector)
                four = builder.bitcast(four, ir.VectorType(BYTE, _GROUP * width))
                row = advance(builder, weights, builder.mul(group, WORD(_GROUP * outputs)))
                for at, total in running.items():
                    block = _load(builder, row, BYTE, _GROUP * width, _GROUP * at)
                    builder.store(multiply(builder, builder.load(total), block, four), total)
        for at, total in running.items():
            store_vector(builder, sums, builder.sub(builder.load(total), excess), at)


@primitive(types.none, _emit_add_products)
def add_products(sums: list[int], weights: list[int], inputs: list[int]) -> None:
    """Add each output's weighted inputs to its sum. Four inputs of zero cost nothing."""
    by_output = _as_array(weights, np.uint8).reshape(-1, len(sums), _GROUP).astype(np.int32) - ZERO
    _as_array(sums, np.int32)[:] += np.einsum("gof,gf->o", by_output, _as_array(inputs, np.int8).reshape(-1, _GROUP))


def _emit_clear(context: Any, builder: Any, signature: Any, struct: Any) -> None:
    cgutils.memset(builder, struct, WORD(ctypes.sizeof(signature.args[0].layout)), 0)


@primitive(types.none, _emit_clear)
def clear(struct: Any) -> None:
    _as_array(struct, np.uint8)[:] = 0


def _finished(builder: Any, count: int, first: int, *rows: Any) -> Any:
    sums, scale, bias = (_load(builder, row, INT, count, first) for row in rows)
    return builder.add(builder.mul(sums, scale), bias)


def _emit_finish(context: Any, builder: Any, signature: Any, sums: Any, *rows: Any) -> None:
    store_vector(builder, sums, _finished(builder, signature.args[0].layout._length_, 0, sums, *rows))


@primitive(types.none, _emit_finish)
def finish(sums: list[int], scale: list[int], bias: list[int]) -> None:
    """Turn a last layer's sums into its outputs, in which SUM_ONE stands for 1.0."""
    _as_array(sums, np.int32)[:] = _as_array(sums, np.int32) * _as_array(scale, np.int32) + _as_array(bias, np.int32)


def _emit_activate(context: Any, builder: Any, signature: Any, outputs: Any, *rows: Any) -> None:
    size = signature.args[0].layout._length_
    for first in range(0, size, 64):
        lanes = _finished(builder, min(64, size - first), first, *rows)
        lanes = builder.ashr(builder.add(lanes, _all(lanes, 1 << SCALE_BITS - 1)), _all(lanes, SCALE_BITS))
        store_vector(builder, outputs, _bytes_between(builder, lanes, 0, TOP), first)


@primitive(types.none, _emit_activate)
def activate(outputs: list[int], sums: list[int], scale: list[int], bias: list[int]) -> None:
    """Turn a hidden layer's sums into the next one's inputs, each kept from 0 to TOP."""
    finished = _as_array(sums, np.int32) * _as_array(scale, np.int32) + _as_array(bias, np.int32)
    _as_array(outputs, np.int8)[:] = (finished + (1 << SCALE_BITS - 1) >> SCALE_BITS).clip(0, TOP)


def _emit_update_inputs(context: Any, builder: Any, signature: Any, inputs: Any, change: Any, *rows: Any) -> None:
    size = signature.args[0].layout._length_
    for first in range(0, size, 64):
        counts, steps = (_load(builder, row, SHORT, min(64, size - first), first) for row in rows)
        counts = builder.sext(_bytes_between(builder, counts, -TOP, TOP), counts.type)
        now = _bytes_between(builder, builder.mul(counts, steps), LEAST_INPUT, MOST_INPUT)
        store_vector(builder, change, builder.sub(now, _load(builder, inputs, BYTE, now.type.count, first)), first)
        store_vector(builder, inputs, now, first)


@primitive(types.none, _emit_update_inputs)
def update_inputs(inputs: list[int], change: list[int], counts: Any, steps: list[int]) -> None:
    """Set each input to a 16-bit count times its step, and note by how much that changed it."""
    now = (_as_array(counts, np.int16).clip(-TOP, TOP) * _as_array(steps, np.int16)).clip(LEAST_INPUT, MOST_INPUT)
    _as_array(change, np.int8)[:] = now - _as_array(inputs, np.int8)
    _as_array(inputs, np.int8)[:] = now


def _emit_weigh(context: Any, builder: Any, signature: Any, outputs: Any, counts: Any) -> Any:
    size = signature.args[0].layout._length_
    weights = _load(builder, outputs, INT, size)
    weights = builder.ashr(weights, _all(weights, _WEIGH_SHIFT))
    products = builder.mul(weights, widened(builder, _load(builder, counts, SHORT, size)))
    return reduced(builder, "add", products)


@primitive(types.int64, _emit_weigh)
def weigh(outputs: list[int], counts: Any) -> int:
    """The sum of some 16-bit counts, each weighted by one of a last layer's outputs."""
    return int((_as_array(outputs, np.int32) >> _WEIGH_SHIFT) @ _as_array(counts, np.int16))
