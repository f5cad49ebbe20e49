"""The player who is learning. It picks among its options by chance, and writes down what each would come to."""

from typing import Annotated

from lfsim.simcore.encoding.layout import OptionSeen
from lfsim.simcore.encoding.option_features import MOST_OPTIONS
from lfsim.simcore.engine.batch import Batch
from lfsim.simcore.engine.state import Game
from lfsim.simcore.engine.step import apply_to_turn, choice_of
from lfsim.simcore.engine.streams import LUCK_BITS, Stream, next_luck
from lfsim.simcore.native.compiling import kernel, subroutine
from lfsim.simcore.native.layers import WEIGHED_ONE
from lfsim.simcore.native.primitives import count_bits, lowest_bit
from lfsim.simcore.native.structs import LINK, Record, record
from lfsim.simcore.terms import DECISIONS, DRAWING, NO_CHOICE, STOP
from lfsim.strategies.base import Decider, Notes
from lfsim.strategies.learned.network import Inputs, Network, Outcomes, Thought, odds_of, score_options, think
from lfsim.strategies.learned.plain_draws import plain_draw
from lfsim.strategies.learned.upshots import (
    copy_game,
    is_turn_over,
    is_won,
    judge_at_rest,
    scratch_game,
    upshot,
)

MOST_ENTRIES = 1 << 13
# The most options of one decision that are tried.
TRIED = 4
AT_REST = DECISIONS
# Trying costs a dozen passes of the network, so it is kept for a share of decisions that grows with the doubt.
_LEAST_TRIED, _TRIED_PER_DOUBT, _MOST_TRIED = 0.08, 0.6, 0.25
# Draws are the easiest decisions to learn.
_DRAWS_TRIED = 0.6
_SHARPNESS_IN_PLAY, _SHARPNESS_IN_TRYING = 2.0, 0.5


@record
class Entry(Record):
    """A decision whose options were tried, or a rest."""

    game: int
    seat: int
    decision: int  # or AT_REST
    tried: int
    upshots: Annotated[list[float], TRIED]
    outcomes: Outcomes  # as the network foresaw them, at rest


@record
class Notebook(Record):
    """The entries of some games. When it is full, `count` goes on and only the last place is written over."""

    batch: Annotated[Batch, LINK]  # only to number the games
    count: int
    entries: Annotated[list[Entry], MOST_ENTRIES + 1]
    inputs: Annotated[list[Inputs], MOST_ENTRIES + 1]
    options: Annotated[list[Annotated[list[OptionSeen], TRIED]], MOST_ENTRIES + 1]


@record
class Desk(Record):
    network: Annotated[Network, LINK]
    notebook: Annotated[Notebook, LINK]
    route: int
    is_learning: bool  # or else it is a past self, whose choices teach nothing
    odds: Annotated[list[float], MOST_OPTIONS]
    trying: Annotated[list[int], TRIED]
    thought: Thought


@kernel
def _share(stream: Stream) -> float:
    return next_luck(stream) / (1 << LUCK_BITS)


@kernel
def _set_odds(desk: Desk, best: int, sharpness: float) -> float:
    """Give each option odds that grow with its score, 1 for the best. Their sum is returned."""
    scores, total = desk.thought.scores, 0.0
    for at in range(desk.thought.options.count):
        desk.odds[at] = odds_of((scores[at] - scores[best]) * (sharpness / WEIGHED_ONE))
        total += desk.odds[at]
    return total


@kernel
def _pick(desk: Desk, stream: Stream) -> int:
    """An option's place, by the odds. They are then set below 0, so that it is not picked again."""
    count, total, picked = desk.thought.options.count, 0.0, 0
    for at in range(count):
        total += max(desk.odds[at], 0.0)
    left = _share(stream) * total
    for at in range(count):
        if desk.odds[at] >= 0 and left >= 0:
            picked, left = at, left - desk.odds[at]
    desk.odds[picked] = -1.0
    return picked


@kernel
def _new_entry(desk: Desk, seat: int, decision: int) -> int:
    notebook = desk.notebook
    place = min(notebook.count, MOST_ENTRIES)
    entry = notebook.entries[place]
    entry.game, entry.seat = notebook.batch.played, seat
    entry.decision, entry.tried, entry.outcomes = decision, 0, desk.thought.outcomes
    notebook.inputs[place] = desk.thought.inputs
    notebook.count += 1
    return place


@subroutine
def _try_options(desk: Desk, game: Game, best: int, stream: Stream) -> None:
    """The best and a few others, picked with gentler odds than in play so that a slighted option is looked at."""
    thought, place = desk.thought, _new_entry(desk, game.seat, game.decision)
    entry = desk.notebook.entries[place]
    entry.tried = min(thought.options.count, TRIED)
    _set_odds(desk, best, _SHARPNESS_IN_TRYING)
    desk.odds[best] = -1.0
    for number in range(entry.tried):
        at = _pick(desk, stream) if number else best
        desk.trying[number] = thought.options.option[at]
        desk.notebook.options[place][number] = thought.options.seen[at]
    for number in range(entry.tried):
        entry.upshots[number] = upshot(thought, desk.network, game, desk.route, desk.trying[number], stream)


@subroutine
def _note_any_rest(desk: Desk, game: Game, option: int) -> None:
    if game.decision == DRAWING and option != STOP:
        return
    copy = scratch_game()
    copy_game(copy, game)
    if game.decision != DRAWING:
        apply_to_turn(copy, option)
        if not is_turn_over(copy, game.seat) or is_won(copy):
            return
    judge_at_rest(desk.thought, desk.network, copy, game.seat, desk.route)
    _new_entry(desk, game.seat, AT_REST)


@kernel
def _choose(desk: Desk, game: Game, stream: Stream) -> int:
    thought = desk.thought
    think(thought, desk.network, game, desk.route)
    best = score_options(thought, desk.network, game)
    if not desk.is_learning:
        return thought.options.option[best]
    doubt = 1 - 1 / _set_odds(desk, best, 1.0)
    _set_odds(desk, best, _SHARPNESS_IN_PLAY)
    option = thought.options.option[_pick(desk, stream)]
    share_tried = min(_LEAST_TRIED + _TRIED_PER_DOUBT * doubt, _MOST_TRIED)
    if _share(stream) < share_tried * (_DRAWS_TRIED if game.decision == DRAWING else 1.0):
        _try_options(desk, game, best, stream)
    return option


class Pupil(Decider):
    """It must be asked even where it has no choice, or it would miss some of its rests."""

    name = "pupil"
    _desk = Notes(Desk)

    def decide(self, game: Game) -> int:
        desk, choice = self._desk, plain_draw(game)
        if choice != NO_CHOICE:
            return choice
        option = lowest_bit(game.options) if count_bits(game.options) == 1 else _choose(desk, game, self._stream)
        if desk.is_learning:
            _note_any_rest(desk, game, option)
        return choice_of(game, option)
