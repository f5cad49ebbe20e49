"""The network: from an observation to a score for each option, and to who will win by which route.

It is all whole numbers. Each seat keeps the first layer's sums, and adds only what has changed since it last looked.
"""

from typing import Annotated, Any

import numpy as np

from lfsim.simcore.encoding.layout import INPUTS, OPTION_INPUTS, Observation, OptionSeen, parts_of
from lfsim.simcore.encoding.observation import observe, observe_own, rivals_hash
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
from lfsim.simcore.native.primitives import count_bits, lowest_bit
from lfsim.simcore.native.structs import I8, I16, I32, Record, record
from lfsim.simcore.terms import DECISIONS, DRAW, DRAWING
from lfsim.strategies.lookahead.rollouts import ANY_ROUTE
from lfsim.strategies.plain_draws import is_plain_draw

# Each seat, clockwise from the player, winning by each route; then nobody winning. A layer's outputs come in sixteens.
NOBODY_WINS = 3 * MAX_PLAYERS
OUTCOMES, OUTCOME_OUTPUTS = NOBODY_WINS + 1, 16
HIDDEN = ("first", "second", "third")
# A hidden layer is made of blocks of so many units, so that one compiled pass serves every width.
BLOCK_UNITS = (256, 128, 128)
MOST_BLOCKS = 4
Shapes = dict[str, tuple[int, ...]]


def shapes_for(first: int, second: int, third: int) -> Shapes:
    """Each layer's weights, by input and output. There is a policy layer for each kind of decision."""
    hidden = {"first": (INPUTS, first), "second": (first, second), "third": (second, third)}
    return {**hidden, "policy": (DECISIONS, third, OPTION_INPUTS), "value": (third, OUTCOME_OUTPUTS)}


BLOCK_SHAPES = shapes_for(*BLOCK_UNITS)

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
    by_name = {name: step for step, names in steps.items() for name in names}
    found = np.zeros(size, np.int16)
    for name, place in parts_of(layout):
        found[place] = by_name.get(name.rpartition(".")[2], ONE)
    return found


STEPS = _steps_of(Observation, INPUTS, _STEPS)
OPTION_STEPS = _steps_of(OptionSeen, OPTION_INPUTS, _OPTION_STEPS)


def _blocks(item: Any, count: int = MOST_BLOCKS) -> Any:
    return Annotated[list[item], count]


_First: Any = _blocks(_blocks(layer_of(*BLOCK_SHAPES["first"]), 1))
_Second: Any = _blocks(_blocks(layer_of(*BLOCK_SHAPES["second"])))
_Third: Any = _blocks(_blocks(layer_of(*BLOCK_SHAPES["third"])))
_Policy: Any = _blocks(_blocks(layer_of(*BLOCK_SHAPES["policy"][1:])), DECISIONS)
_Value: Any = _blocks(_blocks(layer_of(*BLOCK_SHAPES["value"])), 1)
Inputs = Annotated[list[I8], INPUTS]
Outcomes = Annotated[list[float], OUTCOMES]


@record
class Network(Record):
    """Each layer is by block of outputs, and then by block of inputs."""

    blocks: Annotated[list[int], 3]  # in use, of each hidden layer
    steps: Annotated[list[I16], INPUTS]
    first: _First
    second: _Second
    third: _Third
    policy: _Policy
    value: _Value


@record
class Activations(Record):
    """One seat's forward pass. It starts as zeros, and belongs to one network."""

    rivals_hash: int  # when they were last observed, or 0
    seen: Observation
    inputs: Inputs
    change: Inputs
    first_sums: Annotated[list[Annotated[list[I32], BLOCK_UNITS[0]]], MOST_BLOCKS]
    first: Annotated[list[Annotated[list[I8], BLOCK_UNITS[0]]], MOST_BLOCKS]
    sums: Annotated[list[I32], BLOCK_UNITS[1]]
    second: Annotated[list[Annotated[list[I8], BLOCK_UNITS[1]]], MOST_BLOCKS]
    third: Annotated[list[Annotated[list[I8], BLOCK_UNITS[2]]], MOST_BLOCKS]
    option_weights: Annotated[list[I32], OPTION_INPUTS]  # what each of an option's features is worth now
    value_logits: Annotated[list[I32], OUTCOME_OUTPUTS]
    outcomes: Outcomes
    scores: Annotated[list[int], MOST_OPTIONS]
    options: Options


@kernel
def _run_blocks(activations: Activations, network: Network, firsts: int, seconds: int, thirds: int) -> None:
    update_inputs(activations.inputs, activations.change, activations.seen, network.steps)
    for block in range(firsts):
        first = network.first[block][0]
        add_products(activations.first_sums[block], first.weights, activations.change)
        activate(activations.first[block], activations.first_sums[block], first.scale, first.bias)
    for block in range(seconds):
        second = network.second[block]
        clear(activations.sums)
        for below in range(firsts):
            add_products(activations.sums, second[below].weights, activations.first[below])
        activate(activations.second[block], activations.sums, second[0].scale, second[0].bias)
    for block in range(thirds):
        third = network.third[block]
        clear(activations.sums)
        for below in range(seconds):
            add_products(activations.sums, third[below].weights, activations.second[below])
        activate(activations.third[block], activations.sums, third[0].scale, third[0].bias)


@kernel
def run_hidden_layers(activations: Activations, network: Network) -> None:
    blocks = network.blocks
    # Two copies, so that a network of the shipped size runs with no loop over its blocks.
    if blocks[0] == blocks[1] == blocks[2] == 1:
        _run_blocks(activations, network, 1, 1, 1)
    else:
        _run_blocks(activations, network, blocks[0], blocks[1], blocks[2])


@kernel
def run_policy_layer(activations: Activations, network: Network, decision: int) -> None:
    policy = network.policy[decision]
    clear(activations.option_weights)
    for below in range(network.blocks[2]):
        add_products(activations.option_weights, policy[below].weights, activations.third[below])
    finish(activations.option_weights, policy[0].scale, policy[0].bias)


@subroutine
def forward(activations: Activations, network: Network, game: Game, route: int) -> None:
    """Observe the game and run the hidden layers. Unless `route` is ANY_ROUTE, only a win by it counts."""
    rivals = rivals_hash(game)
    if rivals == activations.rivals_hash:
        observe_own(activations.seen, game)
    else:
        observe(activations.seen, game)
    activations.rivals_hash = rivals
    if route != ANY_ROUTE:
        activations.seen.shared.aim[route] = True
    run_hidden_layers(activations, network)


@subroutine
def score_options(activations: Activations, network: Network, game: Game) -> int:
    """After `forward`: score each option, and give the place of the best among them."""
    options, scores = activations.options, activations.scores
    run_policy_layer(activations, network, game.decision)
    describe(options, game)
    best = 0
    for at in range(options.count):
        scores[at] = weigh(activations.option_weights, options.seen[at])
        best = at if scores[at] > scores[best] else best
    return best


@kernel
def greedy_option(activations: Activations, network: Network, game: Game, route: int) -> int:
    if count_bits(game.options) == 1:
        return lowest_bit(game.options)
    if game.decision == DRAWING and is_plain_draw(game):
        return DRAW
    forward(activations, network, game, route)
    return activations.options.option[score_options(activations, network, game)]


@kernel
def odds_of(lead: float) -> float:
    """Nearly e to the power of `lead`, by arithmetic alone: libraries of mathematics differ in the last digit."""
    odds = max(1.0 + lead * (1 / 1024), 0.0)
    for _ in range(10):
        odds *= odds
    return odds


@subroutine
def predict_outcomes(activations: Activations, network: Network) -> None:
    """After `forward`: the chance of each outcome, by a softmax."""
    logits, outcomes = activations.value_logits, activations.outcomes
    value = network.value[0]
    clear(logits)
    for below in range(network.blocks[2]):
        add_products(logits, value[below].weights, activations.third[below])
    finish(logits, value[0].scale, value[0].bias)
    highest = logits[0]
    for outcome in range(OUTCOMES):
        highest = max(highest, logits[outcome])
    total = 0.0
    for outcome in range(OUTCOMES):
        outcomes[outcome] = odds_of((logits[outcome] - highest) * (1 / SUM_ONE))
        total += outcomes[outcome]
    for outcome in range(OUTCOMES):
        outcomes[outcome] /= total
