"""Monte Carlo search: try each option, and let `adaptive` play the game out many times."""

from typing import Annotated, Any

from lfsim.simcore.engine.match import Hooks, Match, play_round
from lfsim.simcore.engine.scoring import score
from lfsim.simcore.engine.start_state import take_option
from lfsim.simcore.engine.state import Game
from lfsim.simcore.engine.step import choice_of, option_of
from lfsim.simcore.limits import MAX_PLAYERS
from lfsim.simcore.native.compiling import kernel, subroutine
from lfsim.simcore.native.layers import clear
from lfsim.simcore.native.primitives import call_hook, copy_bytes, count_bits, scratch
from lfsim.simcore.native.structs import Record, record, size_of
from lfsim.simcore.rulebook.rules import Rules
from lfsim.simcore.terms import DRAW_ON, NO_CHOICE
from lfsim.strategies.base import Decider, Notes, Parameter, fresh_mind
from lfsim.strategies.heuristic.builtins import Adaptive
from lfsim.strategies.hooks import compiled_hooks
from lfsim.strategies.lookahead import racing
from lfsim.strategies.lookahead.rollouts import ANY_ROUTE, start_rollout, win_share

_MIND_BYTES = size_of(Adaptive._layout_)
_POLICY_READS = Adaptive._reads
# After so many heats, an option drops out once it trails adaptive's own by so many standard errors.
_FIRST_HEATS, _BEHIND = 12, 1.5


@record
class _RolloutPolicy(Record):
    """The player who fills every seat of a rollout."""

    hooks: Hooks
    mind: Adaptive


@record
class _FullRollout(Record):
    match: Match
    minds: Annotated[list[Adaptive], MAX_PLAYERS]


_new_rollout = scratch(_FullRollout)


@subroutine
def _restart(rollout: _FullRollout, policy: _RolloutPolicy, game: Game, key: int) -> None:
    for who in range(game.players):
        copy_bytes(rollout.minds[who], policy.mind, _MIND_BYTES)
        rollout.match.chairs[who].hooks = policy.hooks
        rollout.match.chairs[who].mind = rollout.minds[who]  # type: ignore[assignment]
    # Its released games show the line. While it draws, adaptive reads no more of one than the fragments spent on it.
    start_rollout(rollout.match, game, key, _POLICY_READS, True)


@subroutine
def _play_out(rollout: _FullRollout, policy: _RolloutPolicy, game: Game, option: int, key: int) -> float:
    """Take an option, play to the end, and give the player's share of the win."""
    _restart(rollout, policy, game, key)
    take_option(rollout.match, option, False)
    while play_round(rollout.match):
        pass
    return win_share(rollout.match.game, rollout.match.game.winners, game.seat, ANY_ROUTE)


@kernel
def _margin(end: Game, me: int) -> float:
    """How far ahead of its nearest rival a player finished, as a share of the goal."""
    own = rival = 0.0
    for who in range(end.players):
        for route in range(3):
            progress = score(end.seats[who], route) / end.seats[who].goal[route]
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
    _policy = Notes(_RolloutPolicy)

    def decide(self, game: Game) -> int:
        rollout = _new_rollout()
        policy = self._policy
        _restart(rollout, policy, game, 0)
        usual = call_hook(policy.hooks.address[0][game.decision], rollout.minds[0], game, NO_CHOICE)
        if usual == DRAW_ON:
            return DRAW_ON
        best = own = option_of(game, usual)
        race = racing.new_race()
        clear(race)
        race.running = game.options
        next_cut = _FIRST_HEATS
        while racing.is_open(race, game, self.budget):
            key = racing.start_heat(race, self._stream)
            baseline = _play_out(rollout, policy, game, own, key)
            baseline += self.margin * _margin(rollout.match.game, game.seat)
            worst = own
            for option in range(64):
                if race.running >> option & 1 and option != own:
                    lead = _play_out(rollout, policy, game, option, key) - baseline
                    racing.add_lead(race, option, lead + self.margin * _margin(rollout.match.game, game.seat), 0.0)
                    if worst == own or race.total[option] < race.total[worst]:
                        worst = option
            best = racing.leader_of(race, own, self.doubt)
            if race.heats >= _FIRST_HEATS:
                racing.drop_behind(race, own, _BEHIND)
            # Now and then the worst goes too, so that the budget is spent on the close ones.
            if race.heats >= next_cut and count_bits(race.running) > 2:
                race.running &= ~(1 << worst)
                next_cut = race.heats + self.budget // (4 * count_bits(race.running) ** 2) + 1
        return choice_of(game, best)

    @classmethod
    def _prepare(cls, mind: Any, rules: Rules, players: int) -> None:
        mind._policy.hooks = compiled_hooks(Adaptive)
        copy_bytes(mind._policy.mind, fresh_mind(Adaptive, {}, rules, players), _MIND_BYTES)

    @classmethod
    def _effort(cls, values: dict[str, float]) -> float:
        return 10.0 * values["budget"]
