"""A strategy as a list of priorities, with cards and trees named as the game names them."""

from lfsim.strategy import DONE, INHERIT, WATER, Animal, FireExtinguisher, Game, Tree


class ShoppingList(FireExtinguisher):
    """Buys the dolphin, then whatever gives most water; plants the 8-water tree first."""

    dolphin = Animal("dolphin")
    big_water = Tree("8-water")

    def attract(self, game: Game) -> int:
        if game.can(self.dolphin):
            return self.dolphin
        best, most = INHERIT, 0
        for card in game.options():
            if card != DONE and not game.is_solitary(card) and game.card_yield(card, WATER) > most:
                best, most = card, game.card_yield(card, WATER)
        return best

    def plant(self, game: Game) -> int:
        return self.big_water if game.can(self.big_water) and not game.owns(self.big_water) else INHERIT
