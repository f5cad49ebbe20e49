"""The weights that ship with lfsim. A released file never changes: later weights get a new name beside it."""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from lfsim.simcore.errors import InputError
from lfsim.simcore.terms import ROUTE_NAMES
from lfsim.strategies.assets import MEMBER, WEIGHTS, Asset, as_members, hash_of
from lfsim.strategies.learned.weights import NetworkWeights, weights_in
from lfsim.strategies.lookahead.rollouts import ANY_ROUTE

FOLDER = Path(__file__).parents[1] / "data"
# `expert` points to the last. Each route player went on from one of these, and has a file of its own.
RELEASES = ("expert-1.npz", "expert-2.npz")
FIRST, CURRENT = RELEASES[0], RELEASES[-1]
PANEL, PANEL_MEMBERS = "panel.npz", 5
GENERAL = WEIGHTS


def file_of(name: str, release: str = CURRENT) -> Path:
    return FOLDER / (release if name == GENERAL else release.replace(".", f"-{name}."))


@cache
def assets_of(release: str) -> tuple[Asset, ...]:
    """The general weights, and then those of each route."""
    return tuple(Asset(name, hash_of(file_of(name, release).read_bytes())) for name in (GENERAL, *ROUTE_NAMES))


def member_file(number: int) -> Path:
    return file_of(f"{MEMBER}{number}", PANEL)


@cache
def panel_assets() -> tuple[Asset, ...]:
    """The weights that stand for it where one network is needed, and then each member's."""
    files = map(member_file, range(1, PANEL_MEMBERS + 1))
    members = [Asset(GENERAL, hash_of(file.read_bytes())) for file in files]
    return members[0], *as_members(members)


def current() -> Asset:
    return assets_of(CURRENT)[0]


def asset_for(route: int, assets: Mapping[str, Asset]) -> Asset:
    """Weights that a player was given serve for every route, as do a panel's."""
    general = assets[GENERAL]
    return general if route == ANY_ROUTE or general.data else assets.get(ROUTE_NAMES[route], general)


@cache
def _by_hash() -> dict[str, bytes]:
    return {hash_of(data): data for data in map(Path.read_bytes, FOLDER.glob("*.npz"))}


def weights_of(asset: Asset) -> NetworkWeights:
    """Those that a player was given, or the shipped ones with its hash."""
    if (data := asset.data or _by_hash().get(asset.digest)) is None:
        raise InputError(f"This lfsim does not ship the weights {asset.digest[:12]}. Upgrade lfsim.")
    return weights_in(data)


def is_of_first_encoding(assets: Mapping[str, Asset]) -> bool:
    """Weights that only a later lfsim ships are not."""
    asset = assets[GENERAL]
    return bool(asset.data or asset.digest in _by_hash()) and weights_of(asset).encoding == 1


def note_on(asset: Asset) -> dict[str, Any] | None:
    """What was measured of shipped weights."""
    notes = (json.loads(path.read_bytes()) for path in FOLDER.glob("expert-*.json"))
    return next((note for note in notes if note["sha256"] == asset.digest), None)
