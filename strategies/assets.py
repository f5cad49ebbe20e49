"""Named bytes that are part of a player, such as a network's weights. Their hash says which they are."""

import hashlib
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from lfsim.simcore.errors import InputError
from lfsim.simcore.files import read_bytes, write_atomically

ASSETS = "assets"
MAX_ASSET_BYTES = 200_000_000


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


def asset_files(assets: Iterable[Asset], folder: Path) -> dict[Path, bytes]:
    return {folder / asset.file: asset.data for asset in assets if asset.data is not None}


def save_assets(assets: Iterable[Asset], folder: Path) -> None:
    """Write those that a run folder does not hold yet."""
    for path, data in asset_files(assets, folder).items():
        if not path.is_file():
            path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(path, data)
