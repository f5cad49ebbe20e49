"""The weights that ship with lfsim. A released file never changes: later weights get a new name beside it."""

import json
from functools import cache
from pathlib import Path
from typing import Any

from lfsim.simcore.errors import InputError
from lfsim.strategies.assets import Asset, hash_of
from lfsim.strategies.learned.weights import Weights, weights_in

FOLDER = Path(__file__).parents[1] / "data"
# What `expert` points to.
CURRENT = "expert-1.npz"


@cache
def current() -> Asset:
    return Asset("weights", hash_of((FOLDER / CURRENT).read_bytes()))


@cache
def _by_hash() -> dict[str, bytes]:
    return {hash_of(data): data for data in map(Path.read_bytes, FOLDER.glob("*.npz"))}


def weights_of(asset: Asset) -> Weights:
    """Those that a player was given, or the shipped ones with its hash."""
    if (data := asset.data or _by_hash().get(asset.digest)) is None:
        raise InputError(f"This lfsim does not ship the weights {asset.digest[:12]}. Upgrade lfsim.")
    return weights_in(data)


def note_on(asset: Asset) -> dict[str, Any] | None:
    """What was measured of shipped weights."""
    notes = (json.loads(path.read_bytes()) for path in FOLDER.glob("expert-*.json"))
    return next((note for note in notes if note["sha256"] == asset.digest), None)
