"""From played games to lessons: how things went after each rest, and which of a decision's options came to most."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np

from lfsim.analysis.training.learner.actor import AT_REST, MOST_ENTRIES, TRIED, Entry, Notebook
from lfsim.simcore.chunks import Played
from lfsim.simcore.encoding.layout import INPUTS, OPTION_INPUTS, inputs_for
from lfsim.simcore.native.structs import offset_of, size_of
from lfsim.strategies.learned.network import NOBODY_WINS, OUTCOMES

# How much of the surprise after a seat's next rest is laid to this one: the lambda of temporal-difference learning.
CREDIT = 0.4
_KINDS = dict.fromkeys(("game", "seat", "decision", "tried"), "i8")
_KINDS |= {"upshots": f"{TRIED}f8", "outcomes": f"{OUTCOMES}f8"}
_ENTRY = np.dtype(
    {
        "names": list(_KINDS),
        "formats": list(_KINDS.values()),
        "offsets": [offset_of(Entry, name) for name in _KINDS],
        "itemsize": size_of(Entry),
    }
)


@dataclass
class Lessons:
    """One row for each entry made at one size of table."""

    inputs: np.ndarray
    decision: np.ndarray  # or AT_REST
    outcomes: np.ndarray  # what the network should have foreseen
    tried: np.ndarray  # how many of the row's options and upshots count
    options: np.ndarray
    upshots: np.ndarray

    def __len__(self) -> int:
        return len(self.inputs)

    @staticmethod
    def joined(parts: Sequence["Lessons"]) -> "Lessons":
        return Lessons(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(Lessons)))

    def rows(self, rows: np.ndarray) -> "Lessons":
        return Lessons(*(getattr(self, field.name).take(rows, axis=0) for field in fields(self)))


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
    """For rests in order, seat after seat: the changes in outlook from each to its game's end, the later fainter."""
    from scipy.signal import lfilter

    changes = np.where(is_last[:, None], ending, np.roll(foreseen, -1, axis=0)) - foreseen
    summed = np.vstack([lfilter([1], [1, -CREDIT], changes[::-1], axis=0)[::-1], np.zeros(OUTCOMES)])
    # The filter runs on through the next seat's rests, so their part is taken out again.
    end = (np.flatnonzero(is_last) + 1)[np.cumsum(is_last) - is_last]
    return np.asarray(summed[:-1] - CREDIT ** (end - np.arange(len(end)))[:, None] * summed[end])


def lessons_of(notebook: Notebook, played: Played) -> Lessons:
    entries = np.frombuffer(notebook.entries, _ENTRY, min(notebook.count, MOST_ENTRIES))  # type: ignore[call-overload]
    players = played.columns["won"].shape[1]
    order = np.argsort(entries["game"] * players + entries["seat"], kind="stable")
    if notebook.count > MOST_ENTRIES:
        order = order[entries["game"][order] < entries["game"][-1]]
    entries = entries[order]
    owner, outcomes = entries["game"] * players + entries["seat"], outcomes_of(played)[entries["game"], entries["seat"]]
    rests = np.flatnonzero(entries["decision"] == AT_REST)
    foreseen = entries["outcomes"][rests]
    learned = foreseen + surprises(foreseen, outcomes[rests], np.diff(owner[rests], append=-1) != 0)
    # A decision should foresee what its seat's next rest should, or else the game's end.
    following = np.searchsorted(rests, np.arange(len(entries)))
    has_rest = np.append(owner[rests], -1)[following] == owner
    outcomes[has_rest] = learned[following[has_rest]]
    inputs = np.frombuffer(notebook.inputs, np.int8).reshape(-1, INPUTS)  # type: ignore[call-overload]
    options = np.frombuffer(notebook.options, np.int16).reshape(-1, TRIED, OPTION_INPUTS)  # type: ignore[call-overload]
    return Lessons(
        inputs=inputs[order, : inputs_for(players)],
        decision=entries["decision"],
        outcomes=outcomes.astype(np.float32),
        tried=entries["tried"],
        options=options[order],
        upshots=entries["upshots"].astype(np.float32),
    )
