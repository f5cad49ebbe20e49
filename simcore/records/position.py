"""One game, moved on step by step from Python, and read in the game's words."""

from collections.abc import Callable
from copy import copy
from typing import Any

from lfsim.simcore.engine.scoring import score
from lfsim.simcore.engine.setup import GIFT_CELL, Gift, new_game
from lfsim.simcore.engine.state import SLOTS, UNAVAILABLE, Aside, Game, Piles, Seat
from lfsim.simcore.engine.step import apply
from lfsim.simcore.native.primitives import copy_bytes
from lfsim.simcore.native.structs import size_of
from lfsim.simcore.records.wording import bits_of
from lfsim.simcore.rulebook.rules import Rules
from lfsim.simcore.terms import CELL_NAMES, ELEMENT_NAMES, LONELINESS, LOWEST_FIRE, PLACING, ROUTE_NAMES, VARANS


class Position:
    def __init__(
        self, rules: Rules, players: int, gift: Gift | None = None, engine: Callable[..., None] = apply
    ) -> None:
        self.rules, self.game, self.aside, self._engine = (
            rules.at(players),
            new_game(rules, players, gift),
            Aside(),
            engine,
        )
        # The engine needs only which cells are filled; people want to see what stands on them.
        self.forests: list[dict[str, str]] = [{"c2": "start"} for _ in range(players)]
        if gift and gift.table == "trees" and not gift.barred:
            self.forests[gift.seat][CELL_NAMES[GIFT_CELL]] = gift.name

    def step(self, option: int = 0, luck: int = 0) -> None:
        if self.game.decision == PLACING:
            self.forests[self.game.seat][CELL_NAMES[option]] = self.rules.trees[self.game.tree].name
        self._engine(self.game, self.aside, option, luck)

    def after(self, option: int) -> "Position":
        """A copy in which an option that needs no luck has been taken."""
        other = copy(self)
        other.game, other.aside, other.forests = Game(), Aside(), [dict(forest) for forest in self.forests]
        vars(other.game).update(vars(self.game))
        copy_bytes(other.game, self.game, size_of(Game))
        copy_bytes(other.aside, self.aside, size_of(Aside))
        other.step(option)
        return other

    def name(self, card: int) -> str:
        return self.rules.animals[card].name

    def _seen(self, who: int, hidden_too: bool) -> tuple[Seat, Piles]:
        holder = self.aside if hidden_too and self.game.drawn >> who & 1 else self.game
        return holder.seats[who], holder.piles[who]

    @property
    def winners(self) -> list[int]:
        return [who + 1 for who in bits_of(self.game.winners)]

    def scores(self, who: int, hidden_too: bool = True) -> dict[str, int]:
        return {name: score(self._seen(who, hidden_too)[0], route) for route, name in enumerate(ROUTE_NAMES)}

    def market(self) -> list[str]:
        game = self.game
        return [self.name(game.market[slot]) for slot in range(SLOTS) if game.market_price[slot] != UNAVAILABLE]

    def circle(self) -> list[int]:
        return [LOWEST_FIRE + level for level, tiles in enumerate(self.game.circle) for _ in range(tiles)]

    def seat(self, who: int, hidden_too: bool = True) -> dict[str, Any]:
        seat, piles = self._seen(who, hidden_too)
        return {
            "seat": who + 1,
            "scores": self.scores(who, hidden_too),
            "line": [self.name(card) for card in piles.line[: seat.line_size]],
            "totals": dict(zip(ELEMENT_NAMES, seat.total, strict=False)),
            "loneliness": seat.total[LONELINESS],
            "tiles": dict(zip(ROUTE_NAMES, seat.tiles, strict=True)),
            "fragments": seat.fragments,
            "rock": seat.rock,
            "deck": seat.deck_size,
            "discard": seat.discard_size,
            "varans": seat.owned_total[VARANS],
            "forest": dict(self.forests[who]),
        }

    def board(self, hidden_too: bool = True) -> dict[str, Any]:
        """The table as it stands. Without `hidden_too`, as the player to move sees it."""
        return {
            "round": self.game.round,
            "sacred_tree": self.game.sacred_tree + 1,
            "circle": self.circle(),
            "market": self.market(),
            "seats": [self.seat(who, hidden_too) for who in range(self.game.players)],
        }
