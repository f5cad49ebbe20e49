"""From a buffer of played games to training samples, with TD(lambda) targets for the value head."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cache
from typing import Any

import numpy as np

from lfsim.analysis.training.learner.actor import AFTERSTATE, BUFFER_ROWS, MOST_EVALUATED, BufferRow, SampleBuffer
from lfsim.analysis.training.learner.recipe import Recipe
from lfsim.simcore.chunks import Played
from lfsim.simcore.encoding.forecast_layout import Forecast
from lfsim.simcore.encoding.layout import INPUTS, inputs_for, parts_of
from lfsim.simcore.engine.abilities import has_abilities
from lfsim.simcore.engine.state import Game
from lfsim.simcore.limits import MAX_PLAYERS
from lfsim.simcore.terms import ROUTE_NAMES
from lfsim.strategies.learned.network import AUXILIARY_OUTPUTS, NOBODY_WINS, OUTCOMES

# An auxiliary target is in units of so many points, or rounds.
_POINTS, _ROUNDS, _MOST_UNITS = 3, 3, 4
_SCORES = 3 * MAX_PLAYERS
_AFTERSTATES_IN_A_ROUND = 2


@dataclass
class Samples:
    """The rows of a buffer. All use the same inputs, since all are from one size of table."""

    used: np.ndarray  # the place of each of `inputs` among the network's
    players: int
    inputs: np.ndarray
    kind: np.ndarray
    value_targets: np.ndarray
    auxiliary_targets: np.ndarray
    evaluated: np.ndarray  # how many of the row's options and action values count
    options: np.ndarray
    action_values: np.ndarray

    def __len__(self) -> int:
        return len(self.inputs)

    def _by_row(self) -> list[np.ndarray]:
        return [getattr(self, field.name) for field in fields(self)[2:]]

    @staticmethod
    def joined(parts: Sequence["Samples"]) -> "Samples":
        by_row = map(np.concatenate, zip(*(part._by_row() for part in parts), strict=True))
        return Samples(parts[0].used, parts[0].players, *by_row)

    def all_inputs(self, count: int) -> np.ndarray:
        inputs = np.zeros((len(self), count), np.int8)
        inputs[:, self.used] = self.inputs
        return inputs

    def rows(self, rows: np.ndarray) -> "Samples":
        return Samples(self.used, self.players, *(array.take(rows, axis=0) for array in self._by_row()))


@cache
def _used_inputs(encoding: int, players: int, with_abilities: bool) -> np.ndarray:
    used = list(range(inputs_for(players)))
    for name, place in parts_of(Forecast, first=INPUTS) if encoding > 1 else ():
        part, seat, *_ = name.split(".")
        if part == "table" or (int(seat) < players and (with_abilities or part != "abilities")):
            used += range(place.start, place.stop)
    return np.array(used)


def used_inputs(encoding: int, game: Game) -> np.ndarray:
    """The others stay 0 in such a game, so learning skips them."""
    return _used_inputs(encoding, game.players, bool(has_abilities(game)))


def outcomes_of(played: Played) -> np.ndarray:
    """By game and seat: the shares of the win, for each seat clockwise from that one and for each route."""
    won = played.columns["won"]
    met = (played.columns["goals_met"] * won)[..., None] >> np.arange(3) & 1
    shares = met / met.sum(axis=2, keepdims=True).clip(1) / won.sum(axis=1).clip(1)[:, None, None]
    games, players = won.shape
    outcomes = np.zeros((games, players, OUTCOMES))
    for seat in range(players):
        outcomes[:, seat, : 3 * players] = np.roll(shares, -seat, axis=1).reshape(games, -1)
    outcomes[..., NOBODY_WINS] = ~won.any(axis=1, keepdims=True)
    return outcomes


def lambda_returns(predicted: np.ndarray, outcomes: np.ndarray, is_last: np.ndarray, td_lambda: float) -> np.ndarray:
    """For afterstates in order, episode after episode. An episode is one seat's game."""
    from scipy.signal import lfilter

    td_errors = np.where(is_last[:, None], outcomes, np.roll(predicted, -1, axis=0)) - predicted
    summed = np.vstack([lfilter([1], [1, -td_lambda], td_errors[::-1], axis=0)[::-1], np.zeros(OUTCOMES)])
    # The filter runs on through the next episode, so that part is taken out again.
    end = (np.flatnonzero(is_last) + 1)[np.cumsum(is_last) - is_last]
    return np.asarray(predicted + (summed[:-1] - td_lambda ** (end - np.arange(len(end)))[:, None] * summed[end]))


def _auxiliary_targets(rows: np.ndarray, played: Played, later: np.ndarray, has_later: np.ndarray) -> np.ndarray:
    """What each score gains by the rows `later`, and by the end; the rounds left; and flags for none and one."""
    players = played.columns["won"].shape[1]
    ends = np.stack([played.columns[route] for route in ROUTE_NAMES], axis=2)
    clockwise = (rows["seat"][:, None] + np.arange(players)) % players
    at_end = ends[rows["game"][:, None], clockwise].reshape(len(rows), 3 * players)
    scores = rows["scores"][:, : 3 * players]
    rounds_left = played.columns["rounds"][rows["game"], 0] - rows["round"]
    targets = np.zeros((len(rows), AUXILIARY_OUTPUTS), np.float32)
    targets[:, : 3 * players] = (np.where(has_later[:, None], scores[later], at_end) - scores) / _POINTS
    targets[:, _SCORES : _SCORES + 3 * players] = (at_end - scores) / _POINTS
    targets[:, 2 * _SCORES : 2 * _SCORES + 3] = np.c_[rounds_left / _ROUNDS, rounds_left == 0, rounds_left == 1]
    return targets.clip(-_MOST_UNITS, _MOST_UNITS)


def _by_row(stored: Any, kind: type, order: np.ndarray, *shape: int) -> np.ndarray:
    return np.frombuffer(stored, kind).reshape(BUFFER_ROWS + 1, *shape, -1)[order]


def samples_of(buffer: SampleBuffer, played: Played, recipe: Recipe, used: np.ndarray) -> Samples:
    rows = np.frombuffer(buffer.rows, BufferRow, min(buffer.count, BUFFER_ROWS))  # type: ignore[call-overload]
    players = played.columns["won"].shape[1]
    episode = rows["game"] * players + rows["seat"]
    order = np.argsort(episode, kind="stable")
    if buffer.count > BUFFER_ROWS:
        order = order[rows["game"][order] < rows["game"][-1]]
    rows, episode = rows[order], episode[order]

    targets = outcomes_of(played)[rows["game"], rows["seat"]]
    afterstates = np.flatnonzero(rows["kind"] == AFTERSTATE)
    is_last = np.diff(episode[afterstates], append=-1) != 0
    returns = lambda_returns(rows["predicted"][afterstates], targets[afterstates], is_last, recipe.td_lambda)
    # A decision takes the target of its episode's next afterstate, or else the game's outcome.
    following = np.searchsorted(afterstates, np.arange(len(rows)))
    has_next = np.append(episode[afterstates], -1)[following] == episode
    targets[has_next] = returns[following[has_next]]

    a_round_on = np.minimum(following + _AFTERSTATES_IN_A_ROUND, len(afterstates))
    has_later = np.append(episode[afterstates], -1)[a_round_on] == episode

    inputs = _by_row(buffer.inputs, np.int8, order)
    options = _by_row(buffer.options, np.int16, order, MOST_EVALUATED)
    if used[-1] >= INPUTS:
        inputs = np.hstack([inputs, _by_row(buffer.forecast_inputs, np.int8, order)])
        options = np.dstack([options, _by_row(buffer.consequences, np.int16, order, MOST_EVALUATED)])
    return Samples(
        used=used,
        players=players,
        inputs=inputs.take(used, axis=1),
        kind=rows["kind"],
        value_targets=targets.astype(np.float32),
        auxiliary_targets=_auxiliary_targets(rows, played, np.append(afterstates, 0)[a_round_on], has_later),
        evaluated=rows["evaluated"],
        options=options,
        action_values=rows["action_values"].astype(np.float32),
    )
