"""Arrays that a strategy holds, and their form as assets, which is NumPy's .npy."""

import io
from typing import Any

import numpy as np

from lfsim.simcore.errors import InputError
from lfsim.strategies.assets import Asset


def numbers_of(value: Any) -> np.ndarray:
    """A copy that compiled code can read. Raises ValueError with advice."""
    array = np.array(value, order="C")
    if array.dtype.kind not in "biuf" or array.dtype.name in ("float16", "float128") or not (array.ndim and array.size):
        raise ValueError("give whole numbers, or 32-bit or 64-bit floats, and at least one")
    return array.astype(array.dtype.newbyteorder("="))


def array_asset(name: str, array: np.ndarray) -> Asset:
    file = io.BytesIO()
    np.save(file, array, allow_pickle=False)
    return Asset.of(name, file.getvalue())


def array_in(asset: Asset) -> np.ndarray:
    return np.lib.format.read_array(io.BytesIO(asset.data or b""), allow_pickle=False)


def array_like(model: np.ndarray, asset: Asset, origin: str) -> np.ndarray:
    """An asset's array, in the shape and the kind of number that a class declared."""
    try:
        array = numbers_of(array_in(asset))
    except (ValueError, EOFError, MemoryError):
        raise InputError(f"{origin} is not an array of numbers. Save one with numpy.save, as a .npy file.") from None
    if array.shape != model.shape:
        raise InputError(f"{origin} has the shape {array.shape}, but '{asset.name}' is declared as {model.shape}.")
    with np.errstate(all="ignore"):
        stored = array.astype(model.dtype)
    if np.isnan(array).any() or (model.dtype.kind != "f" and not np.array_equal(stored, array)):
        raise InputError(f"{origin} holds numbers that '{asset.name}' cannot, as it is declared with {model.dtype}.")
    return stored
