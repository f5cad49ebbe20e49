"""Hashes of thousands of games, which hold every released strategy to the games it played when it was released.

`python -m tests.pinned` checks every block of games, and adds the line-ups that are not pinned yet.
It never changes a pinned hash: better play gets a new name.
"""

import hashlib
import json
import sys
from dataclasses import replace

from lfsim.strategies.loading.player_spec import parse_player
from lfsim.strategies.training_range import as_stored_with
from tests.playing import ROOT, setup_of

FILE = ROOT / "tests" / "pinned.json"
SEED, BLOCKS = 11, 4
COLUMNS = (
    *("trees", "fire", "flowers", "won", "goals_met", "rounds", "trace", "busts", "varans", "fragments_spent"),
    *("steals", "bonus_actions", "attract_actions", "extinguish_actions", "plant_actions", "move_actions"),
)
RULES = {
    "standard": {},
    "disputed": {
        "fragment_effect": "discard-or-ignore",
        "bonus_actions": "optional",
        "fragment_chain": False,
        "varans_per": "value",
        "fire_stock": "5/5/4",
    },
    "changed": {
        "goal_trees": 10,
        "goal_fire": 14,
        "goal_flowers": 9,
        "bust_limit": 4,
        "market_width": 5,
        "victory_tiles": "2/1/0",
        "first_seat": 2,
        "animals.wolf.cost": 2,
        "trees.9-flower.flower": 3,
    },
}
MASTER = "master:budget=10"
# The levels share their play, and a run stores its failings, so calibrating them again changes no pinned game.
LEVEL = "casual:haste=3,inattention=0.75,optimism=0.5"
# The games in one block.
STRATEGIES = {"random": 250, "tree-rush": 250, "fire-extinguisher": 250, "lotus-engine": 250, "adaptive": 250}
STRATEGIES |= {"search:budget=10": 30, "expert": 250, MASTER: 6, LEVEL: 25}
STRATEGIES |= {f"expert:route={route}": 25 for route in ("trees", "fire", "flowers")}
MIXED = ["adaptive", "lotus-engine", "tree-rush", "fire-extinguisher"]


def line_ups():
    """By name: the strategies, the rules, the games in one block, and the earlier version that plays, or else 0."""
    found = {}
    for rules, settings in RULES.items():
        for players in (2, 3, 4):
            found[f"mixed, {players}, {rules}"] = MIXED[:players], settings, 250, 0
            for name, games in STRATEGIES.items():
                found[f"{name}, {players}, {rules}"] = [name] * players, settings, games, 1 if name == MASTER else 0
            found[f"{MASTER} at version 2, {players}, {rules}"] = [MASTER] * players, settings, STRATEGIES[MASTER], 0
    return found


def hash_of(names, settings, games, version, block):
    """`expert` and `master` follow the newest weights, so their pins are those of runs stored with the first."""
    setup = setup_of([as_stored_with(parse_player(name)) for name in names], settings)
    setup = replace(setup, lineup=tuple(replace(player, version=version) for player in setup.lineup))
    played = setup.chunk(SEED, range(block * games, block * games + games)).play()
    return hashlib.sha256(b"".join(played.columns[name].astype("<i4").tobytes() for name in COLUMNS)).hexdigest()[:12]


def main():
    pinned = json.loads(FILE.read_text()) if FILE.exists() else {}
    now = {name: [hash_of(*line_up, block) for block in range(BLOCKS)] for name, line_up in line_ups().items()}
    lines = [f" {json.dumps(name)}: {json.dumps(hashes)}" for name, hashes in (now | pinned).items()]
    FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n")
    changed = [name for name in pinned if now.get(name) != pinned[name]]
    sys.exit(f"These play differently: {'; '.join(changed)}" if changed else 0)


if __name__ == "__main__":
    main()
