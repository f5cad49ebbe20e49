"""A version of behaviour stands for its pinned games: the one may not change without the other."""

import hashlib
import json

import pytest

from lfsim.analysis.runs.behaviour import ENGINE, TRAINER, VERSIONS
from lfsim.strategies.registry import BUILT_IN
from tests.pinned import FILE, LEVEL

# Add to this when a version rises. Never change an entry.
GAMES_OF = {
    ("engine", 1): "64d4c62dd420",
    ("random", 1): "64d4c62dd420",
    ("tree-rush", 1): "7e9bb7cea0fb",
    ("fire-extinguisher", 1): "dd0089f23135",
    ("lotus-engine", 1): "284022244338",
    ("adaptive", 1): "f3036bb8cc80",
    ("search", 1): "97c01df46bb5",
    ("expert", 1): "c7fd9ea71d59",
    ("master", 1): "ac710269fda3",
    ("master", 2): "3f7de018e8ff",
    ("novice", 1): "48a6012f53fd",
    ("casual", 1): "48a6012f53fd",
    ("regular", 1): "48a6012f53fd",
}


def fingerprint(name):
    """The engine's games are those of `random`, whose play is specified exactly."""
    pinned = json.loads(FILE.read_text())
    typed = {ENGINE: "random", "search": "search:budget=10", "master": "master:budget=10 at version 2"}.get(name, name)
    typed = LEVEL if name in ("novice", "casual", "regular") else typed
    keys = [f"{typed}, {size}, {rules}" for size in (2, 3, 4) for rules in ("standard", "disputed", "changed")]
    return hashlib.sha256(json.dumps([pinned[key] for key in keys]).encode()).hexdigest()[:12]


def test_every_built_in_has_a_version():
    assert {ENGINE, TRAINER, *BUILT_IN} == set(VERSIONS)


@pytest.mark.parametrize("name", dict(GAMES_OF.keys()))
def test_other_pinned_games_need_another_version(name):
    assert fingerprint(name) == GAMES_OF[name, VERSIONS[name]]
