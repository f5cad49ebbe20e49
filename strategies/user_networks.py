"""What a network of a user's own needs: the encoding as NumPy arrays, and a fast layer."""

import ctypes
from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from numba.core import cgutils

from lfsim.simcore.encoding.ability_features import EFFECT_COUNTS, AbilitiesSeen, OptionAbilities, describe_abilities
from lfsim.simcore.encoding.layout import INPUTS, OPTION_INPUTS, Observation, OptionSeen, parts_of
from lfsim.simcore.encoding.observation import observe
from lfsim.simcore.encoding.option_features import Options, describe
from lfsim.simcore.engine.state import Game
from lfsim.simcore.native.checked import UsersFunction
from lfsim.simcore.native.compiling import Entry, Kernel
from lfsim.simcore.native.layers import clear
from lfsim.simcore.native.lowering import BYTE_POINTER
from lfsim.simcore.native.primitives import count_bits, primitive, scratch
from lfsim.simcore.native.structs import size_of

OBSERVATION_SIZE, OPTION_SIZE = INPUTS, OPTION_INPUTS
OBSERVATION_PARTS, OPTION_PARTS = dict(parts_of(Observation)), dict(parts_of(OptionSeen))
ABILITY_SIZE = 2 * EFFECT_COUNTS
_PADDED_ABILITY_SIZE = size_of(OptionAbilities) // 2
ABILITY_PARTS = dict(parts_of(OptionAbilities))

_new_observation = scratch(Observation)
_new_options = scratch(Options)
_new_abilities = scratch(AbilitiesSeen)


class _AlwaysCompiled(Kernel):
    """A subroutine that is too slow as plain Python, so Python calls its compiled form."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function, forceinline=False, _nrt=False)
        self._entry = Entry(function, "the observation")

    def __call__(self, *args: Any, **keywords: Any) -> Any:
        return self._entry(*args)


@_AlwaysCompiled
def _observe(seen: Observation, game: Game) -> None:
    clear(seen)
    observe(seen, game)


@_AlwaysCompiled
def _describe(options: Options, game: Game) -> None:
    describe(options, game)


@_AlwaysCompiled
def _describe_abilities(seen: AbilitiesSeen, game: Game) -> None:
    describe_abilities(seen, game)


def _emit_fill(context: Any, builder: Any, signature: Any, array: Any, source: Any) -> None:
    target = context.make_array(signature.args[0])(context, builder, array)
    cgutils.raw_memcpy(builder, builder.bitcast(target.data, BYTE_POINTER), source, target.nitems, target.itemsize)


@primitive(numba.types.none, _emit_fill)
def _fill(array: np.ndarray, source: Any) -> None:
    """Fill an array with the first bytes of a record."""
    ctypes.memmove(array.ctypes.data, ctypes.addressof(source), array.nbytes)


@UsersFunction
def observation_of(game: Game) -> np.ndarray:
    seen = _new_observation()
    counts = np.empty(OBSERVATION_SIZE, np.int16)
    _observe(seen, game)
    _fill(counts, seen)
    return counts


@UsersFunction
def option_values_of(game: Game) -> np.ndarray:
    options = _new_options()
    _describe(options, game)
    counts = np.empty((options.count, OPTION_SIZE), np.int16)
    _fill(counts, options.seen)
    return counts


@UsersFunction
def option_abilities_of(game: Game) -> np.ndarray:
    seen = _new_abilities()
    _describe_abilities(seen, game)
    counts = np.empty((count_bits(game.options), _PADDED_ABILITY_SIZE), np.int16)
    _fill(counts, seen.options)
    return counts[:, :ABILITY_SIZE].copy()


@UsersFunction
def seat_abilities_of(game: Game) -> np.ndarray:
    seen = _new_abilities()
    _describe_abilities(seen, game)
    counts = np.empty((game.players, EFFECT_COUNTS), np.int16)
    _fill(counts, seen.seats)
    return counts


@numba.njit(boundscheck=False)
def dense(inputs: np.ndarray, weights: np.ndarray, bias: np.ndarray) -> np.ndarray:
    """`inputs @ weights + bias` in 32-bit floats. The order of its sums is fixed, so all processors agree."""
    if weights.shape != (len(inputs), len(bias)):
        raise ValueError("in dense(inputs, weights, bias), weights has a row for each input and a column for each bias")
    outputs = bias.astype(np.float32)
    for row in range(len(inputs)):
        value = np.float32(inputs[row])
        if value != 0:
            for column in range(len(outputs)):
                outputs[column] += value * np.float32(weights[row, column])
    return outputs
