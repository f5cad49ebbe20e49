"""`novice`, `casual` and `regular`: `expert-1`'s network with three human failings, each in its own measure.

A choice depends on the position alone, so a game that is taken up again goes on as it would have.
"""

import json
from functools import cache

from lfsim.simcore.encoding.forecast import forecast_for
from lfsim.simcore.encoding.layout import Observation, OptionSeen, SeatSeen, as_cell, as_tree
from lfsim.simcore.encoding.observation import observe
from lfsim.simcore.engine.state import Game
from lfsim.simcore.engine.step import choice_of
from lfsim.simcore.native.compiling import kernel, subroutine
from lfsim.simcore.native.layers import WEIGHED_ONE
from lfsim.simcore.terms import (
    ACTING,
    ATTRACTING,
    DRAWING,
    EXTINGUISH,
    EXTINGUISHING,
    FLOWER,
    LONELINESS,
    MOVE,
    MOVING,
    NO_BONUS,
    PLACING,
    PLANT,
    PLANTING,
    SOLITARY,
    WATER,
    WIND,
)
from lfsim.strategies.assets import Asset
from lfsim.strategies.base import Notes, Parameter
from lfsim.strategies.learned import shipped
from lfsim.strategies.learned.expert import Learned
from lfsim.strategies.learned.network import Activations, Network, run_hidden_layers, score_options
from lfsim.strategies.lookahead.rollouts import ANY_ROUTE
from lfsim.strategies.plain_draws import is_plain_draw, plain_draw

CALIBRATED_FILE = shipped.FOLDER / "levels.json"
# An overlooked rival seems to lack at least so many points on every route.
_HARMLESS = 6
# So many of the elements printed on a card tempt as much as a point does.
_ELEMENTS_A_POINT = 3


@kernel
def _underrate_bust(seen: Observation, optimism: float) -> None:
    """Take that share of the solitary cards still to come for harmless ones."""
    shared, own = seen.shared, seen.seats[0]
    # It knows which card it has just put on top of its deck.
    if own.on_top_size or not shared.bust_chance:
        return
    shared.bust_chance -= round(optimism * shared.bust_chance)
    for cards in (shared.next_card, own.deck):
        forgotten = round(optimism * cards[SOLITARY])
        cards[SOLITARY] -= forgotten
        cards[LONELINESS] -= forgotten


@kernel
def _overlook(rival: SeatSeen) -> None:
    """Make a rival seem far from every goal, and unable to rob anyone or take the fire."""
    rival.fire_in_reach = rival.kinds_in_reach = rival.steals_in_reach = rival.to_player = 0
    for element in (WATER, WIND):
        rival.total[element] = rival.forest[element] = 0
    for route in range(3):
        unseen = max(_HARMLESS - rival.missing[route], 0)
        rival.missing[route] += unseen
        rival.score_sum -= unseen
        rival.slack[route] = rival.could_finish[route] = 0
        for nearness in range(3):
            rival.nearly[route][nearness] = 0


@kernel
def _pays_at_once(option: int, seen: OptionSeen, own: SeatSeen, decision: int) -> float:
    """What an option plainly brings, in points."""
    if seen.declines:
        return 0.0
    if decision == ACTING:
        if option == PLANT:
            return min(own.kinds_in_reach, 1)
        if option == EXTINGUISH:
            return own.fire_in_reach
        return own.steals_in_reach if option == MOVE else 0
    if decision == ATTRACTING:
        elements = 0
        for element in range(FLOWER + 1):
            elements += seen.gain[element]
        return elements / _ELEMENTS_A_POINT
    if decision == PLANTING:
        return as_tree(seen).points
    if decision == PLACING:
        return as_cell(seen).points + (not as_cell(seen).bonus[NO_BONUS])
    if decision == MOVING:
        return min(seen.rivals[0] + seen.rivals[1] + seen.rivals[2], seen.tiles[0] + seen.tiles[1] + seen.tiles[2])
    return decision == EXTINGUISHING


@subroutine
def _judge(
    activations: Activations, network: Network, game: Game, route: int, optimism: float, sees_rivals: bool
) -> None:
    """Score the options in the position as it seems."""
    seen = activations.seen
    observe(seen, game)
    if network.has_forecast:
        forecast_for(activations.forecast, game, True)
    if route != ANY_ROUTE:
        seen.shared.aim[route] = True
    _underrate_bust(seen, optimism)
    if not sees_rivals:
        for rival in range(1, game.players):
            _overlook(seen.seats[rival])
    run_hidden_layers(activations, network)
    score_options(activations, network, game)


@cache
def _calibrated() -> dict[str, dict[str, float]]:
    return json.loads(CALIBRATED_FILE.read_text(encoding="utf-8"))["parameters"]


class Fallible(Learned):
    """With no failing it plays as `expert-1` does."""

    _compiled_as = "the skill levels"
    haste = Parameter(0.0, 0.0, 100.0, "Its pull towards what pays at once: the log odds that it adds for each point")
    inattention = Parameter(0.0, 0.0, 1.0, "How far it judges as if no rival were near a goal, or could rob it")
    optimism = Parameter(0.0, -1.0, 1.0, "The share of the chance of a bust that it ignores. Below 0 it is timid")
    _heedless = Notes(Activations)

    def decide(self, game: Game) -> int:
        if game.decision == DRAWING and is_plain_draw(game):
            return plain_draw(game)
        heedful, heedless = self._evaluator.activations, self._heedless
        _judge(heedful, self._evaluator.network, game, self.route - 1, self.optimism, True)
        _judge(heedless, self._evaluator.network, game, self.route - 1, self.optimism, False)
        options = heedful.options
        best = 0
        best_score = 0.0
        for at in range(options.count):
            score = heedful.scores[at] + self.inattention * (heedless.scores[at] - heedful.scores[at])
            points = _pays_at_once(options.option[at], options.seen[at], heedful.seen.seats[0], game.decision)
            score += self.haste * WEIGHED_ONE * points
            if at == 0 or score > best_score:
                best, best_score = at, score
        return choice_of(game, options.option[best])

    @classmethod
    def _shipped(cls) -> tuple[Asset, ...]:
        return shipped.assets_of(shipped.FIRST)

    @classmethod
    def _defaults(cls, players: int) -> dict[str, float]:
        return _calibrated()[cls.name]

    @classmethod
    def _effort(cls, values: dict[str, float]) -> float:
        return 14.0


class Novice(Fallible):
    """Plays like a beginner: grabs what pays at once, hardly watches its rivals, and draws on too hopefully."""

    name = "novice"


class Casual(Fallible):
    """Has `novice`'s failings, but less of each."""

    name = "casual"


class Regular(Fallible):
    """Knows the game well, but is still a little hasty, inattentive and hopeful. The level below `expert`."""

    name = "regular"
