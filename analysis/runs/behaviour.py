"""Versions of what decides a result. Runs are pooled and resumed by these, so a rename separates nothing."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from importlib.metadata import PackageNotFoundError, version

from lfsim.strategies.loading.player import Player

ENGINE, TRAINER = "engine", "trainer"
# One rises when the same seed gives other games, or other weights; tests/test_behaviour.py ties each to its games.
# Whatever a manifest does not list is at 1. A network's weights are told apart by their hash.
_BASES = {ENGINE: 1, "random": 1, "tree-rush": 1, "fire-extinguisher": 1, "lotus-engine": 1, "adaptive": 1}
_BASES |= {"search": 1, "expert": 1}
VERSIONS = _BASES | {"expert-1": 1, "panel": 1, "master": 2, "novice": 1, "casual": 1, "regular": 1, TRAINER: 2}
# The earlier versions that a built-in can still play, for the runs that were stored with them.
_KEPT = {("master", 1), (TRAINER, 1)}
_LIBRARIES = ("numba", "numpy", "scipy", "cma")


def in_play(versions: Mapping[str, int], players: Iterable[Player]) -> frozenset[tuple[str, int]]:
    """The versions that these players' games depend on. A user's strategy may build on any of the bases."""
    names = {name for player in players for name in (_BASES if player.source else [player.name])}
    return frozenset((name, at) for name, at in versions.items() if at != 1 and name in {ENGINE, *names})


def resumed_versions(stored: Mapping[str, int]) -> dict[str, int]:
    """The versions with which this lfsim would go on from a stored run."""
    return VERSIONS | {name: at for name, at in _KEPT if stored.get(name, 1) == at}


def at_version(player: Player, versions: Mapping[str, int]) -> Player:
    """The player as it plays in a run with these versions."""
    at = versions.get(player.name, 1)
    return replace(player, version=at) if not player.source and (player.name, at) in _KEPT else player


def library_versions() -> dict[str, str]:
    """Games depend on no library's version, but a search's candidates and a report's fits may."""
    found = {}
    for name in _LIBRARIES:
        try:
            found[name] = version(name)
        except PackageNotFoundError:
            continue
    return found
