"""A Python function as a strategy. The engine pauses at its seat's decisions, so that many are put to it at once."""

import inspect
import threading
from collections.abc import Callable, Mapping
from typing import Annotated, Any

import numpy as np

from lfsim.simcore.encoding.agent_view import ACTION_COUNT, AgentView, fill_view, option_of_action
from lfsim.simcore.encoding.option_features import ACTIONS, legal_actions
from lfsim.simcore.engine.batch import Batch
from lfsim.simcore.engine.state import Game
from lfsim.simcore.engine.step import choice_of
from lfsim.simcore.native.structs import LINK, U8, Record, record
from lfsim.simcore.positions.choices import option_text
from lfsim.simcore.rulebook.rules import Rules
from lfsim.simcore.terms import NO_CHOICE
from lfsim.strategies.base import Decider, Notes

# From observations and masks, and perhaps `options`, to an action for each row.
PolicyFunction = Callable[..., Any]
# Few functions are written to be called from two threads at once.
_calling = threading.Lock()


@record
class Actions(Record):
    each: Annotated[list[U8], 1 << 30]  # only as many as are known have memory


@record
class Lane(Record):
    """One run of games among several that go on side by side."""

    batch: Annotated[Batch, LINK]
    actions: Annotated[Actions, LINK]  # those that are known: an answer, or all that a run stored
    known: int
    taken: int
    answer: int
    asker: int  # the number of the function that it waits for
    game: int  # and the row of that game among the chunk's
    with_options: bool
    seen: AgentView


@record
class _Seat(Record):
    lane: Annotated[Lane, LINK]
    function: int
    has_looked: bool  # in this game


class Policy(Decider):
    """A Python function decides for it."""

    name = "policy"
    _compiled_as = "the seat of a Python function"
    _seat = Notes(_Seat)

    def decide(self, game: Game) -> int:
        lane = self._seat.lane
        if lane.taken < lane.known:
            lane.taken += 1
            return choice_of(game, option_of_action(lane.actions.each[lane.taken - 1]))
        if not self._seat.has_looked:
            lane.seen.rivals_hash = 0
        self._seat.has_looked = True
        fill_view(lane.seen, game, lane.with_options)
        lane.asker, lane.game = self._seat.function, lane.batch.played
        game.interrupt.raised = True
        return NO_CHOICE


def is_function(named: Any) -> bool:
    return callable(named) and not isinstance(named, type | Decider)


def name_of_function(function: PolicyFunction) -> str:
    name = getattr(getattr(function, "func", function), "__name__", type(function).__name__)
    return "function" if name == "<lambda>" else str(name)


def wants_options(function: PolicyFunction) -> bool:
    try:
        return "options" in inspect.signature(getattr(function, "forward", function)).parameters
    except (TypeError, ValueError):  # a function written in C may not tell
        return False


def called(function: PolicyFunction, seen: Mapping[str, np.ndarray]) -> Any:
    more = {"options": seen["options"]} if "options" in seen else {}
    with _calling:
        return function(seen["observation"], seen["action_mask"], **more)


def action_numbers(given: Any, count: int) -> np.ndarray:
    """From a list, an array or a tensor. Raises ValueError, which says what was given in their place."""
    try:
        numbers = np.asarray(given)
    except Exception as error:  # each library refuses in its own way
        raise ValueError(f"something that NumPy cannot read ({error!s:.200})") from None
    if numbers.dtype.kind not in "iu":
        what = f"numbers of the type {numbers.dtype}" if numbers.dtype.kind in "fb" else f"{given!r:.60}"
        raise ValueError(f"{what}, where whole numbers from 0 to {ACTION_COUNT - 1} are needed")
    if numbers.size != count:
        raise ValueError(f"actions of the shape {numbers.shape}, where one is needed for each of {count} rows")
    return numbers.reshape(count).astype(np.int64)


def are_allowed(actions: np.ndarray, masks: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """For each action, whether the mask in its row allows it. A number that is no action's is never allowed."""
    in_range = actions.clip(0, ACTION_COUNT - 1)
    return np.asarray((in_range == actions) & (masks[rows, in_range] > 0))


def allowed_text(rules: Rules, game: Game) -> str:
    return ", ".join(f"{action} {option_text(rules, game, ACTIONS[action][1])}" for action in legal_actions(game))
