"""Expansions made up at random, about as strong as a designer would try, for a network to learn abilities on."""

from functools import lru_cache
from typing import Any

import numpy as np

from lfsim.simcore.errors import InputError
from lfsim.simcore.rulebook.components import MARKET_LEVELS
from lfsim.simcore.rulebook.rules import Rules
from lfsim.simcore.rulebook.spelling import as_played
from lfsim.simcore.terms import ACTION_NAMES, ELEMENT_NAMES

_TAG = "tagged"
_SHARE_OF_CARDS, _SHARE_OF_TREES, _SHARE_TAGGED = 0.25, 0.15, 0.2
_FOR_SPIRITS, _FOR_ALL = 0.3, 0.2
_CONDITIONS = (
    *("cards >= 7", "cards <= 5", "solitary >= 2", "gregarious >= 1", "trees >= 5", "trees <= 3", "fire >= 3"),
    *("fragments >= 1", "varans >= 1", "round >= 5", "round <= 3", "behind >= 2", f"{_TAG} >= 2"),
)
# Those that stay small.
_COUNTS = (_TAG, _TAG, "gregarious", "solitary", "varans", "behind")


def _ability(generator: np.random.Generator, is_in_force_for_good: bool) -> str:
    """What a spirit or a tree has works every round, so it more often comes with a condition."""
    pick = generator.choice
    element, action = pick(ELEMENT_NAMES), pick(ACTION_NAMES)
    effects = {
        f"+{pick([1, 2, 3])} {element} if {pick(_CONDITIONS)}": 2,
        f"{pick(['+1', '+1', '+1', '-1'])} {element} per {pick(_COUNTS)}": 3,
        f"repeat {pick([action, 'any'])}": 2,
        f"bonus {action}{pick(['', '', '+1', '+2'])}": 4,
        "fireproof": 1,
        "+1 fragment": 1.5,
        "+1 action": 1,
    }
    effect = str(pick(list(effects), p=np.array(list(effects.values())) / sum(effects.values())))
    if " if " not in effect and generator.random() < (0.7 if is_in_force_for_good else 0.25):
        return f"{effect} if {pick(_CONDITIONS)}"
    return effect


@lru_cache(maxsize=64)
def with_random_abilities(rules: Rules, players: int, *key: int) -> Rules:
    """Cards and trees that have an ability already keep it."""
    generator = np.random.default_rng([players, *key, 1])
    rules = as_played(rules, players)

    def happens(chance: float) -> bool:
        return generator.random() < chance

    pieces: dict[str, Any] = {f"animals.{card.name}": card for card in rules.animals if card.level in MARKET_LEVELS}
    pieces |= {f"trees.{tree.name}": tree for tree in rules.trees}
    settings: dict[str, Any] = {}
    for at, (name, piece) in enumerate(pieces.items()):
        is_tree = name.startswith("trees.")
        if at == 0 or happens(_SHARE_TAGGED):
            settings[f"{name}.tags"] = f"{piece.tags}, {_TAG}"
        if not piece.ability and happens(_SHARE_OF_TREES if is_tree else _SHARE_OF_CARDS):
            settings[f"{name}.ability"] = _ability(generator, is_tree)
    if happens(_FOR_ALL):
        settings["ability"] = _ability(generator, True)
    for seat in range(1, players + 1):
        if happens(_FOR_SPIRITS):
            settings[f"ability.{seat}"] = _ability(generator, True)
    try:
        return rules.changed(settings)
    except InputError:  # the rules given leave no room for one more tag
        return rules
