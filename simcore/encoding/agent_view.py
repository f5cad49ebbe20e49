"""What an agent from another library is given at a decision, and the numbers of its actions."""

from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np

from lfsim.simcore.encoding.layout import INPUTS, OPTION_INPUTS, Observation, OptionSeen
from lfsim.simcore.encoding.observation import observe, observe_own, rivals_hash
from lfsim.simcore.encoding.option_features import ACTIONS, Options, describe
from lfsim.simcore.engine.state import Game
from lfsim.simcore.native.compiling import kernel, shared
from lfsim.simcore.native.layers import clear
from lfsim.simcore.native.primitives import lowest_bit, scratch
from lfsim.simcore.native.structs import I8, Record, column_of, offset_of, record
from lfsim.simcore.terms import DECISIONS

ACTION_COUNT = len(ACTIONS)
# By decision and option: its place in the flat list of actions. And for any byte, the option of that action.
ACTION_NUMBERS = np.full((DECISIONS, 64), -1)
ACTION_NUMBERS[tuple(zip(*ACTIONS, strict=True))] = range(ACTION_COUNT)
_OPTIONS = np.array([option for _, option in ACTIONS] + [0] * (256 - ACTION_COUNT))
_new_options = scratch(Options)


@record
class AgentView(Record):
    rivals_hash: int  # when they were last observed. It must be set to 0 for a new game
    seat: int
    observation: Observation
    action_mask: Annotated[list[I8], ACTION_COUNT]
    options: Annotated[list[OptionSeen], ACTION_COUNT]


_PARTS: dict[str, tuple[Any, ...]] = {
    "observation": (np.int16, INPUTS),
    "action_mask": (np.int8, ACTION_COUNT),
    "options": (np.int16, ACTION_COUNT, OPTION_INPUTS),
}


def arrays_of(records: Sequence[Any], with_options: bool) -> dict[str, np.ndarray]:
    """The field `seen` of each record, as arrays with a row for each. They share the records' memory."""
    start = offset_of(type(records[0]), "seen")
    wanted = (name for name in _PARTS if with_options or name != "options")
    return {name: column_of(records, start + offset_of(AgentView, name), *_PARTS[name]) for name in wanted}


@kernel
def action_of(game: Game, option: int) -> int:
    return ACTION_NUMBERS[game.decision, option]


@kernel
def option_of_action(action: int) -> int:
    return _OPTIONS[action]


@shared("the observation")
def fill_view(view: AgentView, game: Game, with_options: bool) -> None:
    rivals = rivals_hash(game)
    if rivals == view.rivals_hash and game.seat == view.seat:
        observe_own(view.observation, game)
    else:
        observe(view.observation, game)
    view.rivals_hash, view.seat = rivals, game.seat
    if with_options:
        for action in range(ACTION_COUNT):
            if view.action_mask[action]:
                clear(view.options[action])
        described = _new_options()
        describe(described, game)
        for at in range(described.count):
            view.options[action_of(game, described.option[at])] = described.seen[at]
    clear(view.action_mask)
    left = game.options
    while left:
        view.action_mask[action_of(game, lowest_bit(left))] = True
        left &= left - 1
