"""The study's own strategies. Each changes one habit of a built-in, and leaves the rest as it is."""

from lfsim.strategy import (
    ATTRACT,
    DISCARD,
    DONE,
    DRAW,
    EXTINGUISH,
    FRAGMENT,
    INHERIT,
    MOVE,
    PLANT,
    STOP,
    SUN,
    WATER,
    WIND,
    Game,
    Parameter,
    Strategy,
    TreeRush,
)


def instead_of(game: Game, shunned: int) -> int:
    """The first action that is open, by a fixed list that leaves one kind for last."""
    for action in (PLANT, MOVE, ATTRACT, EXTINGUISH, FRAGMENT):
        if action != shunned and game.can(action):
            return action
    return INHERIT


class Blocker(TreeRush):
    """A planter that puts out fire whenever it can, or never by choice. Its other actions go by one list."""

    contests = Parameter(0, 0, 1)

    def action(self, game: Game) -> int:
        if self.contests and game.can(EXTINGUISH) and not (game.can(PLANT) and game.actions_left > 1):
            return EXTINGUISH
        return instead_of(game, EXTINGUISH)


class Buyer(TreeRush):
    """A planter that buys the cheapest cards whenever it can, or as few as the rules allow."""

    cheap = Parameter(0, 0, 1)

    def action(self, game: Game) -> int:
        if self.cheap and game.can(ATTRACT) and not (game.can(PLANT) and game.actions_left > 1):
            return ATTRACT
        return instead_of(game, ATTRACT)

    def attract(self, game: Game) -> int:
        if not self.cheap:
            return DONE if game.can(DONE) else INHERIT
        cheapest = INHERIT
        for card in game.options():
            is_wanted = card != DONE and not game.is_solitary(card)
            if is_wanted and (cheapest == INHERIT or game.card_cost(card) < game.card_cost(cheapest)):
                cheapest = card
        return cheapest


class Douser(Strategy):
    """Puts out fire at every chance, and is otherwise `adaptive`."""

    def action(self, game: Game) -> int:
        return EXTINGUISH if game.can(EXTINGUISH) else INHERIT


class Gardener(Strategy):
    """Plants as far from the starting tree as it can, or as near."""

    outward = Parameter(0, 0, 1)

    def place(self, game: Game) -> int:
        best, best_rank = INHERIT, -1.0
        for cell in game.options():
            distance = abs(cell % 5 - 2) + abs(cell // 5 - 1)
            rank = (distance if self.outward else 3 - distance) + self.random() / 2
            if rank > best_rank:
                best, best_rank = cell, rank
        return best


class Spender(Strategy):
    """Draws by a fixed rule, and spends fragments on varans, on busts, on both or on neither."""

    on_varans = Parameter(0, 0, 1)
    on_busts = Parameter(0, 0, 1)

    def draw(self, game: Game) -> int:
        is_bust = game.loneliness() >= game.bust_limit
        if game.can(DISCARD) and (self.on_varans if game.is_varan(game.last_card) else self.on_busts and is_bust):
            return DISCARD
        is_insured = self.on_busts and game.fragments() > 0
        return DRAW if game.can(DRAW) and (is_insured or game.bust_chance() <= 0.25) else STOP


class Gambler(Strategy):
    """Without a fragment, draws up to fixed odds of busting: one limit if the line affords one action, one if more."""

    odds_one = Parameter(0.25, 0.0, 1.0)
    odds_more = Parameter(0.25, 0.0, 1.0)

    def draw(self, game: Game) -> int:
        if not game.can(DRAW) or game.fragments() > 0 or game.bust_chance() == 0:
            return INHERIT
        fire = game.circle()
        afforded = int(game.total(PLANT) >= 3) + int(game.total(SUN) >= 3) + int(game.total(WIND) >= 2)
        afforded += int(len(fire) > 0 and game.total(WATER) >= fire[0])
        return DRAW if game.bust_chance() <= (self.odds_one if afforded <= 1 else self.odds_more) else STOP
