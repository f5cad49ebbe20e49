"""Versions of what decides a result. Runs are pooled and resumed by these, so a rename separates nothing."""

from collections.abc import Iterable, Mapping
from importlib.metadata import PackageNotFoundError, version

from lfsim.strategies.loading.player_spec import Player

ENGINE = "engine"
# One rises when the same seed gives other games; tests/test_behaviour.py ties each to its pinned games.
# Whatever is not listed, here or in a manifest, is at 1. A network's weights are told apart by their hash.
VERSIONS = {
    ENGINE: 1,
    "random": 1,
    "tree-rush": 1,
    "fire-extinguisher": 1,
    "lotus-engine": 1,
    "adaptive": 1,
    "search": 1,
    "expert": 1,
    "master": 1,
}
_LIBRARIES = ("numba", "numpy", "scipy", "cma")


def in_play(versions: Mapping[str, int], players: Iterable[Player]) -> frozenset[tuple[str, int]]:
    """The versions that these players' games depend on. A user's strategy may build on any built-in."""
    names = {name for player in players for name in (versions if player.source else [player.name])}
    return frozenset((name, at) for name, at in versions.items() if at != 1 and name in {ENGINE, *names})


def library_versions() -> dict[str, str]:
    """Games depend on no library's version, but a search's candidates and a report's fits may."""
    found = {}
    for name in _LIBRARIES:
        try:
            found[name] = version(name)
        except PackageNotFoundError:
            continue
    return found
