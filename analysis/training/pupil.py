"""The player who is learning. It picks among its options by chance, and its choices are written down."""

from typing import Annotated

from lfsim.simcore.encoding.options import MOST_OPTIONS
from lfsim.simcore.encoding.parts import OptionSeen
from lfsim.simcore.engine.batch import Batch
from lfsim.simcore.engine.state import Game
from lfsim.simcore.engine.step import choice_of
from lfsim.simcore.engine.streams import LUCK_BITS, next_luck
from lfsim.simcore.native.compiling import kernel
from lfsim.simcore.native.layers import WEIGHED_ONE
from lfsim.simcore.native.structs import LINK, Record, record
from lfsim.simcore.terms import NO_CHOICE
from lfsim.strategies.base import Decider, Notes
from lfsim.strategies.learned.network import Inputs, Network, Outcomes, Thought, judge, odds_of, score_options, think
from lfsim.strategies.learned.plain_draws import plain_draw

MOST_CHOICES = 1 << 14


@record
class Choice(Record):
    game: int
    seat: int
    route: int
    decision: int
    options: int
    taken: int  # its place among them
    chance: float  # that it had of being taken
    outcomes: Outcomes  # as the network foresaw them


@record
class Notebook(Record):
    """The choices of some games. When it is full, `count` goes on and nothing more is written."""

    batch: Annotated[Batch, LINK]  # only to number the games
    count: int
    option_count: int
    choices: Annotated[list[Choice], MOST_CHOICES]
    inputs: Annotated[list[Inputs], MOST_CHOICES]
    options: Annotated[list[OptionSeen], MOST_CHOICES * MOST_OPTIONS]


@record
class Desk(Record):
    network: Annotated[Network, LINK]
    notebook: Annotated[Notebook, LINK]
    route: int
    is_learning: bool  # or else it is a past self, whose choices teach nothing
    odds: Annotated[list[float], MOST_OPTIONS]
    thought: Thought


@kernel
def _pick(desk: Desk, best: int, luck: float) -> tuple[int, float]:
    """An option's place, picked with odds that grow with its score, and the chance that it had."""
    scores, count, total = desk.thought.scores, desk.thought.options.count, 0.0
    for at in range(count):
        desk.odds[at] = odds_of((scores[at] - scores[best]) * (1 / WEIGHED_ONE))
        total += desk.odds[at]
    left = luck * total
    for at in range(count):
        left -= desk.odds[at]
        if left < 0:
            return at, desk.odds[at] / total
    return best, 1 / total


@kernel
def _write_down(desk: Desk, game: Game, taken: int, chance: float) -> None:
    notebook, thought = desk.notebook, desk.thought
    if notebook.count < MOST_CHOICES:
        judge(thought, desk.network)
        choice = notebook.choices[notebook.count]
        choice.game, choice.seat, choice.route = notebook.batch.played, game.seat, desk.route
        choice.decision, choice.options = game.decision, thought.options.count
        choice.taken, choice.chance, choice.outcomes = taken, chance, thought.outcomes
        notebook.inputs[notebook.count] = thought.inputs
        for at in range(choice.options):
            notebook.options[notebook.option_count + at] = thought.options.seen[at]
        notebook.option_count += choice.options
    notebook.count += 1


class Pupil(Decider):
    name = "pupil"
    _desk = Notes(Desk)

    def decide(self, game: Game) -> int:
        desk, choice = self._desk, plain_draw(game)
        if choice != NO_CHOICE:
            return choice
        think(desk.thought, desk.network, game, desk.route)
        taken = score_options(desk.thought, desk.network, game)
        if desk.is_learning:
            taken, chance = _pick(desk, taken, next_luck(self._stream) / (1 << LUCK_BITS))
            _write_down(desk, game, taken, chance)
        return choice_of(game, desk.thought.options.option[taken])
