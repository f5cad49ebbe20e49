"""The built-in strategies, by name."""

from lfsim.strategies.base import Decider
from lfsim.strategies.heuristic.builtins import Adaptive, FireExtinguisher, LotusEngine, TreeRush
from lfsim.strategies.learned.expert import Expert, Expert1, Panel
from lfsim.strategies.learned.master import Master
from lfsim.strategies.levels import Casual, Novice, Regular
from lfsim.strategies.random_play import Random
from lfsim.strategies.search import Search

BUILT_IN: dict[str, type[Decider]] = {
    strategy.name: strategy
    for strategy in (
        *(TreeRush, FireExtinguisher, LotusEngine, Adaptive, Search),
        *(Novice, Casual, Regular, Expert, Expert1, Panel, Master, Random),
    )
}
# Who plays on from a position, unless another is named.
ADVISER = Expert.name
LEVELS = (Novice.name, Casual.name, Regular.name)
NAMED = (TreeRush.name, FireExtinguisher.name, LotusEngine.name)
