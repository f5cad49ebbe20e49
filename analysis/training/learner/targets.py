"""From a buffer of played games to training samples, with TD(lambda) targets for the value head."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np

from lfsim.analysis.training.learner.actor import AFTERSTATE, BUFFER_ROWS, MOST_EVALUATED, BufferRow, SampleBuffer
from lfsim.simcore.chunks import Played
from lfsim.simcore.encoding.layout import INPUTS, OPTION_INPUTS, inputs_for
from lfsim.strategies.learned.network import NOBODY_WINS, OUTCOMES

TD_LAMBDA = 0.4


@dataclass
class Samples:
    """The rows of a buffer, all from one size of table."""

    inputs: np.ndarray
    kind: np.ndarray
    value_targets: np.ndarray
    evaluated: np.ndarray  # how many of the row's options and action values count
    options: np.ndarray
    action_values: np.ndarray

    def __len__(self) -> int:
        return len(self.inputs)

    @staticmethod
    def joined(parts: Sequence["Samples"]) -> "Samples":
        return Samples(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(Samples)))

    def rows(self, rows: np.ndarray) -> "Samples":
        return Samples(*(getattr(self, field.name).take(rows, axis=0) for field in fields(self)))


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


def lambda_returns(predicted: np.ndarray, outcomes: np.ndarray, is_last: np.ndarray) -> np.ndarray:
    """For afterstates in order, episode after episode. An episode is one seat's game."""
    from scipy.signal import lfilter

    td_errors = np.where(is_last[:, None], outcomes, np.roll(predicted, -1, axis=0)) - predicted
    summed = np.vstack([lfilter([1], [1, -TD_LAMBDA], td_errors[::-1], axis=0)[::-1], np.zeros(OUTCOMES)])
    # The filter runs on through the next episode, so that part is taken out again.
    end = (np.flatnonzero(is_last) + 1)[np.cumsum(is_last) - is_last]
    return np.asarray(predicted + (summed[:-1] - TD_LAMBDA ** (end - np.arange(len(end)))[:, None] * summed[end]))


def samples_of(buffer: SampleBuffer, played: Played) -> Samples:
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
    returns = lambda_returns(rows["predicted"][afterstates], targets[afterstates], is_last)
    # A decision takes the target of its episode's next afterstate, or else the game's outcome.
    following = np.searchsorted(afterstates, np.arange(len(rows)))
    has_next = np.append(episode[afterstates], -1)[following] == episode
    targets[has_next] = returns[following[has_next]]

    inputs = np.frombuffer(buffer.inputs, np.int8).reshape(-1, INPUTS)  # type: ignore[call-overload]
    options = np.frombuffer(buffer.options, np.int16).reshape(-1, MOST_EVALUATED, OPTION_INPUTS)  # type: ignore[call-overload]
    return Samples(
        inputs=inputs[order, : inputs_for(players)],
        kind=rows["kind"],
        value_targets=targets.astype(np.float32),
        evaluated=rows["evaluated"],
        options=options[order],
        action_values=rows["action_values"].astype(np.float32),
    )
