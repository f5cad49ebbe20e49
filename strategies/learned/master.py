"""`master`: it tries the options that the network favours, and takes the one that turns out best."""

from collections.abc import Mapping
from typing import Annotated

from lfsim.simcore.encoding.option_features import MOST_OPTIONS
from lfsim.simcore.engine.start_state import copy_game, take_option
from lfsim.simcore.engine.state import NOBODY, Game
from lfsim.simcore.engine.step import choice_of, step_in_turn
from lfsim.simcore.native.compiling import kernel, subroutine
from lfsim.simcore.native.layers import WEIGHED_ONE, clear
from lfsim.simcore.native.primitives import count_bits, lowest_bit, scratch
from lfsim.simcore.native.structs import Record, record
from lfsim.simcore.terms import DRAWING, ROUND_OVER
from lfsim.strategies.assets import Asset
from lfsim.strategies.base import Notes, Parameter
from lfsim.strategies.learned import shipped
from lfsim.strategies.learned.action_values import RestOfRound, own_chance, value_after_round
from lfsim.strategies.learned.chances import Rollout, new_rollout, play_on, prepare, restart
from lfsim.strategies.learned.close_calls import stakes_of, unless_unsound
from lfsim.strategies.learned.expert import Learned
from lfsim.strategies.learned.network import Activations, Network, forward, greedy_option, score_options
from lfsim.strategies.lookahead import racing
from lfsim.strategies.lookahead.racing import Race
from lfsim.strategies.lookahead.rollouts import ANY_ROUTE
from lfsim.strategies.plain_draws import is_plain_draw, plain_draw

# After so many heats, an option drops out once it trails the leader by so many standard errors. By encoding.
_FIRST_HEATS, _BEHIND = (8, 4), (2.0, 1.5)
# With encoding 2, a turn's options are first judged as the round ends. Those within this chance of the best go on
# to the race, where that first judgement counts as so many heats.
_SCREEN, _HEATS_OF_SCREEN = 0.08, 8.0
# A draw's rollouts are far noisier than a turn's, so the policy is trusted more there and fewer options are tried.
_TRUST_IN_DRAWS, _BREADTH_OF_DRAWS = 4.0, 0.5


@record
class _Entrants(Record):
    prior: Annotated[list[float], MOST_OPTIONS]
    value: Annotated[list[float], MOST_OPTIONS]
    round_end: Annotated[list[Game], MOST_OPTIONS]


_new_entrants = scratch(_Entrants)


@kernel
def _narrowing(activations: Activations, network: Network, game: Game, route: int) -> float:
    """The share of its breadth that a decision is worth."""
    if not network.has_forecast:
        return 1.0
    chance = own_chance(activations, network, route)
    if game.decision == DRAWING:
        return _BREADTH_OF_DRAWS * max(stakes_of(chance), 0.0)
    return min(12 * chance * (1 - chance), 1.0)


@kernel
def _screen(race: Race, entrants: _Entrants, count: int) -> None:
    """Keep the options near the best. Those of one value lead to one position, so only the likeliest stays."""
    for at in range(count):
        race.total[at] = _HEATS_OF_SCREEN * (entrants.value[at] + entrants.prior[at])
    best = racing.leader_of(race, lowest_bit(race.running), 0.0)
    least = race.total[best] - _HEATS_OF_SCREEN * _SCREEN * max(stakes_of(entrants.value[best]), 0.0)
    for at in range(count):
        is_out = race.total[at] < least
        for other in range(count):
            is_twin = other != at and race.running >> other & 1 and entrants.value[other] == entrants.value[at]
            is_out |= bool(is_twin and race.total[other] >= race.total[at])
        race.running &= ~(is_out << at)


@subroutine
def _play_out_round(end: Game, rollout: Rollout, network: Network, game: Game, option: int) -> None:
    """No luck comes before the round's end, so all of an option's rollouts can begin there."""
    copy_game(end, game)
    step_in_turn(end, option)
    for who in range(game.players):
        rollout.activations[who].rivals_hash = 0
    while end.decision != ROUND_OVER:
        step_in_turn(end, greedy_option(rollout.activations[end.seat], network, end, rollout.routes[end.seat], True))


class Master(Learned):
    """Plays `expert`'s likeliest options on for a while, many times, and lets the network judge where each led."""

    name = "master"
    budget = Parameter(48, 10, 1_000_000, "The most times that it plays on, for one decision")
    rounds = Parameter(2, 0, 20, "How many rounds further it plays before the network judges")
    breadth = Parameter(8.0, 0.0, 100.0, "It tries options whose log odds are this near the network's favourite")
    trust = Parameter(0.002, 0.0, 1.0, "The chance of winning that it adds for each unit of the network's log odds")
    _version = Notes(int)  # set only for a stored run: in version 1, imagined rivals see its line
    _rest = Notes(RestOfRound)

    def decide(self, game: Game) -> int:
        if game.decision == DRAWING and is_plain_draw(game):
            return plain_draw(game)
        activations, network = self._evaluator.activations, self._evaluator.network
        options, scores = activations.options, activations.scores
        route = self.route - 1
        forward(activations, network, game, route)
        top_score = scores[score_options(activations, network, game)]
        breadth = self.breadth * _narrowing(activations, network, game, route)
        trust = self.trust * (_TRUST_IN_DRAWS if network.has_forecast and game.decision == DRAWING else 1.0)
        race, entrants = racing.new_race(), _new_entrants()
        clear(race)
        for at in range(options.count):
            entrants.prior[at] = trust * (scores[at] - top_score) / WEIGHED_ONE
            entrants.value[at] = 0.0
            race.running |= (top_score - scores[at] <= breadth * WEIGHED_ONE) << at
        rollout = new_rollout()
        prepare(rollout)
        rollout.routes[game.seat] = route
        budget = self.budget
        is_screened = network.has_forecast and game.decision != DRAWING and count_bits(race.running) > 1
        if is_screened:
            own = rollout.activations[game.seat]
            for at in range(options.count):
                if race.running >> at & 1:
                    entrants.value[at] = value_after_round(own, self._rest, network, game, route, options.option[at])
            _screen(race, entrants, options.count)
            budget = budget if self.rounds else 0
            for at in range(options.count if racing.is_open(race, game, budget) else 0):
                if race.running >> at & 1:
                    _play_out_round(entrants.round_end[at], rollout, network, game, options.option[at])
        wins = rollout.wins[game.seat]
        while racing.is_open(race, game, budget):
            key = racing.start_heat(race, self._stream)
            mean = 0.0
            for at in range(options.count):
                if race.running >> at & 1:
                    restart(rollout, entrants.round_end[at] if is_screened else game, key, self._version == 1)
                    if not is_screened:
                        take_option(rollout.match, options.option[at], True)
                    play_on(rollout, network, game.round + self.rounds, NOBODY if self.rounds else game.seat)
                    race.results[at] = wins[0] + wins[1] + wins[2] if route == ANY_ROUTE else wins[route]
                    mean += race.results[at] / count_bits(race.running)
            for at in range(options.count):
                if race.running >> at & 1:
                    racing.add_lead(race, at, race.results[at] - mean, entrants.prior[at])
            if race.heats >= _FIRST_HEATS[int(network.has_forecast)]:
                leader = racing.leader_of(race, lowest_bit(race.running), 0.0)
                racing.drop_behind(race, leader, _BEHIND[int(network.has_forecast)])
        option = options.option[racing.leader_of(race, lowest_bit(race.running), 0.0)]
        return choice_of(game, unless_unsound(activations, network, game, route, option))

    @classmethod
    def _defaults_with(cls, defaults: dict[str, float], assets: Mapping[str, Asset]) -> dict[str, float]:
        """With a network of encoding 1 it stays as it was released."""
        return defaults | ({"budget": 400, "rounds": 1} if shipped.is_of_first_encoding(assets) else {})

    @classmethod
    def _effort(cls, values: dict[str, float]) -> float:
        return 10.0 * values["budget"] * max(values["rounds"], 1)
