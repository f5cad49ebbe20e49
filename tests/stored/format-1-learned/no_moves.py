from lfsim.strategy import FRAGMENT, MOVE, Expert, Game


class NoMoves(Expert):
    """Takes a fragment where `expert` would move."""

    def action(self, game: Game) -> int:
        choice = super().action(game)
        return FRAGMENT if choice == MOVE and game.can(FRAGMENT) else choice
