"""The network: from an observation to a score for each option, and to who will win by which route.

It is all whole numbers. Each seat keeps the first layer's sums, and adds only what has changed since it last looked.
"""

from typing import Annotated, Any

import numpy as np

from lfsim.simcore.encoding.consequences import AllConsequences, describe_consequences, has_consequences
from lfsim.simcore.encoding.forecast import forecast_for
from lfsim.simcore.encoding.forecast_layout import CONSEQUENCE_INPUTS, FORECAST_INPUTS, Consequences, Forecast
from lfsim.simcore.encoding.layout import INPUTS, OPTION_INPUTS, Observation, OptionSeen, parts_of
from lfsim.simcore.encoding.observation import observe, observe_own, rivals_hash
from lfsim.simcore.encoding.option_features import MOST_OPTIONS, Options, describe
from lfsim.simcore.engine.state import Game
from lfsim.simcore.limits import MAX_PLAYERS
from lfsim.simcore.native.compiling import kernel, shared, subroutine
from lfsim.simcore.native.layers import (
    ONE,
    SUM_ONE,
    activate,
    clear,
    finish,
    layer_of,
    update_inputs,
    weigh,
)
from lfsim.simcore.native.primitives import count_bits, lowest_bit
from lfsim.simcore.native.products import add_products
from lfsim.simcore.native.structs import I8, I16, I32, Record, record
from lfsim.simcore.terms import DECISIONS, DRAW, DRAWING
from lfsim.strategies.lookahead.last_turn import sound_options
from lfsim.strategies.lookahead.rollouts import ANY_ROUTE
from lfsim.strategies.plain_draws import is_plain_draw

# Each seat, clockwise from the player, winning by each route; then nobody winning. A layer's outputs come in sixteens.
NOBODY_WINS = 3 * MAX_PLAYERS
OUTCOMES, OUTCOME_OUTPUTS = NOBODY_WINS + 1, 16
# In encoding 2 the value layer has so many more, which only training reads.
AUXILIARY_OUTPUTS = 32
HIDDEN = ("first", "second", "third")
# A hidden layer is made of blocks of so many units, so that one compiled pass serves every width.
BLOCK_UNITS = (256, 128, 128)
MOST_BLOCKS = 4
_IMPOSSIBLE = -(1 << 30)  # the logit of a win by a seat that the table lacks
Shapes = dict[str, tuple[int, ...]]


def shapes_for(first: int, second: int, third: int, encoding: int = 1) -> Shapes:
    """Each layer's weights, by input and output. There is a policy layer for each kind of decision."""
    inputs, features, values = INPUTS, OPTION_INPUTS, OUTCOME_OUTPUTS
    if encoding > 1:
        inputs += FORECAST_INPUTS
        features += CONSEQUENCE_INPUTS
        values += AUXILIARY_OUTPUTS
    hidden = {"first": (inputs, first), "second": (first, second), "third": (second, third)}
    return {**hidden, "policy": (DECISIONS, third, features), "value": (third, values)}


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
_FORECAST_STEPS: dict[Any, tuple[str, ...]] = {
    1: ("next_card_brings",),
    2: ("next_total", "usual_total", "margin", "margins"),
    4: ("next_heat", "next_cards", "cheapest_kind", "dearest_kind", "dearest_card"),
    6: ("next_fire", "bonus_extras"),
    12: ("best_yields", "to_corners", "to_fire_corner", "to_flower_line", "scarce_kinds", "free_fragments"),
    16: ("next_circle", "most_cards", "gregarious_cards", "rivals_to_act", "rivals_before"),
}
_CONSEQUENCE_STEPS: dict[Any, tuple[str, ...]] = {
    1: ("next_jumpers",),
    2: ("margin", "margins"),
    8: ("still_affordable", "unspent_sun", "bonus_extras"),
    16: ("further_cards", "rivals_fire", "further_tiles"),
}


def _steps_of(layout: type, size: int, steps: dict[Any, tuple[str, ...]]) -> np.ndarray:
    """All margins have one step."""
    by_name = {name: step for step, names in steps.items() for name in names}
    found = np.zeros(size, np.int16)
    for name, place in parts_of(layout):
        name = name.rpartition(".")[2]
        is_margin = name.endswith(("_margin", "_margins"))
        found[place] = by_name.get(name.rpartition("_")[2] if is_margin else name, ONE)
    return found


STEPS = _steps_of(Observation, INPUTS, _STEPS)
OPTION_STEPS = _steps_of(OptionSeen, OPTION_INPUTS, _OPTION_STEPS)
FORECAST_STEPS = _steps_of(Forecast, FORECAST_INPUTS, _FORECAST_STEPS)
CONSEQUENCE_STEPS = _steps_of(Consequences, CONSEQUENCE_INPUTS, _CONSEQUENCE_STEPS)


def _blocks(item: Any, count: int = MOST_BLOCKS) -> Any:
    return Annotated[list[item], count]


_First: Any = _blocks(_blocks(layer_of(*BLOCK_SHAPES["first"]), 1))
_Second: Any = _blocks(_blocks(layer_of(*BLOCK_SHAPES["second"])))
_Third: Any = _blocks(_blocks(layer_of(*BLOCK_SHAPES["third"])))
_Policy: Any = _blocks(_blocks(layer_of(*BLOCK_SHAPES["policy"][1:])), DECISIONS)
_Value: Any = _blocks(_blocks(layer_of(*BLOCK_SHAPES["value"])), 1)
_FromForecast: Any = _blocks(_blocks(layer_of(FORECAST_INPUTS, BLOCK_UNITS[0]), 1))
_ForConsequences: Any = _blocks(_blocks(layer_of(BLOCK_UNITS[2], CONSEQUENCE_INPUTS)), DECISIONS)
Inputs = Annotated[list[I8], INPUTS]
ForecastInputs = Annotated[list[I8], FORECAST_INPUTS]
Outcomes = Annotated[list[float], OUTCOMES]


@record
class Network(Record):
    """Each layer is by block of outputs, and then by block of inputs."""

    blocks: Annotated[list[int], 3]  # in use, of each hidden layer
    has_forecast: bool  # it has encoding 2. Such a network also calculates a round's last turn
    steps: Annotated[list[I16], INPUTS]
    first: _First
    second: _Second
    third: _Third
    policy: _Policy
    value: _Value
    forecast_steps: Annotated[list[I16], FORECAST_INPUTS]
    from_forecast: _FromForecast  # the rest of the first layer
    for_consequences: _ForConsequences  # and of the policy layers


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
    meets_others: bool  # for the forecast
    attracted: int  # when the rivals were last forecast
    forecast: Forecast
    forecast_inputs: ForecastInputs
    forecast_change: ForecastInputs
    consequence_weights: Annotated[list[I32], CONSEQUENCE_INPUTS]
    consequences: AllConsequences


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
    if network.has_forecast:
        change = activations.forecast_change
        update_inputs(activations.forecast_inputs, change, activations.forecast, network.forecast_steps)
        for block in range(blocks[0]):
            add_products(activations.first_sums[block], network.from_forecast[block][0].weights, change)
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


@kernel
def _update_forecast(activations: Activations, game: Game, have_rivals_changed: bool) -> None:
    attracted = game.attracted[0] << 16 | game.attracted[1] << 8 | game.attracted[2]
    forecast_for(activations.forecast, game, have_rivals_changed or attracted != activations.attracted)
    activations.attracted = attracted
    activations.forecast.table.meets_others = activations.meets_others


@shared("the network")
def forward(activations: Activations, network: Network, game: Game, route: int) -> None:
    """Observe the game and run the hidden layers. Unless `route` is ANY_ROUTE, only a win by it counts."""
    rivals = rivals_hash(game)
    if rivals == activations.rivals_hash:
        observe_own(activations.seen, game)
    else:
        observe(activations.seen, game)
    if network.has_forecast:
        _update_forecast(activations, game, rivals != activations.rivals_hash)
    activations.rivals_hash = rivals
    if route != ANY_ROUTE:
        activations.seen.shared.aim[route] = True
    run_hidden_layers(activations, network)


@kernel
def _add_consequences(activations: Activations, network: Network, game: Game) -> None:
    weights, layer = activations.consequence_weights, network.for_consequences[game.decision]
    clear(weights)
    for below in range(network.blocks[2]):
        add_products(weights, layer[below].weights, activations.third[below])
    finish(weights, layer[0].scale, layer[0].bias)
    describe_consequences(activations.consequences, activations.options, activations.forecast, game)
    for at in range(activations.options.count):
        activations.scores[at] = weigh(weights, activations.consequences[at])


@shared("the network")
def score_options(activations: Activations, network: Network, game: Game) -> int:
    """After `forward`: score each option, and give the place of the best among them."""
    options, scores = activations.options, activations.scores
    run_policy_layer(activations, network, game.decision)
    describe(options, game)
    with_consequences = network.has_forecast and has_consequences(game.decision)
    if with_consequences:
        _add_consequences(activations, network, game)
    best = 0
    for at in range(options.count):
        scores[at] = weigh(activations.option_weights, options.seen[at]) + (scores[at] if with_consequences else 0)
        best = at if scores[at] > scores[best] else best
    return best


@subroutine
def _best_sound_option(activations: Activations, game: Game, favourite: int) -> int:
    options, scores = activations.options, activations.scores
    sound = sound_options(game, options.option[favourite])
    best = -1
    for at in range(options.count):
        if sound >> options.option[at] & 1 and (best < 0 or scores[at] > scores[best]):
            best = at
    return best


@kernel
def calculated(activations: Activations, network: Network, game: Game, route: int, favourite: int) -> int:
    """After `score_options`: the place `favourite`, unless that option would miss a certain win or block."""
    if network.has_forecast and route == ANY_ROUTE and game.decision != DRAWING:
        return _best_sound_option(activations, game, favourite)
    return favourite


@kernel
def best_option(activations: Activations, network: Network, game: Game, route: int, calculates: bool) -> int:
    forward(activations, network, game, route)
    favourite = score_options(activations, network, game)
    if calculates:
        favourite = calculated(activations, network, game, route, favourite)
    return activations.options.option[favourite]


@kernel
def greedy_option(activations: Activations, network: Network, game: Game, route: int, calculates: bool) -> int:
    if count_bits(game.options) == 1:
        return lowest_bit(game.options)
    if game.decision == DRAWING and is_plain_draw(game):
        return DRAW
    return best_option(activations, network, game, route, calculates)


@kernel
def odds_of(lead: float) -> float:
    """Nearly e to the power of `lead`, by arithmetic alone: libraries of mathematics differ in the last digit."""
    odds = max(1.0 + lead * (1 / 1024), 0.0)
    for _ in range(10):
        odds *= odds
    return odds


@shared("the network")
def predict_outcomes(activations: Activations, network: Network) -> None:
    """After `forward`: the chance of each outcome, by a softmax."""
    logits, outcomes = activations.value_logits, activations.outcomes
    value = network.value[0]
    clear(logits)
    for below in range(network.blocks[2]):
        add_products(logits, value[below].weights, activations.third[below])
    finish(logits, value[0].scale, value[0].bias)
    if network.has_forecast:
        players = activations.seen.shared.players
        for outcome in range(3 * (2 + players[1] + 2 * players[2]), NOBODY_WINS):
            logits[outcome] = _IMPOSSIBLE
    highest = logits[0]
    for outcome in range(OUTCOMES):
        highest = max(highest, logits[outcome])
    total = 0.0
    for outcome in range(OUTCOMES):
        outcomes[outcome] = odds_of((logits[outcome] - highest) * (1 / SUM_ONE))
        total += outcomes[outcome]
    for outcome in range(OUTCOMES):
        outcomes[outcome] /= total
