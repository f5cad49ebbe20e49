"""A learned player's file: whole numbers and a note in JSON. It is data, and reading it runs no code."""

import io
import json
import zipfile
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from lfsim.simcore.encoding import ENCODING
from lfsim.simcore.errors import InputError
from lfsim.simcore.files import check_format
from lfsim.simcore.native.layers import ONE, ZERO, dequantise, fill_layer, quantise
from lfsim.simcore.native.structs import aligned
from lfsim.strategies.learned.network import OPTION_STEPS, SHAPES, STEPS, Network

MAX_UNPACKED_BYTES = 5_000_000
# Real numbers by name: each layer's `NAME.weights` and `NAME.bias`.
FloatWeights = dict[str, np.ndarray]
# Training meets an option's values scaled as inputs are. Play takes the counts as they are, so the scale moves here.
OPTION_SCALE = (OPTION_STEPS / ONE).astype(np.float32)


def _array_kinds() -> dict[str, tuple[Any, tuple[int, ...]]]:
    return {
        f"{layer}.{part}": (np.int8, shape) if part == "weights" else (np.int32, shape[:-2] + shape[-1:])
        for layer, shape in SHAPES.items()
        for part in ("weights", "scale", "bias")
    }


@dataclass(frozen=True, eq=False)
class NetworkWeights:
    arrays: dict[str, np.ndarray]
    about: dict[str, Any]  # what it learned, under which rules, and for how long

    @staticmethod
    def of(reals: FloatWeights, about: dict[str, Any]) -> "NetworkWeights":
        arrays: dict[str, np.ndarray] = {}
        for layer in SHAPES:
            scale = OPTION_SCALE if layer == "policy" else 1
            parts = quantise(reals[f"{layer}.weights"] * scale, reals[f"{layer}.bias"] * scale)
            arrays |= {f"{layer}.{part}": numbers for part, numbers in parts.items()}
        return NetworkWeights(arrays, about)

    def _layer(self, layer: str) -> list[np.ndarray]:
        return [self.arrays[f"{layer}.{part}"] for part in ("weights", "scale", "bias")]

    def reals(self) -> FloatWeights:
        return {
            f"{layer}.{part}": numbers / (OPTION_SCALE if layer == "policy" else 1)
            for layer in SHAPES
            for part, numbers in zip(("weights", "bias"), dequantise(*self._layer(layer)), strict=True)
        }

    @cached_property
    def network(self) -> Network:
        network = aligned(Network)
        network.steps[:] = STEPS.tolist()
        for layer in SHAPES.keys() - {"policy"}:
            fill_layer(getattr(network, layer), *self._layer(layer))
        for policy, *numbers in zip(network.policy, *self._layer("policy"), strict=True):
            fill_layer(policy, *numbers)
        return network

    def to_bytes(self) -> bytes:
        note = json.dumps({"format": 1, "encoding": ENCODING, **self.about}, sort_keys=True).encode()
        file = io.BytesIO()
        np.savez_compressed(file, about=np.frombuffer(note, np.uint8), allow_pickle=False, **self.arrays)
        return file.getvalue()


@lru_cache(maxsize=32)
def weights_in(data: bytes, source: str = "The file of weights") -> NetworkWeights:
    try:
        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist()) > MAX_UNPACKED_BYTES:
            raise ValueError(f"it unpacks to more than {MAX_UNPACKED_BYTES // 1_000_000} MB")
        with np.load(io.BytesIO(data), allow_pickle=False) as file:
            about = json.loads(file["about"].tobytes())
            check_format(about.pop("format"), source)
            check_format(about.pop("encoding"), source)
            arrays = {name: file[name] for name in _array_kinds()}
        for name, kind in _array_kinds().items():
            is_too_large = name.endswith("weights") and np.abs(arrays[name].astype(int)).max() >= ZERO
            if (arrays[name].dtype, arrays[name].shape) != kind or is_too_large:
                raise ValueError(f"'{name}' does not fit the network")
        if missing := {"players", "games", "rules"} - about.keys():
            raise ValueError(f"its note lacks '{missing.pop()}'")
    except InputError:
        raise
    except Exception as error:  # zipfile, zlib, numpy and json each have errors of their own
        reason = str(error).strip("'\"")[:100]
        raise InputError(f"{source} is not a player that `lfsim train` wrote ({reason}). Check the path.") from None
    return NetworkWeights(arrays, about)
