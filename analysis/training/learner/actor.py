"""The actor: it plays by sampling from the policy, and fills a buffer with afterstates and action values."""

from typing import Annotated

from lfsim.simcore.encoding.consequences import has_consequences
from lfsim.simcore.encoding.forecast_layout import Consequences
from lfsim.simcore.encoding.layout import OptionSeen
from lfsim.simcore.encoding.observation import places_after
from lfsim.simcore.encoding.option_features import MOST_OPTIONS
from lfsim.simcore.engine.batch import Batch
from lfsim.simcore.engine.scoring import score
from lfsim.simcore.engine.start_state import copy_game
from lfsim.simcore.engine.state import SLOTS, UNAVAILABLE, Game
from lfsim.simcore.engine.step import choice_of, step_in_turn
from lfsim.simcore.engine.streams import LUCK_BITS, Stream, next_luck
from lfsim.simcore.limits import MAX_PLAYERS
from lfsim.simcore.native.compiling import kernel, subroutine
from lfsim.simcore.native.layers import WEIGHED_ONE, clear
from lfsim.simcore.native.primitives import count_bits, lowest_bit
from lfsim.simcore.native.structs import I16, LINK, U8, Record, record
from lfsim.simcore.terms import DECISIONS, DRAWING, STOP
from lfsim.strategies.base import Decider, Notes
from lfsim.strategies.learned.action_values import (
    RestOfRound,
    action_value,
    afterstate_value,
    is_won,
    round_start_value,
    scratch_game,
    value_after_round,
)
from lfsim.strategies.learned.network import (
    Activations,
    ForecastInputs,
    Inputs,
    Network,
    Outcomes,
    calculated,
    forward,
    odds_of,
    score_options,
)
from lfsim.strategies.lookahead.rollouts import is_turn_over
from lfsim.strategies.plain_draws import is_plain_draw, plain_draw

BUFFER_ROWS = 1 << 13
# The most options of one decision that are evaluated.
MOST_EVALUATED = 4
# A sample's kind is one of the game's decisions, or else this.
AFTERSTATE = DECISIONS
# Evaluating costs a dozen forward passes, so it is kept for a share of decisions that grows with the policy's doubt.
_LEAST_SHARE, _SHARE_PER_DOUBT, _MOST_SHARE = 0.08, 0.6, 0.25
# Draws are the easiest decisions to learn.
_SHARE_OF_DRAWS = 0.6
# The options to evaluate are sampled hotter than the one to play, so that a slighted one is looked at.
_PLAYING_TEMPERATURE, _EVALUATING_TEMPERATURE = 0.5, 2.0


@record
class BufferRow(Record):
    game: int
    seat: int
    kind: int
    round: int
    scores: Annotated[list[I16], 3 * MAX_PLAYERS]  # each seat's three, from this one clockwise
    evaluated: int  # how many of its action values count; none of an afterstate's
    action_values: Annotated[list[float], MOST_EVALUATED]
    predicted: Outcomes  # only an afterstate's count


@record
class SampleBuffer(Record):
    """The samples of some games. When it is full, `count` goes on and only a spare last row is written over."""

    batch: Annotated[Batch, LINK]  # only to number the games
    count: int
    rows: Annotated[list[BufferRow], BUFFER_ROWS + 1]
    inputs: Annotated[list[Inputs], BUFFER_ROWS + 1]
    options: Annotated[list[Annotated[list[OptionSeen], MOST_EVALUATED]], BUFFER_ROWS + 1]
    forecast_inputs: Annotated[list[ForecastInputs], BUFFER_ROWS + 1]
    consequences: Annotated[list[Annotated[list[Consequences], MOST_EVALUATED]], BUFFER_ROWS + 1]


@record
class ActorState(Record):
    network: Annotated[Network, LINK]
    buffer: Annotated[SampleBuffer, LINK]
    route: int
    is_learning: bool  # or else it is a past self, which plays greedily and leaves no samples
    sees_out_round: bool  # its afterstates are at the next round's start, in place of its turn's end
    market: Annotated[list[U8], SLOTS]  # as it last began a round
    odds: Annotated[list[float], MOST_OPTIONS]
    to_evaluate: Annotated[list[int], MOST_EVALUATED]
    activations: Activations
    rest: RestOfRound


@kernel
def _uniform(stream: Stream) -> float:
    return next_luck(stream) / (1 << LUCK_BITS)


@kernel
def _set_odds(state: ActorState, best: int, temperature: float) -> float:
    """A softmax of the scores, scaled so that the best has odds of 1. Their sum is returned."""
    scores = state.activations.scores
    total = 0.0
    for at in range(state.activations.options.count):
        state.odds[at] = odds_of((scores[at] - scores[best]) * (1 / (temperature * WEIGHED_ONE)))
        total += state.odds[at]
    return total


@kernel
def _sample_option(state: ActorState, stream: Stream) -> int:
    """An option's place, by the odds and without replacement: its odds are then set below 0."""
    count = state.activations.options.count
    total = 0.0
    for at in range(count):
        total += max(state.odds[at], 0.0)
    left = _uniform(stream) * total
    picked = 0
    for at in range(count):
        if state.odds[at] >= 0 and left >= 0:
            picked = at
            left -= state.odds[at]
    state.odds[picked] = -1.0
    return picked


@kernel
def _add_row(state: ActorState, game: Game, kind: int) -> int:
    activations = state.activations
    buffer = state.buffer
    place = min(buffer.count, BUFFER_ROWS)
    row = buffer.rows[place]
    row.game, row.seat = buffer.batch.played, game.seat
    row.round = game.round
    for who in range(game.players):
        for route in range(3):
            row.scores[3 * places_after(game, game.seat, who) + route] = score(game.seats[who], route)
    row.kind = kind
    row.evaluated = 0
    row.predicted = activations.outcomes
    buffer.inputs[place] = activations.inputs
    buffer.forecast_inputs[place] = activations.forecast_inputs
    buffer.count += 1
    return place


@subroutine
def _evaluate_options(state: ActorState, game: Game, best: int, stream: Stream) -> None:
    """Store the action values of the best option and of a few others."""
    activations = state.activations
    place = _add_row(state, game, game.decision)
    row = state.buffer.rows[place]
    row.evaluated = min(activations.options.count, MOST_EVALUATED)
    _set_odds(state, best, _EVALUATING_TEMPERATURE)
    state.odds[best] = -1.0
    for number in range(row.evaluated):
        at = _sample_option(state, stream) if number else best
        state.to_evaluate[number] = activations.options.option[at]
        state.buffer.options[place][number] = activations.options.seen[at]
        if has_consequences(game.decision):
            state.buffer.consequences[place][number] = activations.consequences[at]
        else:
            clear(state.buffer.consequences[place][number])
    for number in range(row.evaluated):
        option = state.to_evaluate[number]
        if state.sees_out_round and game.decision != DRAWING:
            value = value_after_round(activations, state.rest, state.network, game, state.route, option)
        else:
            value = action_value(activations, state.network, game, state.route, option, stream)
        row.action_values[number] = value


@subroutine
def _store_round_start(state: ActorState, game: Game) -> None:
    """Without the cards that are new to the market, since the rest of the last round could not know them."""
    if game.round > 1:
        copy = scratch_game()
        copy_game(copy, game)
        for slot in range(SLOTS):
            if game.market[slot] != state.market[slot]:
                copy.market_price[slot] = UNAVAILABLE
        round_start_value(state.activations, state.network, copy, game.seat, state.route)
        _add_row(state, copy, AFTERSTATE)
    state.market = game.market


@subroutine
def _store_any_afterstate(state: ActorState, game: Game, option: int) -> None:
    if option != STOP and (game.decision == DRAWING or state.sees_out_round):
        return
    copy = scratch_game()
    copy_game(copy, game)
    if game.decision != DRAWING:
        step_in_turn(copy, option)
        if not is_turn_over(copy, game.seat) or is_won(copy):
            return
    afterstate_value(state.activations, state.network, copy, game.seat, state.route)
    _add_row(state, copy, AFTERSTATE)


@kernel
def _choose(state: ActorState, game: Game, stream: Stream) -> int:
    activations = state.activations
    forward(activations, state.network, game, state.route)
    best = score_options(activations, state.network, game)
    if not state.is_learning:
        return activations.options.option[calculated(activations, state.network, game, state.route, best)]
    doubt = 1 - 1 / _set_odds(state, best, 1.0)
    _set_odds(state, best, _PLAYING_TEMPERATURE)
    sampled = _sample_option(state, stream)
    option = activations.options.option[calculated(activations, state.network, game, state.route, sampled)]
    share = min(_LEAST_SHARE + _SHARE_PER_DOUBT * doubt, _MOST_SHARE)
    if _uniform(stream) < share * (_SHARE_OF_DRAWS if game.decision == DRAWING else 1.0):
        _evaluate_options(state, game, best, stream)
    return option


class Actor(Decider):
    """It must be asked even where it has no choice, or it would miss some of its afterstates."""

    name = "actor"
    _state = Notes(ActorState)

    def decide(self, game: Game) -> int:
        seat = game.seats[game.seat]
        # An empty line has no last card to look at.
        if game.decision == DRAWING and seat.line_size and is_plain_draw(game):
            return plain_draw(game)
        state = self._state
        is_round_start = game.decision == DRAWING and not (seat.line_size or seat.spent)
        if is_round_start and state.is_learning and state.sees_out_round:
            _store_round_start(state, game)
        option = lowest_bit(game.options) if count_bits(game.options) == 1 else _choose(state, game, self._stream)
        if state.is_learning:
            _store_any_afterstate(state, game, option)
        return choice_of(game, option)
