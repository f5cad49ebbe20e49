"""`master`: it tries the options that the network favours, and takes the one that turns out best."""

from lfsim.simcore.engine.start_state import take_option
from lfsim.simcore.engine.state import NOBODY, Game
from lfsim.simcore.engine.step import choice_of
from lfsim.simcore.native.layers import WEIGHED_ONE, clear
from lfsim.simcore.native.primitives import count_bits, lowest_bit
from lfsim.simcore.terms import DRAWING
from lfsim.strategies.base import Notes, Parameter
from lfsim.strategies.learned.chances import new_rollout, play_on, prepare, restart
from lfsim.strategies.learned.expert import Learned
from lfsim.strategies.learned.network import calculated, forward, score_options
from lfsim.strategies.lookahead import racing
from lfsim.strategies.lookahead.rollouts import ANY_ROUTE
from lfsim.strategies.plain_draws import is_plain_draw, plain_draw

# After so many heats, an option drops out once it trails the leader by so many standard errors.
_FIRST_HEATS, _BEHIND = 8, 2.0


class Master(Learned):
    """Plays `expert`'s likeliest options on for a while, many times, and lets the network judge where each led."""

    name = "master"
    budget = Parameter(400, 10, 1_000_000, "The most times that it plays on, for one decision")
    rounds = Parameter(1, 0, 20, "How many rounds further it plays before the network judges")
    breadth = Parameter(8.0, 0.0, 100.0, "It tries options whose log odds are this near the network's favourite")
    trust = Parameter(0.002, 0.0, 1.0, "The chance of winning that it adds for each unit of the network's log odds")
    _version = Notes(int)  # set only for a stored run: in version 1, imagined rivals see its line

    def decide(self, game: Game) -> int:
        if game.decision == DRAWING and is_plain_draw(game):
            return plain_draw(game)
        activations, network = self._evaluator.activations, self._evaluator.network
        options, scores = activations.options, activations.scores
        route = self.route - 1
        forward(activations, network, game, route)
        favourite = score_options(activations, network, game)
        sound = calculated(activations, network, game, route, favourite)
        if sound != favourite:
            return choice_of(game, options.option[sound])
        top_score = scores[favourite]
        race = racing.new_race()
        clear(race)
        for at in range(options.count):
            if top_score - scores[at] <= self.breadth * WEIGHED_ONE:
                race.running |= 1 << at
        rollout = new_rollout()
        prepare(rollout)
        rollout.routes[game.seat] = route
        wins = rollout.wins[game.seat]
        while racing.is_open(race, game, self.budget):
            key = racing.start_heat(race, self._stream)
            mean = 0.0
            for at in range(options.count):
                if race.running >> at & 1:
                    restart(rollout, game, key, self._version == 1)
                    take_option(rollout.match, options.option[at], True)
                    play_on(rollout, network, game.round + self.rounds, NOBODY if self.rounds else game.seat)
                    race.results[at] = wins[0] + wins[1] + wins[2] if route == ANY_ROUTE else wins[route]
                    mean += race.results[at] / count_bits(race.running)
            for at in range(options.count):
                if race.running >> at & 1:
                    prior = self.trust * (scores[at] - top_score) / WEIGHED_ONE
                    racing.add_lead(race, at, race.results[at] - mean, prior)
            if race.heats >= _FIRST_HEATS:
                racing.drop_behind(race, racing.leader_of(race, lowest_bit(race.running), 0.0), _BEHIND)
        return choice_of(game, options.option[racing.leader_of(race, lowest_bit(race.running), 0.0)])

    @classmethod
    def _effort(cls, values: dict[str, float]) -> float:
        return 8.0 * values["budget"]
