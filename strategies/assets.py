"""Named bytes that are part of a player, such as a network's weights. Their hash says which they are."""

import hashlib
import io
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from lfsim.simcore.errors import InputError
from lfsim.simcore.files import read_bytes, write_atomically

ASSETS = "assets"
MAX_ASSET_BYTES = 200_000_000
# The name of a learned player's network, and how those of a panel's members begin.
WEIGHTS, MEMBER = "weights", "member-"


def hash_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


@dataclass(frozen=True, order=True)
class Asset:
    name: str
    digest: str
    # None for what ships with lfsim, which a run names and does not copy.
    data: bytes | None = field(default=None, compare=False, repr=False)

    @staticmethod
    def of(name: str, data: bytes) -> "Asset":
        return Asset(name, hash_of(data), data)

    @property
    def file(self) -> Path:
        """Where it lies in a run folder."""
        return Path(ASSETS, self.digest[:32])

    def to_json(self) -> dict[str, Any]:
        return {"name": self.name, "sha256": self.digest, "shipped": self.data is None}

    @staticmethod
    def from_json(entry: Mapping[str, Any], folder: Path) -> "Asset":
        if not re.fullmatch("[0-9a-f]{8,64}", entry["sha256"]):
            raise ValueError("an asset's hash is not one")
        named = Asset(str(entry["name"]), entry["sha256"])
        if entry["shipped"]:
            return named
        path = folder / named.file
        if not path.is_file() or (found := Asset.of(named.name, read_bytes(path, MAX_ASSET_BYTES))) != named:
            raise InputError(f"{path}, a strategy's '{named.name}', is missing or altered. Restore it from a copy.")
        return found


def as_members(assets: Iterable[Asset]) -> tuple[Asset, ...]:
    return tuple(replace(asset, name=f"{MEMBER}{number:02}") for number, asset in enumerate(assets, start=1))


def asset_files(assets: Iterable[Asset], folder: Path) -> dict[Path, bytes]:
    return {folder / asset.file: asset.data for asset in assets if asset.data is not None}


def save_assets(assets: Iterable[Asset], folder: Path) -> None:
    """Write those that a run folder does not hold yet."""
    for path, data in asset_files(assets, folder).items():
        if not path.is_file():
            write_atomically(path, data)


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
