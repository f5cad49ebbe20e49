"""`master`: it tries the options that the network favours, and takes the one that turns out best."""

from typing import Annotated

from lfsim.simcore.encoding.option_features import MOST_OPTIONS
from lfsim.simcore.engine.state import NOBODY, Game
from lfsim.simcore.engine.step import choice_of
from lfsim.simcore.engine.streams import next_luck
from lfsim.simcore.native.compiling import kernel
from lfsim.simcore.native.layers import WEIGHED_ONE
from lfsim.simcore.native.primitives import count_bits, lowest_bit, scratch
from lfsim.simcore.native.structs import Record, record
from lfsim.simcore.terms import NO_CHOICE
from lfsim.strategies.base import Parameter
from lfsim.strategies.learned.expert import Learned
from lfsim.strategies.learned.foresight import Foresight, imagine, new_foresight, play_on, prepare, take
from lfsim.strategies.learned.network import ANY_ROUTE, score_options, think
from lfsim.strategies.learned.plain_draws import plain_draw

_FIRST_LOOK = 8
# An option is dropped once it trails the leader by this many standard errors.
_BEHIND = 2.0


@record
class Trials(Record):
    """For each option: its last result, and the sums of its gaps to the options' mean and of their squares."""

    last: Annotated[list[float], MOST_OPTIONS]
    total: Annotated[list[float], MOST_OPTIONS]
    squares: Annotated[list[float], MOST_OPTIONS]


_new_trials = scratch(Trials)


@kernel
def _own_chance(foresight: Foresight, me: int) -> float:
    wins, route = foresight.wins[me], foresight.routes[me]
    return wins[0] + wins[1] + wins[2] if route == ANY_ROUTE else wins[route]


@kernel
def _leader(trials: Trials, among: int) -> int:
    leader = lowest_bit(among)
    while among:
        leader = lowest_bit(among) if trials.total[lowest_bit(among)] > trials.total[leader] else leader
        among &= among - 1
    return leader


@kernel
def _still_in(trials: Trials, among: int) -> int:
    leader, left = _leader(trials, among), among
    while left:
        at = lowest_bit(left)
        left &= left - 1
        gap = trials.total[leader] - trials.total[at]
        if at != leader and gap * gap >= _BEHIND * _BEHIND * (trials.squares[at] + trials.squares[leader]):
            among &= ~(1 << at)
    return among


class Master(Learned):
    """Plays `expert`'s likeliest options on for a while, many times, and lets the network judge where each led."""

    name = "master"
    budget = Parameter(400, 10, 1_000_000, "The most times that it plays on, for one decision")
    rounds = Parameter(1, 0, 20, "How many rounds further it plays before the network judges")
    breadth = Parameter(8.0, 0.0, 100.0, "It tries options whose log odds are this near the network's favourite")
    trust = Parameter(0.002, 0.0, 1.0, "The chance of winning that it adds for each unit of the network's log odds")

    def decide(self, game: Game) -> int:
        choice = plain_draw(game)
        if choice != NO_CHOICE:
            return choice
        thought, network, me = self._brain.thought, self._brain.network, game.seat
        think(thought, network, game, self.route - 1)
        favourite, options, scores = score_options(thought, network, game), thought.options, thought.scores
        foresight, trials, among = new_foresight(), _new_trials(), 0
        for at in range(options.count):
            among |= (scores[favourite] - scores[at] <= self.breadth * WEIGHED_ONE) << at
            trials.total[at] = trials.squares[at] = 0.0
        prepare(foresight)
        foresight.routes[me] = self.route - 1

        looks = spent = 0
        while count_bits(among) > 1 and spent < self.budget and not game.interrupt.raised:
            # All options meet the same luck.
            key, left, mean = next_luck(self._stream), among, 0.0
            while left:
                at = lowest_bit(left)
                left &= left - 1
                imagine(foresight, game, key)
                take(foresight, options.option[at])
                play_on(foresight, network, game.round + self.rounds, NOBODY if self.rounds else me)
                trials.last[at] = _own_chance(foresight, me)
                mean += trials.last[at] / count_bits(among)
            for at in range(options.count):
                if among >> at & 1:
                    gap = trials.last[at] - mean
                    trials.total[at] += gap + self.trust * (scores[at] - scores[favourite]) / WEIGHED_ONE
                    trials.squares[at] += gap * gap
            looks, spent = looks + 1, spent + count_bits(among)
            if looks >= _FIRST_LOOK:
                among = _still_in(trials, among)
        return choice_of(game, options.option[_leader(trials, among)])

    @classmethod
    def _effort(cls, values: dict[str, float]) -> float:
        return 8.0 * values["budget"]
