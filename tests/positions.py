"""Positions for tests: cut from played games, or typed."""

import json
from dataclasses import replace
from functools import cache
from pathlib import Path

from lfsim.simcore.positions.building import build
from lfsim.simcore.positions.spec import spec_from
from lfsim.simcore.records import points
from lfsim.simcore.rulebook.rules import standard_rules
from tests.playing import recorded, setup_of

# Between them they reach every kind of decision, and every key of a position.
VARIANTS = (
    {},
    {
        "fragment_effect": "discard-or-ignore",
        "fragment_chain": False,
        "bonus_actions": "optional",
        "fire_stock": "5/5/4",
    },
    {"actions": "optional", "laps": True, "rocks": "plant/none/attract/fragment/extinguish", "forest.b2": "move+2"}
    | {"start_rocks_2p": "0/2", "start_rocks_3p": "0/2/4", "start_rocks_4p": "0/1/2/3", "market_width": 2},
)


@cache
def game_of(players, variant=0, game=0):
    names = ["random", "adaptive", "lotus-engine", "tree-rush"][:players]
    return recorded(setup_of(names, VARIANTS[variant]), game)[1]


def decisions_of(record):
    """The position before each event that is a player's choice, with the number of events played."""
    return ((number - 1, position) for number, position in points.decisions_of(record))


def saved(record, events=None, name="game.jsonl"):
    Path(name).write_text(json.dumps(replace(record, events=record.events if events is None else events).to_json()))
    return name


def built(data, settings=None):
    return build(spec_from(data), standard_rules().changed(settings or {}))
