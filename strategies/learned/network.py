"""The network: from an observation to a score for each option, and to who will win by which route.

It is all whole numbers. Each seat keeps the first layer's sums, and adds only what has changed since it last looked.
"""

from typing import Annotated, Any

import numpy as np

from lfsim.simcore.encoding.layout import INPUTS, OPTION_INPUTS, Observation, OptionSeen, parts_of
from lfsim.simcore.encoding.observation import observe, observe_own, rivals_mark
from lfsim.simcore.encoding.option_features import MOST_OPTIONS, Options, describe
from lfsim.simcore.engine.state import Game
from lfsim.simcore.limits import MAX_PLAYERS
from lfsim.simcore.native.compiling import kernel, subroutine
from lfsim.simcore.native.layers import (
    ONE,
    SUM_ONE,
    activate,
    add_products,
    clear,
    finish,
    layer_of,
    update_inputs,
    weigh,
)
from lfsim.simcore.native.structs import I8, I16, I32, Record, record
from lfsim.simcore.terms import DECISIONS

WIDE, NARROW = 256, 128
# Each seat, clockwise from the player, winning by each route; then nobody winning. A layer's outputs come in sixteens.
NOBODY_WINS = 3 * MAX_PLAYERS
OUTCOMES, OUTCOME_OUTPUTS = NOBODY_WINS + 1, 16
ANY_ROUTE = -1
# Each layer's weights, by input and output. There is a policy layer for each kind of decision.
SHAPES = {
    "first": (INPUTS, WIDE),
    "second": (WIDE, NARROW),
    "third": (NARROW, NARROW),
    "policy": (DECISIONS, NARROW, OPTION_INPUTS),
    "value": (NARROW, OUTCOME_OUTPUTS),
}

# What one more of a count adds to its input, so that usual counts fill the range. A flag's step is ONE.
_PILE = (3, 4, 4, 7, 7, 8, 6, 8)
_STEPS: dict[Any, tuple[str, ...]] = {
    1: ("bust_chance",),
    2: ("next_card", "varan_stock", "circle_capacity", "goals", "score_sum"),
    3: ("deck_size", "discard_size", "fire_stock", "fragment_stock"),
    4: ("heat", "line_size", "market", "affordable", "affordable_cards", "new_kinds", "round", "trees"),
    6: ("budget", "missing", "to_rocks", "to_spirit", "to_player", "from_player"),
    8: ("forest", "on_top", "last_card", "cheap_cards", "slack", "plant_short"),
    16: ("circle", "attracted", "on_top_size", "fragments", "tiles", "fire_in_reach", "kinds_in_reach", "place"),
    24: ("actions", "steals_in_reach", "cells"),
    (5, 7, 7, 12, 7, 8, 8, 8): ("total",),
    _PILE: ("owned", "deck"),
}
_OPTION_STEPS: dict[Any, tuple[str, ...]] = {6: ("cost", "to_spirit"), 12: ("gain", "near"), 16: ("more",)}


def _steps_of(layout: type, size: int, steps: dict[Any, tuple[str, ...]]) -> np.ndarray:
    by_name, found = {name: step for step, names in steps.items() for name in names}, np.zeros(size, np.int16)
    for name, place in parts_of(layout):
        found[place] = by_name.get(name.rpartition(".")[2], ONE)
    return found


STEPS = _steps_of(Observation, INPUTS, _STEPS)
OPTION_STEPS = _steps_of(OptionSeen, OPTION_INPUTS, _OPTION_STEPS)

_First: Any = layer_of(*SHAPES["first"])
_Second: Any = layer_of(*SHAPES["second"])
_Third: Any = layer_of(*SHAPES["third"])
_Policy: Any = layer_of(*SHAPES["policy"][1:])
_Value: Any = layer_of(*SHAPES["value"])
Inputs = Annotated[list[I8], INPUTS]
Outcomes = Annotated[list[float], OUTCOMES]


@record
class Network(Record):
    steps: Annotated[list[I16], INPUTS]
    first: _First
    second: _Second
    third: _Third
    policy: Annotated[list[_Policy], DECISIONS]
    value: _Value


@record
class Thought(Record):
    """One seat's pass through the network. It starts as zeros, and belongs to one network."""

    rivals_mark: int  # when they were last observed, or 0
    seen: Observation
    inputs: Inputs
    change: Inputs
    first_sums: Annotated[list[I32], WIDE]
    wide: Annotated[list[I8], WIDE]
    sums: Annotated[list[I32], NARROW]
    narrow: Annotated[list[I8], NARROW]
    tastes: Annotated[list[I32], OPTION_INPUTS]  # what each of an option's values is worth now
    outlook: Annotated[list[I32], OUTCOME_OUTPUTS]
    outcomes: Outcomes
    scores: Annotated[list[int], MOST_OPTIONS]
    options: Options


@kernel
def run_hidden_layers(thought: Thought, network: Network) -> None:
    update_inputs(thought.inputs, thought.change, thought.seen, network.steps)
    add_products(thought.first_sums, network.first.weights, thought.change)
    activate(thought.wide, thought.first_sums, network.first.scale, network.first.bias)
    clear(thought.sums)
    add_products(thought.sums, network.second.weights, thought.wide)
    activate(thought.narrow, thought.sums, network.second.scale, network.second.bias)
    clear(thought.sums)
    add_products(thought.sums, network.third.weights, thought.narrow)
    activate(thought.narrow, thought.sums, network.third.scale, network.third.bias)


@kernel
def run_policy_layer(thought: Thought, network: Network, decision: int) -> None:
    policy = network.policy[decision]
    clear(thought.tastes)
    add_products(thought.tastes, policy.weights, thought.narrow)
    finish(thought.tastes, policy.scale, policy.bias)


@subroutine
def think(thought: Thought, network: Network, game: Game, route: int) -> None:
    """Observe the game and run the hidden layers. Unless `route` is ANY_ROUTE, only a win by it counts."""
    mark = rivals_mark(game)
    if mark == thought.rivals_mark:
        observe_own(thought.seen, game)
    else:
        observe(thought.seen, game)
    thought.rivals_mark = mark
    if route != ANY_ROUTE:
        thought.seen.shared.aim[route] = True
    run_hidden_layers(thought, network)


@subroutine
def score_options(thought: Thought, network: Network, game: Game) -> int:
    """After `think`: score each option, and give the place of the best among them."""
    options, best = thought.options, 0
    run_policy_layer(thought, network, game.decision)
    describe(options, game)
    for at in range(options.count):
        thought.scores[at] = weigh(thought.tastes, options.seen[at])
        best = at if thought.scores[at] > thought.scores[best] else best
    return best


@kernel
def odds_of(lead: float) -> float:
    """Nearly e to the power of `lead`, by arithmetic alone: libraries of mathematics differ in the last digit."""
    odds = max(1.0 + lead * (1 / 1024), 0.0)
    for _ in range(10):
        odds *= odds
    return odds


@subroutine
def judge(thought: Thought, network: Network) -> None:
    """After `think`: the chance of each outcome."""
    outlook, outcomes = thought.outlook, thought.outcomes
    clear(outlook)
    add_products(outlook, network.value.weights, thought.narrow)
    finish(outlook, network.value.scale, network.value.bias)
    likeliest, total = outlook[0], 0.0
    for outcome in range(OUTCOMES):
        likeliest = max(likeliest, outlook[outcome])
    for outcome in range(OUTCOMES):
        outcomes[outcome] = odds_of((outlook[outcome] - likeliest) * (1 / SUM_ONE))
        total += outcomes[outcome]
    for outcome in range(OUTCOMES):
        outcomes[outcome] /= total
