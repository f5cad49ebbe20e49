"""The smallest useful strategy: one rule about drawing. Everything else is left to `adaptive`."""

from lfsim.strategy import INHERIT, STOP, Game, Parameter, Strategy


class Cautious(Strategy):
    """Never takes a large risk of busting unless a fragment could undo it."""

    limit = Parameter(0.25, 0.0, 1.0, "The highest chance of a bust that it accepts")

    def draw(self, game: Game) -> int:
        if game.bust_chance() > self.limit and game.fragments() == 0:
            return STOP
        return INHERIT
