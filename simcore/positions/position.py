"""One game, moved on step by step from Python, and read in the game's words."""

from collections.abc import Callable, Sequence
from copy import copy
from typing import Any

from lfsim.simcore.engine.scoring import score
from lfsim.simcore.engine.setup import GIFT_CELL, Handicap, new_game
from lfsim.simcore.engine.start_state import StartState, Unknowns, deal
from lfsim.simcore.engine.state import SLOTS, UNAVAILABLE, Aside, Piles, Seat
from lfsim.simcore.engine.step import apply
from lfsim.simcore.engine.streams import Stream
from lfsim.simcore.native.primitives import bits_of
from lfsim.simcore.native.structs import R
from lfsim.simcore.rulebook.rules import Rules
from lfsim.simcore.terms import (
    CELL_NAMES,
    DRAWING,
    ELEMENT_NAMES,
    LONELINESS,
    LOWEST_FIRE,
    PLACING,
    ROUTE_NAMES,
    VARANS,
)


def copy_of(original: R) -> R:
    other = type(original).from_buffer_copy(original)  # type: ignore[attr-defined]
    vars(other).update(vars(original))  # what it links to stays alive
    return other


class Position:
    def __init__(
        self, rules: Rules, players: int, handicap: Handicap | None = None, engine: Callable[..., None] = apply
    ) -> None:
        self.rules, self.handicap, self._engine = rules.at(players), handicap, engine
        self.game, self.aside = new_game(rules, players, handicap), Aside()
        # Of a position that somebody described: what each game must deal afresh, and what was taken for granted.
        self.unknowns, self.assumed = Unknowns(), list[str]()
        self.before_step: Callable[[int], None] | None = None  # is told of each option before it is taken
        # The engine needs only which cells are filled; people want to see what stands on them.
        self.forests: list[dict[str, str]] = [{"c2": "start"} for _ in range(players)]
        if handicap and handicap.table == "trees" and not handicap.barred:
            self.forests[handicap.seat][CELL_NAMES[GIFT_CELL]] = handicap.name

    def step(self, option: int = 0, luck: int = 0) -> None:
        if self.before_step:
            self.before_step(option)
        if self.game.decision == PLACING:
            self.forests[self.game.seat][CELL_NAMES[option]] = self.rules.trees[self.game.tree].name
        self._engine(self.game, self.aside, option, luck)

    def copy(self) -> "Position":
        other = copy(self)
        other.before_step = None
        other.game, other.aside = copy_of(self.game), copy_of(self.aside)
        other.forests = [dict(forest) for forest in self.forests]
        return other

    def after(self, option: int) -> "Position":
        """A copy in which an option that needs no luck has been taken."""
        other = self.copy()
        other.step(option)
        return other

    @property
    def is_known(self) -> bool:
        """Whether every card has its place."""
        lacks_market = self.game.decision == DRAWING and self.game.gaps
        return not (lacks_market or any(seat.line or seat.split for seat in self.unknowns.seats))

    def dealt(self, key: int) -> "Position":
        """A copy with the unknown cards where the game that has this key finds them."""
        other = self.copy()
        deal(other.game, other.aside, self.unknowns, Stream(), key)
        other.unknowns = Unknowns()
        return other

    def start_state(self, first_steps: Sequence[int]) -> StartState:
        """For the engine to play on from. This position must outlive it."""
        start_state = StartState()
        start_state.game, start_state.unknowns, start_state.step_count = self.game, self.unknowns, len(first_steps)
        start_state.steps[: len(first_steps)] = first_steps
        return start_state

    def cards_of(self, who: int) -> list[int]:
        seat, piles = self.game.seats[who], self.game.piles[who]
        return piles.deck[: seat.deck_size] + piles.discard[: seat.discard_size] + piles.line[: seat.line_size]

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
