"""A network's layers in whole numbers, which every processor works out alike.

As in primitives.py, the Python says what each operation means. An input of ONE stands for 1.0.
"""

import ctypes
from functools import cache
from typing import Annotated, Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from lfsim.simcore.native.lowering import BYTE, INT, SHORT, WORD
from lfsim.simcore.native.primitives import primitive
from lfsim.simcore.native.products import GROUP, ZERO
from lfsim.simcore.native.structs import I32, U8, Record, record
from lfsim.simcore.native.vectors import clamped, filled, load_vector, reduced, store_vector, widened

ONE = 32
TOP = 127
# An input and its change from the one before must both fit a byte.
LEAST_INPUT, MOST_INPUT = -16, 111
SCALE_BITS = 14
# What 1.0 is in a layer's finished sums, and in the result of `weigh`.
SUM_ONE = ONE << SCALE_BITS
_WEIGH_SHIFT = 9
WEIGHED_ONE = SUM_ONE >> _WEIGH_SHIFT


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
    _as_array(layer.scale, np.int32)[:] = scale
    _as_array(layer.bias, np.int32)[:] = bias
    _as_array(layer.weights, np.int8)[:] = (weights + ZERO).reshape(-1, GROUP, len(bias)).transpose(0, 2, 1).ravel()


def _as_array(struct: Any, kind: Any) -> np.ndarray:
    return np.frombuffer(struct, kind)


def _load(builder: Any, pointer: Any, item: Any, count: int, first: int = 0) -> Any:
    return load_vector(builder, pointer, ir.VectorType(item, count), first)


def _bytes_between(builder: Any, lanes: Any, least: int, most: int) -> Any:
    lanes = clamped(builder, lanes, filled(lanes, least), filled(lanes, most))
    return builder.trunc(lanes, ir.VectorType(BYTE, lanes.type.count))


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
        lanes = builder.ashr(builder.add(lanes, filled(lanes, 1 << SCALE_BITS - 1)), filled(lanes, SCALE_BITS))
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
    weights = builder.ashr(weights, filled(weights, _WEIGH_SHIFT))
    products = builder.mul(weights, widened(builder, _load(builder, counts, SHORT, size)))
    return reduced(builder, "add", products)


@primitive(types.int64, _emit_weigh)
def weigh(outputs: list[int], counts: Any) -> int:
    """The sum of some 16-bit counts, each weighted by one of a last layer's outputs."""
    return int((_as_array(outputs, np.int32) >> _WEIGH_SHIFT) @ _as_array(counts, np.int16))
