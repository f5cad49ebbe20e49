"""Everything that a strategy file imports. See docs/writing-strategies.md."""

from lfsim.simcore.encoding.agent_view import ACTION_COUNT
from lfsim.simcore.rulebook.abilities import COUNTS, EFFECTS
from lfsim.simcore.terms import (
    ACTING,
    ATTRACT,
    ATTRACTING,
    BONUS,
    DECLINE,
    DISCARD,
    DONE,
    DRAW,
    DRAWING,
    EXTINGUISH,
    EXTINGUISHING,
    FIRE,
    FLOWER,
    FLOWERS,
    FRAGMENT,
    IGNORE,
    INHERIT,
    MOVE,
    MOVING,
    NO_BONUS,
    PLACING,
    PLANT,
    PLANTING,
    STEALING,
    STOP,
    SUN,
    TAKE,
    TREES,
    WATER,
    WIND,
)
from lfsim.strategies.base import Animal, Choice, Memory, Parameter, Tag, Tree, Weights
from lfsim.strategies.heuristic.builtins import FireExtinguisher, LotusEngine, Strategy, TreeRush
from lfsim.strategies.learned.expert import Expert
from lfsim.strategies.random_play import Random
from lfsim.strategies.user_networks import (
    ABILITY_PARTS,
    ABILITY_SIZE,
    OBSERVATION_PARTS,
    OBSERVATION_SIZE,
    OPTION_PARTS,
    OPTION_SIZE,
    dense,
)
from lfsim.strategies.view import NONE, Game

A1, B1, C1, D1, E1, A2, B2, C2, D2, E2, A3, B3, C3, D3, E3 = range(15)

__all__ = [  # noqa: RUF022
    "Strategy", "TreeRush", "FireExtinguisher", "LotusEngine", "Random", "Expert", "Game",
    "Parameter", "Choice", "Weights", "Memory", "Animal", "Tree", "Tag", "EFFECTS", "COUNTS",
    "dense", "OBSERVATION_SIZE", "OBSERVATION_PARTS", "OPTION_SIZE", "OPTION_PARTS", "ACTION_COUNT",
    "ABILITY_SIZE", "ABILITY_PARTS",
    "DRAWING", "ACTING", "ATTRACTING", "EXTINGUISHING", "MOVING", "STEALING", "PLANTING", "PLACING", "BONUS",
    "DRAW", "STOP", "DISCARD", "IGNORE", "DONE", "TAKE", "DECLINE", "INHERIT", "NONE",
    "ATTRACT", "EXTINGUISH", "PLANT", "MOVE", "FRAGMENT", "NO_BONUS",
    "SUN", "WATER", "WIND", "FLOWER", "TREES", "FIRE", "FLOWERS",
    "A1", "B1", "C1", "D1", "E1", "A2", "B2", "C2", "D2", "E2", "A3", "B3", "C3", "D3", "E3",
]  # fmt: skip
