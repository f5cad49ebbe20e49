"""How far training moves the rules at random, and so which rules a learned player has met."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import numpy as np

from lfsim.simcore.errors import InputError
from lfsim.simcore.limits import MAX_PLAYERS
from lfsim.simcore.rulebook.abilities import clauses_of
from lfsim.simcore.rulebook.rules import Rules, standard_rules
from lfsim.simcore.rulebook.spelling import as_played
from lfsim.simcore.terms import ROUTE_NAMES
from lfsim.strategies.assets import Asset
from lfsim.strategies.learned import shipped
from lfsim.strategies.learned.expert import Learned
from lfsim.strategies.learned.weights import NetworkWeights
from lfsim.strategies.loading.player import Player
from lfsim.strategies.registry import BUILT_IN

# Down and up, for trees, fire and flowers.
GOAL_SHIFTS = ((-3, 3), (-4, 4), (-4, 2))
MOST_COST_SHIFT, MOST_FRAGMENTS_SHIFT = 3, 2
READINGS = {
    "fragment_effect": "discard-or-ignore",
    "fragment_chain": False,
    "varans_per": "value",
    "bonus_actions": "optional",
    "actions": "optional",
    "laps": True,
}


def route_of(player: Player) -> int:
    """Of a learned player: the one route that counts for it, or ANY_ROUTE."""
    return int(dict(player.settled(MAX_PLAYERS).values)["route"]) - 1


def as_stored_with(player: Player, release: str = shipped.FIRST) -> Player:
    """One that follows the newest weights keeps those of its day. What names none is from the days of the first."""
    if player.networks() or player.strategy()._shipped() != shipped.assets_of(shipped.CURRENT):
        return player
    return player.with_assets(*shipped.assets_of(release))


def _weights_in(assets: Iterable[Asset], route: int) -> NetworkWeights:
    return shipped.weights_of(shipped.asset_for(route, {asset.name: asset for asset in assets}))


def weights_played_by(player: Player) -> NetworkWeights | None:
    """None for a player without a network of lfsim's."""
    if not issubclass(player.strategy(), Learned):
        return None
    return _weights_in(player.settled(MAX_PLAYERS).assets, route_of(player))


def stored_weights(player: Player) -> tuple[NetworkWeights, int] | None:
    """The weights and route of a player in a run. A report runs no user's code, so only what was stored tells."""
    route = int(dict(player.values).get("route", 0)) - 1
    if not player.source and issubclass(BUILT_IN.get(player.name, object), Learned):
        player = player.settled(MAX_PLAYERS)
    elif all(asset.data is not None for asset in player.assets) or route not in range(-1, 3):
        return None
    with suppress(InputError):  # they ship with a later lfsim
        return _weights_in(player.assets, route), route
    return None


def _is_met(key: str, value: Any, learned: Any) -> bool:
    """Whether moving the learned rules at random gives a rule this value."""
    if key.startswith("goal_") and (route := key.removeprefix("goal_")) in ROUTE_NAMES:
        down, up = GOAL_SHIFTS[ROUTE_NAMES.index(route)]
        return bool(down <= value - learned <= up)
    if key.endswith(".cost"):
        return bool(abs(value - learned) <= MOST_COST_SHIFT)
    if key.startswith("start_fragments"):
        return bool(np.max(value) <= MOST_FRAGMENTS_SHIFT)
    return key.startswith("start_rocks") or (key in READINGS and READINGS[key] == value)


def _is_about_abilities(key: str) -> bool:
    return key.startswith("ability") or key.endswith((".ability", ".tags", ".repeat_action"))


def _games_learned(weights: NetworkWeights, players: int) -> list[Rules]:
    """The rules that it met at this size of table; or at any, if it never met this one."""
    about = weights.about
    sizes = about.get("players_by_rules") or [about["players"]] * len(about["rules"])
    at_size = [settings for settings, met in zip(about["rules"], sizes, strict=True) if players in met]
    return [as_played(standard_rules().changed(settings), players) for settings in at_size or about["rules"]]


def _needs_learning(key: str, rules: Rules) -> bool:
    """Nobody needs to learn who begins, when a game is given up, or tags that no ability counts."""
    if key.endswith(".tags"):
        return any(clause.tags for ability in rules.abilities().values() for clause in clauses_of(ability))
    return key not in ("first_seat", "round_cap")


def strange_rules(weights: NetworkWeights, rules: Rules, players: int) -> tuple[list[str], list[str]]:
    """Where some rules differ from the nearest that were learned: the keys far from those, and the keys near."""
    rules = as_played(rules, players)
    found = []
    for learned in _games_learned(weights, players):
        changes = rules.changes(learned)
        were = learned.changes(rules)
        keys = [key for key in changes if _needs_learning(key, rules)]
        near = [key for key in keys if weights.about.get("varied") and _is_met(key, changes[key], were.get(key))]
        near += [key for key in keys if weights.about.get("abilities") and _is_about_abilities(key)]
        found.append(([key for key in keys if key not in near], near))
    return min(found, key=lambda keys: (len(keys[0]), len(keys[1])))
