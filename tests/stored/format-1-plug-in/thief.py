"""A tree-rush that hunts for trees tiles, and remembers how many it has taken."""

from lfsim.strategy import INHERIT, MOVE, TREES, WIND, Game, Memory, Parameter, TreeRush


def tiles_taken_by(game: Game, steps: int) -> int:
    return len([seat for seat in game.jumped_by(steps) if game.tiles(TREES, seat) > 0])


class Thief(TreeRush):
    """Moves whenever it can steal a trees tile, until it has had its fill."""

    appetite = Parameter(3, 0, 10, "The most tiles that it goes out of its way for")
    stolen = Memory(0)

    def action(self, game: Game) -> int:
        if game.can(MOVE) and self.stolen < self.appetite:
            longest = min(game.total(WIND), 12 - game.players)
            if tiles_taken_by(game, longest) > 0:
                return MOVE
        return INHERIT

    def steal(self, game: Game) -> int:
        if game.can(TREES):
            self.stolen += 1
            return TREES
        return INHERIT
