"""`expert` with one habit forced on it or forbidden to it. Every other choice is still the network's."""

from lfsim.strategy import (
    ACTING,
    ATTRACT,
    ATTRACTING,
    DISCARD,
    DONE,
    DRAW,
    DRAWING,
    EXTINGUISH,
    FRAGMENT,
    MOVE,
    PLACING,
    PLANT,
    STOP,
    SUN,
    WATER,
    WIND,
    Choice,
    Expert,
    Game,
)

HABITS = {
    "none": "plays as `expert`",
    "keeps-varans": "spends no fragment on a varan, unless it has bust",
    "takes-busts": "spends fragments only on varans that have not bust it",
    "hoards": "spends no fragment",
    "bold-on-one": "draws at any odds, with no fragment and a line that affords at most one action",
    "timid-on-one": "takes no risk, with no fragment and a line that affords at most one action",
    "bold-on-more": "draws at any odds short of a sure bust, with no fragment and a line that affords more",
    "douses": "extinguishes whenever it can",
    "lets-burn": "never chooses to extinguish",
    "stays-put": "never chooses to move",
    "buys-one": "takes one card each time that it attracts",
    "buys-cheap": "takes the cheapest cards until its sun is spent, each time that it attracts",
    "outward": "plants as far from the starting tree as it can",
    "inward": "plants as near to the starting tree as it can",
}
(
    KEEPS_VARANS, TAKES_BUSTS, HOARDS, BOLD_ON_ONE, TIMID_ON_ONE, BOLD_ON_MORE,
    DOUSES, LETS_BURN, STAYS_PUT, BUYS_ONE, BUYS_CHEAP, OUTWARD, INWARD,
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
    if _actions_afforded(game) > 1:
        return DRAW if habit == BOLD_ON_MORE and game.bust_chance() < 1 else own
    return DRAW if habit == BOLD_ON_ONE else STOP if habit == TIMID_ON_ONE else own


def _spending(game: Game, habit: int, own: int) -> int:
    is_banishing = game.is_varan(game.last_card) and game.loneliness() < game.bust_limit
    is_forbidden = habit == HOARDS or is_banishing == (habit == KEEPS_VARANS)
    is_safe = game.bust_chance() <= UNINSURED_ODDS or (habit == KEEPS_VARANS and game.fragments() > 0)
    if (own == DISCARD and is_forbidden) or (own == DRAW and game.fragments() > 0):
        return DRAW if game.can(DRAW) and is_safe else STOP
    return own


def _instead_of(game: Game, shunned: int) -> int:
    for action in (PLANT, MOVE, ATTRACT, EXTINGUISH, FRAGMENT):
        if action != shunned and game.can(action):
            return action
    return shunned


def _acting(game: Game, habit: int, own: int) -> int:
    if habit == DOUSES and game.can(EXTINGUISH):
        return EXTINGUISH
    is_shunned = (habit == LETS_BURN and own == EXTINGUISH) or (habit == STAYS_PUT and own == MOVE)
    return _instead_of(game, own) if is_shunned else own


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
    """`expert` with one habit."""

    habit = Choice(tuple(HABITS))

    def decide(self, game: Game) -> int:  # type: ignore[override]
        habit, own = self.habit, super().decide(game)  # type: ignore[arg-type]
        if game.decision == DRAWING and KEEPS_VARANS <= habit <= HOARDS:
            return _spending(game, habit, own)
        if game.decision == DRAWING and BOLD_ON_ONE <= habit <= BOLD_ON_MORE:
            return _gambling(game, habit, own)
        if game.decision == ACTING:
            return _acting(game, habit, own)
        if game.decision == ATTRACTING and habit == BUYS_ONE and game.can(DONE):
            return DONE
        if game.decision == ATTRACTING and habit == BUYS_CHEAP:
            return _cheapest(game, own)
        if game.decision == PLACING and habit >= OUTWARD:
            return _farthest(game, 1 if habit == OUTWARD else -1, own)
        return own
