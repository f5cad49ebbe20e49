"""Monte Carlo search: try each option, and let `adaptive` play the game out many times."""

from math import sqrt
from typing import Annotated, Any

from lfsim.simcore.engine.scoring import score
from lfsim.simcore.engine.state import Game
from lfsim.simcore.engine.step import choice_of, option_of
from lfsim.simcore.engine.streams import next_luck
from lfsim.simcore.native.compiling import kernel
from lfsim.simcore.native.primitives import call_hook, count_bits, lowest_bit, scratch
from lfsim.simcore.native.structs import Record, record
from lfsim.simcore.rulebook.rules import Rules
from lfsim.simcore.terms import DRAW_ON, NO_CHOICE
from lfsim.strategies.base import Decider, Notes, Parameter
from lfsim.strategies.lookahead.rollouts import Policy, imagine, new_imagined, play_out, prepare_policy

_OPTIONS = 64
_FIRST_SAMPLE = 12


@record
class Tally(Record):
    """For each option, the sum and the sum of squares of its lead over the policy's own choice."""

    lead: Annotated[list[float], _OPTIONS]
    squares: Annotated[list[float], _OPTIONS]


_new_tally = scratch(Tally)


@kernel
def _margin(end: Game, me: int) -> float:
    """How far ahead of its nearest rival a player finished, as a share of the goal."""
    own = rival = 0.0
    for who in range(end.players):
        for route in range(3):
            progress = score(end.seats[who], route) / end.rules.goal[route]
            if who == me:
                own = max(own, progress)
            else:
                rival = max(rival, progress)
    return own - rival


class Search(Decider):
    """Plays each option out many times with `adaptive` in every seat, and takes the one that wins most."""

    name = "search"
    budget = Parameter(120, 10, 1_000_000, "The most games it plays out for one decision")
    doubt = Parameter(0.8, 0.0, 4.0, "Standard errors by which an option must beat adaptive's own choice")
    margin = Parameter(1.0, 0.0, 5.0, "Weight on the winning margin beside the win, which steadies the estimate")
    _policy = Notes(Policy)

    def decide(self, game: Game) -> int:
        imagined, tally, policy = new_imagined(), _new_tally(), self._policy
        imagine(imagined, policy, game, 0)
        usual = call_hook(policy.hooks.address[0][game.decision], imagined.minds[0], game, NO_CHOICE)
        if usual == DRAW_ON:
            return DRAW_ON
        own = option_of(game, usual)
        rivals = game.options & ~(1 << own)
        for option in range(_OPTIONS):
            tally.lead[option] = tally.squares[option] = 0.0

        # All options meet the same luck. Those that fall behind are dropped, and the rest get the budget.
        spent, games, next_look = 0, 0, _FIRST_SAMPLE
        best, best_lead = own, 0.0
        while rivals and spent < self.budget and not game.interrupt.raised:
            key = next_luck(self._stream)
            baseline = play_out(imagined, policy, game, own, key)
            baseline += self.margin * _margin(imagined.match.game, game.seat)
            games += 1
            spent += 1 + count_bits(rivals)
            best, best_lead, left = own, 0.0, rivals
            worst, worst_lead = own, 1e9
            while left:
                option = lowest_bit(left)
                left &= left - 1
                lead = play_out(imagined, policy, game, option, key) - baseline
                lead += self.margin * _margin(imagined.match.game, game.seat)
                tally.lead[option] += lead
                tally.squares[option] += lead * lead
                error = sqrt(tally.squares[option])
                if tally.lead[option] - self.doubt * error > best_lead:
                    best, best_lead = option, tally.lead[option] - self.doubt * error
                if tally.lead[option] < worst_lead:
                    worst, worst_lead = option, tally.lead[option]
                if games >= _FIRST_SAMPLE and tally.lead[option] <= -1.5 * error:
                    rivals &= ~(1 << option)
            if games >= next_look and count_bits(rivals) > 1:
                rivals &= ~(1 << worst)
                next_look = games + self.budget // (4 * count_bits(rivals | 1 << own) ** 2) + 1
        return choice_of(game, best)

    @classmethod
    def _prepare(cls, mind: Any, rules: Rules, players: int) -> None:
        prepare_policy(mind._policy, rules, players)

    @classmethod
    def _effort(cls, values: dict[str, float]) -> float:
        return 10.0 * values["budget"]
