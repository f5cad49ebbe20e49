"""From played games to lessons: for each choice, how things went compared with what the network foresaw."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np

from lfsim.analysis.training.pupil import MOST_CHOICES, Choice, Notebook
from lfsim.simcore.chunks import Played
from lfsim.simcore.encoding.parts import INPUTS, OPTION_INPUTS, inputs_for
from lfsim.simcore.native.structs import offset_of, size_of
from lfsim.strategies.learned.network import ANY_ROUTE, NOBODY_WINS, OUTCOMES

# How much of a seat's next surprise is laid to this choice: the lambda of generalised advantage estimation.
CREDIT = 0.78
# A choice that was all but sure teaches the policy little. Few are kept, and each counts for those left out.
_LEAST_KEPT, _KEPT_PER_DOUBT = 0.25, 3.0
_KINDS = dict.fromkeys(("game", "seat", "route", "decision", "options", "taken"), "i8")
_KINDS |= {"chance": "f8", "outcomes": f"{OUTCOMES}f8"}
_CHOICE = np.dtype(
    {
        "names": list(_KINDS),
        "formats": list(_KINDS.values()),
        "offsets": [offset_of(Choice, name) for name in _KINDS],
        "itemsize": size_of(Choice),
    }
)


def spans(first: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """The places of several runs, one after another."""
    ends = np.cumsum(counts)
    return np.repeat(first - ends + counts, counts) + np.arange(counts.sum())


@dataclass
class Lessons:
    """One row for each choice made at one size of table, but `options`, which has one for each option."""

    inputs: np.ndarray
    decision: np.ndarray
    route: np.ndarray
    option_count: np.ndarray
    taken: np.ndarray
    chance: np.ndarray
    weight: np.ndarray
    advantage: np.ndarray
    outcomes: np.ndarray  # what the network should have foreseen
    options: np.ndarray

    def __len__(self) -> int:
        return len(self.inputs)

    @staticmethod
    def joined(parts: Sequence["Lessons"]) -> "Lessons":
        return Lessons(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(Lessons)))

    def rows(self, rows: np.ndarray) -> "Lessons":
        first = np.cumsum(self.option_count) - self.option_count
        options = self.options[spans(first[rows], self.option_count[rows])]
        return Lessons(**{field.name: getattr(self, field.name)[rows] for field in fields(self)[:-1]}, options=options)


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


def surprises(foreseen: np.ndarray, ending: np.ndarray, is_last: np.ndarray) -> np.ndarray:
    """For choices in order, seat after seat: the changes in outlook from each to its game's end, the later fainter."""
    from scipy.signal import lfilter

    changes = np.where(is_last[:, None], ending, np.roll(foreseen, -1, axis=0)) - foreseen
    summed = np.vstack([lfilter([1], [1, -CREDIT], changes[::-1], axis=0)[::-1], np.zeros(OUTCOMES)])
    # The filter runs on through the next seat's choices, so their part is taken out again.
    end = (np.flatnonzero(is_last) + 1)[np.cumsum(is_last) - is_last]
    return np.asarray(summed[:-1] - CREDIT ** (end - np.arange(len(end)))[:, None] * summed[end])


def lessons_of(notebook: Notebook, played: Played, generator: np.random.Generator) -> Lessons:
    choices = np.frombuffer(notebook.choices, _CHOICE, min(notebook.count, MOST_CHOICES))  # type: ignore[call-overload]
    first_option, players = np.cumsum(choices["options"]) - choices["options"], played.columns["won"].shape[1]
    order = np.argsort(choices["game"] * players + choices["seat"], kind="stable")
    if notebook.count > MOST_CHOICES:
        order = order[choices["game"][order] < choices["game"][-1]]
    choices = choices[order]
    is_last = np.diff(choices["game"] * players + choices["seat"], append=-1) != 0
    surprise = surprises(choices["outcomes"], outcomes_of(played)[choices["game"], choices["seat"]], is_last)
    counts = (choices["route"][:, None] == np.arange(3)) | (choices["route"][:, None] == ANY_ROUTE)

    share_kept = (_KEPT_PER_DOUBT * (1 - choices["chance"])).clip(_LEAST_KEPT, 1)
    kept = np.flatnonzero(generator.random(len(choices)) < share_kept)
    choices, order, surprise = choices[kept], order[kept], surprise[kept]
    inputs = np.frombuffer(notebook.inputs, np.int8).reshape(-1, INPUTS)  # type: ignore[call-overload]
    options = np.frombuffer(notebook.options, np.int16).reshape(-1, OPTION_INPUTS)  # type: ignore[call-overload]
    return Lessons(
        inputs=inputs[order, : inputs_for(players)],
        decision=choices["decision"],
        route=choices["route"],
        option_count=choices["options"],
        taken=choices["taken"],
        chance=choices["chance"].astype(np.float32),
        weight=(1 / share_kept[kept]).astype(np.float32),
        advantage=(surprise[:, :3] * counts[kept]).sum(axis=1).astype(np.float32),
        outcomes=(choices["outcomes"] + surprise).astype(np.float32),
        options=options[spans(first_option[order], choices["options"])],
    )
