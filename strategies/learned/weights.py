"""A learned player's file: whole numbers and a note in JSON. It is data, and reading it runs no code."""

import io
import json
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from lfsim.simcore.encoding import ENCODINGS
from lfsim.simcore.encoding.layout import INPUTS, OPTION_INPUTS
from lfsim.simcore.errors import InputError
from lfsim.simcore.files import check_format
from lfsim.simcore.limits import MAX_GAMES, MAX_PLAYERS, MIN_PLAYERS
from lfsim.simcore.messages import Call, Value, listed
from lfsim.simcore.native.layers import ONE, dequantise, fill_layer, quantise
from lfsim.simcore.native.products import ZERO
from lfsim.simcore.native.structs import aligned
from lfsim.simcore.rulebook.rules import standard_rules
from lfsim.simcore.terms import ROUTE_NAMES
from lfsim.strategies.learned.network import (
    BLOCK_SHAPES,
    CONSEQUENCE_STEPS,
    FORECAST_STEPS,
    HIDDEN,
    MOST_BLOCKS,
    OPTION_STEPS,
    OUTCOME_OUTPUTS,
    STEPS,
    Network,
    Shapes,
    shapes_for,
)

MAX_UNPACKED_BYTES = 5_000_000
# Real numbers by name: each layer's `NAME.weights` and `NAME.bias`.
FloatWeights = dict[str, np.ndarray]
# Training meets an option's features scaled as inputs are. Play takes the counts as they are, so the scale moves here.
OPTION_SCALE = (np.concatenate([OPTION_STEPS, CONSEQUENCE_STEPS]) / ONE).astype(np.float32)


def _scale_of(layer: str, numbers: np.ndarray) -> Any:
    return OPTION_SCALE[: numbers.shape[-1]] if layer == "policy" else 1


def _fill_blocks(blocks: Any, weights: np.ndarray, scale: np.ndarray, bias: np.ndarray) -> None:
    """`blocks` is by block of outputs, and then by block of inputs."""
    outputs = len(blocks[0][0].bias)
    inputs = len(blocks[0][0].weights) // outputs
    for block, columns in enumerate(np.hsplit(weights, len(bias) // outputs)):
        own = slice(block * outputs, (block + 1) * outputs)
        for below, numbers in enumerate(columns.reshape(-1, inputs, outputs)):
            fill_layer(blocks[block][below], numbers, scale[own], bias[own])


@dataclass(frozen=True, eq=False)
class NetworkWeights:
    layers: dict[str, dict[str, np.ndarray]]  # each one's `weights`, `scale` and `bias`
    about: dict[str, Any]  # what it learned, under which rules, and for how long

    @staticmethod
    def quantised(floats: FloatWeights, about: dict[str, Any]) -> "NetworkWeights":
        layers = {}
        for layer in BLOCK_SHAPES:
            weights, bias = floats[f"{layer}.weights"], floats[f"{layer}.bias"]
            layers[layer] = quantise(weights * _scale_of(layer, bias), bias * _scale_of(layer, bias))
        return NetworkWeights(layers, about)

    @property
    def encoding(self) -> int:
        return 1 if len(self.layers["first"]["weights"]) == INPUTS else 2

    def floats(self) -> FloatWeights:
        return {
            f"{layer}.{part}": numbers / _scale_of(layer, numbers)
            for layer, parts in self.layers.items()
            for part, numbers in zip(("weights", "bias"), dequantise(**parts), strict=True)
        }

    def grown(self, shapes: Shapes) -> "NetworkWeights":
        """With more inputs or units, none of which counts for anything until it has been trained."""
        floats = self.floats()
        for layer, shape in shapes.items():
            for name, size in ((f"{layer}.weights", shape), (f"{layer}.bias", shape[:-2] + shape[-1:])):
                floats[name] = np.pad(floats[name], [(0, more) for more in np.subtract(size, floats[name].shape)])
        return NetworkWeights.quantised(floats, self.about)

    def _outputs(self, layer: str, outputs: slice = slice(None)) -> list[np.ndarray]:
        """The weights, scale and bias of some of a layer's outputs. The policy layers are laid side by side."""
        weights, scale, bias = (self.layers[layer][part][..., outputs] for part in ("weights", "scale", "bias"))
        return [np.hstack(list(weights)) if layer == "policy" else weights, scale.ravel(), bias.ravel()]

    @cached_property
    def network(self) -> Network:
        network = aligned(Network)
        network.steps[:] = STEPS.tolist()
        network.blocks[:] = [len(self.layers[layer]["bias"]) // BLOCK_SHAPES[layer][1] for layer in HIDDEN]
        first, *rows = self._outputs("first")
        _fill_blocks(network.first, first[:INPUTS], *rows)
        _fill_blocks(network.second, *self._outputs("second"))
        _fill_blocks(network.third, *self._outputs("third"))
        _fill_blocks(network.policy, *self._outputs("policy", slice(OPTION_INPUTS)))
        _fill_blocks(network.value, *self._outputs("value", slice(OUTCOME_OUTPUTS)))
        if self.encoding > 1:
            network.has_forecast = True
            network.forecast_steps[:] = FORECAST_STEPS.tolist()
            _fill_blocks(network.from_forecast, first[INPUTS:], *rows)
            _fill_blocks(network.for_consequences, *self._outputs("policy", slice(OPTION_INPUTS, None)))
        return network

    def to_bytes(self) -> bytes:
        shapes = {layer: parts["weights"].shape for layer, parts in self.layers.items()}
        about = {"format": 1, "encoding": self.encoding, "shapes": shapes, **self.about}
        note = json.dumps(about, sort_keys=True).encode()
        arrays: Any = {f"{layer}.{part}": parts[part] for layer, parts in self.layers.items() for part in parts}
        np.savez_compressed(file := io.BytesIO(), about=np.frombuffer(note, np.uint8), **arrays)
        return file.getvalue()


def _checked_shapes(declared: dict[str, Any], encoding: int) -> dict[str, tuple[int, ...]]:
    widths = [declared[layer][-1] for layer in HIDDEN]
    for layer, width in zip(HIDDEN, widths, strict=True):
        units = BLOCK_SHAPES[layer][1]
        if width not in range(units, MOST_BLOCKS * units + 1, units):
            raise ValueError(f"its {layer} layer must have a multiple of {units} units, up to {MOST_BLOCKS * units}")
    first, second, third = widths
    shapes = shapes_for(first, second, third, encoding)
    if {layer: tuple(shape) for layer, shape in declared.items()} != shapes:
        raise ValueError("the shapes of its layers do not fit together")
    return shapes


def _checked_layer(file: Any, layer: str, shape: tuple[int, ...]) -> dict[str, np.ndarray]:
    parts = {part: file[f"{layer}.{part}"] for part in ("weights", "scale", "bias")}
    row = (np.int32, shape[:-2] + shape[-1:])
    kinds = [(array.dtype, array.shape) for array in parts.values()]
    if kinds != [(np.int8, shape), row, row] or np.abs(parts["weights"].astype(int)).max() >= ZERO:
        raise ValueError(f"its {layer} layer does not fit the network")
    return parts


def _is_list(value: Any, is_item: Callable[[Any], bool]) -> bool:
    return isinstance(value, list) and bool(value) and all(map(is_item, value))


def _are_sizes(value: Any) -> bool:
    return _is_list(value, lambda size: type(size) is int and MIN_PLAYERS <= size <= MAX_PLAYERS)


def _check_note(about: dict[str, Any]) -> None:
    """Reports and further training rely on it, and it is easy to edit."""

    def require(key: str, is_right: bool, what: str) -> None:
        if not is_right:
            raise ValueError(f"'{key}' in its note must be {what}")

    games, rules = about.get("games"), about.get("rules", [])
    require("games", type(games) is int and 0 <= games <= MAX_GAMES, "a whole number of games")
    require("players", _are_sizes(about.get("players")), "a list of table sizes from 2 to 4")
    require("rules", _is_list(rules, lambda settings: isinstance(settings, dict)), "a list of rule changes")
    sizes = about.get("players_by_rules", [about["players"]] * len(rules))
    require(
        "players_by_rules",
        _is_list(sizes, _are_sizes) and len(sizes) == len(rules),
        "a list of table sizes for each of its rules",
    )
    require("route", about.get("route") in (None, *ROUTE_NAMES), listed(ROUTE_NAMES, "or"))
    for flag in ("varied", "abilities"):
        require(flag, isinstance(about.get(flag, False), bool), "true or false")
    for settings in rules:
        try:
            standard_rules().changed(settings)
        except InputError as error:
            raise ValueError(f"'rules' in its note cannot be read: {error}".rstrip(".")) from None


@lru_cache(maxsize=32)
def weights_in(data: bytes, source: str = "The file of weights") -> NetworkWeights:
    try:
        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist()) > MAX_UNPACKED_BYTES:
            raise ValueError(f"it unpacks to more than {MAX_UNPACKED_BYTES // 1_000_000} MB")
        with np.load(io.BytesIO(data), allow_pickle=False) as file:
            about = json.loads(file["about"].tobytes())
            check_format(about.pop("format"), source)
            if (encoding := about.pop("encoding", 1)) not in ENCODINGS:
                known = f", and this lfsim knows {listed(ENCODINGS)}. Upgrade lfsim."
                raise InputError(f"{source} needs encoding ", Value(encoding), known)
            shapes = _checked_shapes(about.pop("shapes", BLOCK_SHAPES), encoding)  # expert-1's, if it declares none
            layers = {layer: _checked_layer(file, layer, shape) for layer, shape in shapes.items()}
        _check_note(about)
    except InputError:
        raise
    except Exception as error:  # zipfile, zlib, numpy and json each have errors of their own
        reason = str(error).strip('"')[:200]
        raise InputError(
            f"{source} is not a player that ",
            Call("train"),
            f" wrote ({reason}). Check the path, or restore the file from a copy.",
        ) from None
    return NetworkWeights(layers, about)
