from lfsim.strategy import INHERIT, STOP, Memory, Parameter, Random


class Careful(Random):
    limit = Parameter(0.25, 0.0, 1.0, "The highest chance of a bust that it accepts")
    stops = Memory(0)

    def draw(self, game):
        if game.bust_chance() > self.limit and self.stops < 5:
            self.stops += 1
            return STOP
        return INHERIT
