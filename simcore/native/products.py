"""A layer's weighted sums, with the best instructions that the processor has. All give the same whole numbers."""

import ctypes
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from lfsim.simcore.native.lowering import BYTE, INT, SHORT, WORD, advance, call_named, features_of
from lfsim.simcore.native.primitives import primitive
from lfsim.simcore.native.vectors import broadcast, filled, load_vector, pair_sums, reduced, store_vector, widened

# A weight has seven bits and is stored with this added, so that no vector instruction on bytes can overflow.
ZERO = 64
# Each output's weights for so many inputs lie side by side, as the vector instructions take them.
GROUP = 4
_GROUPS_AT_ONCE = 64
_BYTES, _SHORTS, _INTS = ir.VectorType(BYTE, 32), ir.VectorType(SHORT, 16), ir.VectorType(INT, 8)
# Inputs whose sizes add up to no more than this cannot overflow a lane of 16 bits.
_MOST_IN_A_LANE = (2**15 - 1) // (ZERO - 1)


def _by_vnni(builder: Any, sums: Any, weights: Any, inputs: Any) -> Any:
    return call_named(builder, f"llvm.x86.avx512.vpdpbusd.{32 * sums.type.count}", sums.type, sums, weights, inputs)


def _by_arm_dot_product(builder: Any, sums: Any, weights: Any, inputs: Any) -> Any:
    """It reads both as signed, which a weight below 128 allows."""
    return call_named(builder, "llvm.aarch64.neon.sdot.v4i32.v16i8", sums.type, sums, weights, inputs)


def _plainly(builder: Any, sums: Any, weights: Any, inputs: Any) -> Any:
    lanes = builder.mul(widened(builder, weights), widened(builder, inputs))
    for count in (2 * sums.type.count, sums.type.count):
        lanes = pair_sums(builder, lanes, lanes, count)
    return builder.add(sums, lanes)


def _group_of(builder: Any, items: Any, group: Any) -> Any:
    """A group's four bytes, as one number."""
    return builder.load(builder.gep(builder.bitcast(items, INT.as_pointer()), [group]), align=1)


def _group_in_lanes(builder: Any, items: Any, group: Any, width: int, item: Any = BYTE) -> Any:
    """A group's four bytes, again and again."""
    lanes = broadcast(builder, _group_of(builder, items, group), ir.VectorType(INT, width))
    return builder.bitcast(lanes, ir.VectorType(item, width * INT.width // item.width))


def _add_to(builder: Any, variable: Any, value: Any) -> None:
    builder.store(builder.add(builder.load(variable), value), variable)


class _WideSums:
    """Running sums of 32 bits. `multiply` adds four products to each of `width`, and so many `vectors` are held."""

    def __init__(
        self, multiply: Callable[..., Any], width: int, vectors: int, builder: Any, sums: Any, inputs: Any, size: int
    ) -> None:
        self.multiply, self.width, self.vectors = multiply, width, vectors
        self.builder, self.sums, self.inputs = builder, sums, inputs
        excess = ir.VectorType(INT, width)(None)  # what the weights' ZERO adds to every sum
        for first in range(0, size, GROUP * width):
            held = load_vector(builder, inputs, ir.VectorType(BYTE, GROUP * width), first)
            excess = multiply(builder, excess, filled(held, ZERO), held)
        self.excess = broadcast(builder, reduced(builder, "add", excess), excess.type)

    def begin(self, places: range) -> None:
        held = {at: load_vector(self.builder, self.sums, self.excess.type, at) for at in places}
        self.running = {at: cgutils.alloca_once_value(self.builder, lanes) for at, lanes in held.items()}

    def add(self, group: Any, row: Any) -> None:
        builder = self.builder
        four = _group_in_lanes(builder, self.inputs, group, self.width)
        for at, total in self.running.items():
            weights = load_vector(builder, row, four.type, GROUP * at)
            builder.store(self.multiply(builder, builder.load(total), weights, four), total)

    def end(self) -> None:
        for at, total in self.running.items():
            store_vector(self.builder, self.sums, self.builder.sub(self.builder.load(total), self.excess), at)


class _ShortSums:
    """For AVX2, where widening a product takes a second multiplication. So it waits until 16 bits could overflow.

    Each output has two lanes, one for each half of a group.
    """

    width, vectors = 8, 8
    # Both halves' sizes are summed in one number. They start so high that too much sets the top bit of a half.
    _NO_SIZES, _TOO_MUCH = INT((2**15 - 1 - _MOST_IN_A_LANE) * 0x10001), INT(0x80008000)

    def __init__(self, builder: Any, sums: Any, inputs: Any, size: int) -> None:
        self.builder, self.sums, self.inputs = builder, sums, inputs
        # For each half of a group: the sizes of its inputs, and what the weights' ZERO adds to its lanes.
        self.sizes, self.excesses = (cgutils.alloca_once(builder, BYTE, size) for _ in range(2))
        for first in range(0, size, _BYTES.count):
            held = load_vector(builder, inputs, _BYTES, first)
            sizes = call_named(builder, "llvm.abs.v32i8", _BYTES, held, cgutils.false_bit)
            store_vector(builder, advance(builder, self.sizes, first), self._products(sizes, filled(held, 1)))
            store_vector(builder, advance(builder, self.excesses, first), self._products(filled(held, ZERO), held))

    def _products(self, unsigned: Any, signed: Any) -> Any:
        return call_named(self.builder, "llvm.x86.avx2.pmadd.ub.sw", _SHORTS, unsigned, signed)

    def begin(self, places: range) -> None:
        self.running = {at: cgutils.alloca_once_value(self.builder, _SHORTS(None)) for at in places}
        self.excess = cgutils.alloca_once_value(self.builder, _SHORTS(None))
        self.size = cgutils.alloca_once_value(self.builder, self._NO_SIZES)

    def add(self, group: Any, row: Any) -> None:
        builder = self.builder
        size = _group_of(builder, self.sizes, group)
        _add_to(builder, self.size, size)
        too_much = builder.and_(builder.load(self.size), self._TOO_MUCH)
        with cgutils.if_unlikely(builder, cgutils.is_not_null(builder, too_much)):
            self.end()
            builder.store(builder.add(self._NO_SIZES, size), self.size)
        _add_to(builder, self.excess, _group_in_lanes(builder, self.excesses, group, self.width, SHORT))
        four = _group_in_lanes(builder, self.inputs, group, self.width)
        for at, total in self.running.items():
            _add_to(builder, total, self._products(load_vector(builder, row, _BYTES, GROUP * at), four))

    def end(self) -> None:
        """The lanes may have wrapped round, but without the excess they are exact."""
        builder = self.builder
        for at, total in self.running.items():
            exact = builder.sub(builder.load(total), builder.load(self.excess))
            more = call_named(builder, "llvm.x86.avx2.pmadd.wd", _INTS, exact, filled(exact, 1))
            store_vector(builder, self.sums, builder.add(load_vector(builder, self.sums, _INTS, at), more), at)
        for lanes in (*self.running.values(), self.excess):
            builder.store(_SHORTS(None), lanes)


def _running_sums(context: Any) -> Callable[..., _WideSums | _ShortSums]:
    features = features_of(context)
    if "+avx512vnni" in features:
        return partial(_WideSums, _by_vnni, 16, 16)
    if "+avx2" in features:
        return partial(_WideSums, _by_vnni, 8, 8) if "+avxvnni" in features else _ShortSums
    if "+dotprod" in features:
        return partial(_WideSums, _by_arm_dot_product, 4, 16)
    return partial(_WideSums, _plainly, 4, 8)


def _emit_add_products(context: Any, builder: Any, signature: Any, sums: Any, weights: Any, inputs: Any) -> None:
    outputs, groups = (ctypes.sizeof(signature.args[at].layout) // GROUP for at in (0, 2))
    masks = {}  # of the groups whose inputs are not all zero
    for first in range(0, groups, _GROUPS_AT_ONCE):
        count = min(_GROUPS_AT_ONCE, groups - first)
        held = load_vector(builder, inputs, ir.VectorType(INT, count), first)
        mask = builder.bitcast(builder.icmp_signed("!=", held, filled(held, 0)), ir.IntType(count))
        masks[first] = mask if count == WORD.width else builder.zext(mask, WORD)
    running = _running_sums(context)(builder, sums, inputs, GROUP * groups)
    at_once = running.width * running.vectors
    for start in range(0, outputs, at_once):
        running.begin(range(start, min(start + at_once, outputs), running.width))
        for first, mask in masks.items():
            left = cgutils.alloca_once_value(builder, mask)
            with cgutils.for_range(builder, builder.ctpop(mask)):
                bits = builder.load(left)
                builder.store(builder.and_(bits, builder.sub(bits, WORD(1))), left)
                group = builder.add(builder.cttz(bits, cgutils.true_bit), WORD(first))
                running.add(group, advance(builder, weights, builder.mul(group, WORD(GROUP * outputs))))
        running.end()


@primitive(types.none, _emit_add_products)
def add_products(sums: Any, weights: Any, inputs: Any) -> None:
    """Add each output's weighted inputs to its sum. Four inputs of zero cost nothing."""
    by_output = np.frombuffer(weights, np.uint8).reshape(-1, len(sums), GROUP).astype(np.int32) - ZERO
    by_group = np.frombuffer(inputs, np.int8).reshape(-1, GROUP)
    np.frombuffer(sums, np.int32)[:] += np.einsum("gof,gf->o", by_output, by_group)
