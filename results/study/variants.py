"""A network with one habit forced on it. Every other choice is still its own."""

from lfsim.strategy import (
    ACTING,
    ATTRACTING,
    DISCARD,
    DONE,
    DRAW,
    DRAWING,
    EXTINGUISH,
    PLACING,
    PLANT,
    STEALING,
    STOP,
    SUN,
    WATER,
    WIND,
    Choice,
    Expert,
    Game,
    Parameter,
)

HABITS = (
    "none", "keeps-varans", "takes-busts", "hoards", "bold-on-one", "timid-on-one", "stops-at", "always-stops-at",
    "douses", "buys-one", "buys-cheap", "robs-for-itself", "robs-to-hurt", "outward", "inward",
)  # fmt: skip
(
    KEEPS_VARANS, TAKES_BUSTS, HOARDS, BOLD_ON_ONE, TIMID_ON_ONE, STOPS_AT, ALWAYS_STOPS_AT,
    DOUSES, BUYS_ONE, BUYS_CHEAP, ROBS_FOR_ITSELF, ROBS_TO_HURT, OUTWARD, INWARD,
) = range(1, len(HABITS))  # fmt: skip
# The network counts on its fragments to undo a bust. Where they may not, it stops above these odds.
UNINSURED_ODDS = 0.25


def _actions_afforded(game: Game) -> int:
    fire = game.circle()
    afforded = int(game.total(PLANT) >= 3) + int(game.total(SUN) >= 3) + int(game.total(WIND) >= 2)
    return afforded + int(len(fire) > 0 and game.total(WATER) >= fire[0])


def _gambling(game: Game, habit: int, own: int) -> int:
    if not game.can(DRAW) or game.fragments() > 0 or game.bust_chance() == 0:
        return own
    return own if _actions_afforded(game) > 1 else DRAW if habit == BOLD_ON_ONE else STOP


def _spending(game: Game, habit: int, own: int) -> int:
    is_banishing = game.is_varan(game.last_card) and game.loneliness() < game.bust_limit
    is_forbidden = habit == HOARDS or is_banishing == (habit == KEEPS_VARANS)
    is_safe = game.bust_chance() <= UNINSURED_ODDS or (habit == KEEPS_VARANS and game.fragments() > 0)
    if (own == DISCARD and is_forbidden) or (own == DRAW and game.fragments() > 0):
        return DRAW if game.can(DRAW) and is_safe else STOP
    return own


def _by_rule_of_thumb(game: Game, habit: int, limit: float, own: int) -> int:
    is_open = game.can(DRAW) and own != DISCARD and game.bust_chance() > 0
    if not is_open or (habit == STOPS_AT and game.fragments() > 0):
        return own
    return DRAW if game.bust_chance() <= limit else STOP


def _highest_score(game: Game, seat: int, own: int) -> int:
    for route in game.options():
        if game.score(route, seat) > game.score(own, seat):
            own = route
    return own


def _cheapest(game: Game, own: int) -> int:
    for card in game.options():
        if card != DONE and (own == DONE or game.card_cost(card) < game.card_cost(own)):
            own = card
    return own


def _distance(cell: int) -> int:
    return abs(cell % 5 - 2) + abs(cell // 5 - 1)


def _farthest(game: Game, sign: int, own: int) -> int:
    for cell in game.options():
        if sign * _distance(cell) > sign * _distance(own):
            own = cell
    return own


class Variant(Expert):
    """A network with one habit."""

    habit = Choice(HABITS)
    limit = Parameter(0.25, 0.0, 1.0, "With a rule of thumb for drawing, the highest chance of a bust that it accepts")

    def decide(self, game: Game) -> int:  # type: ignore[override]
        habit, own = self.habit, super().decide(game)  # type: ignore[arg-type]
        if game.decision == DRAWING and KEEPS_VARANS <= habit <= HOARDS:
            return _spending(game, habit, own)
        if game.decision == DRAWING and BOLD_ON_ONE <= habit <= TIMID_ON_ONE:
            return _gambling(game, habit, own)
        if game.decision == DRAWING and STOPS_AT <= habit <= ALWAYS_STOPS_AT:
            return _by_rule_of_thumb(game, habit, self.limit, own)
        if game.decision == ACTING and habit == DOUSES and game.can(EXTINGUISH):
            return EXTINGUISH
        if game.decision == STEALING and ROBS_FOR_ITSELF <= habit <= ROBS_TO_HURT:
            return _highest_score(game, game.me if habit == ROBS_FOR_ITSELF else game.victim, own)
        if game.decision == ATTRACTING and habit == BUYS_ONE and game.can(DONE):
            return DONE
        if game.decision == ATTRACTING and habit == BUYS_CHEAP:
            return _cheapest(game, own)
        if game.decision == PLACING and habit >= OUTWARD:
            return _farthest(game, 1 if habit == OUTWARD else -1, own)
        return own
