import numpy as np

from lfsim.strategy import INHERIT, STOP, Game, Memory, Parameter, Strategy

LIMITS = np.array([0.1, 0.3, 0.5])


class Careful(Strategy):
    """Takes more risk with more fragments, but backs off only so often."""

    patience = Parameter(4, 0, 20)
    stops = Memory(0)

    def draw(self, game: Game) -> int:
        if self.stops < self.patience and game.bust_chance() > LIMITS[min(game.fragments(), 2)]:
            self.stops += 1
            return STOP
        return INHERIT
