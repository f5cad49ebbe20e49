"""One game, moved on step by step from Python, and read in the game's words."""

from collections.abc import Callable, Sequence
from typing import Any

from lfsim.simcore import terms
from lfsim.simcore.engine.scoring import score
from lfsim.simcore.engine.setup import GIFT_CELL, Handicap, new_game
from lfsim.simcore.engine.start_state import StartState, Unknowns, deal
from lfsim.simcore.engine.state import SLOTS, UNAVAILABLE, Aside, Game, Piles, Seat
from lfsim.simcore.engine.step import apply
from lfsim.simcore.engine.streams import Stream
from lfsim.simcore.messages import listed, plural
from lfsim.simcore.native.primitives import bits_of
from lfsim.simcore.native.structs import R, bytes_of
from lfsim.simcore.rulebook.abilities import Clause, clauses_of
from lfsim.simcore.rulebook.components import AnimalRow
from lfsim.simcore.rulebook.rules import Rules

Steps = tuple[int, ...]  # the engine's options, in the order taken


def copy_of(original: R) -> R:
    other = type(original).from_buffer_copy(original)  # type: ignore[attr-defined]
    vars(other).update(vars(original))  # what it links to stays alive
    return other


class Position:
    """`who` counts seats from 0. It can be pickled and deep-copied, but its own `copy` is quicker."""

    def __init__(self, rules: Rules, players: int, handicap: Handicap | None = None) -> None:
        self.rules = rules.at(players)
        self.handicap = handicap
        self.game = new_game(rules, players, handicap)
        self.aside = Aside()
        # Of a typed position: what each game must deal afresh, and what was taken for granted, of which seats.
        self.unknowns = Unknowns()
        self._assumed: dict[str, list[int]] = {}
        self.fragments_typed: list[int] | None = None  # if abilities have added to them, as the typed turn started
        self.before_step: Callable[[int], object] | None = None  # is told of each option before it is taken
        # The engine needs only which cells are filled; people want to see what stands on them.
        self.forests: list[dict[str, str]] = [{"c2": "start"} for _ in range(players)]
        if handicap and handicap.table == "trees" and not handicap.barred:
            self.forests[handicap.seat][terms.CELL_NAMES[GIFT_CELL]] = handicap.name

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"game": bytes_of(self.game), "before_step": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        """The game's links are addresses in the process that pickled it, so a new game lends its own."""
        vars(self).update(state)
        self.game = Game.from_buffer_copy(state["game"])  # type: ignore[attr-defined]
        linked = new_game(self.rules, self.game.players)
        self.game.rules, self.game.interrupt = linked.rules, linked.interrupt
        vars(self.game).update(vars(linked))

    def step(self, option: int = 0, luck: int = 0) -> None:
        if self.before_step:
            self.before_step(option)
        if self.game.decision == terms.PLACING:
            self.forests[self.game.seat][terms.CELL_NAMES[option]] = self.rules.trees[self.game.tree].name
        apply(self.game, self.aside, option, luck)

    def copy(self) -> "Position":
        other = object.__new__(Position)
        vars(other).update(vars(self), before_step=None)
        other.game = copy_of(self.game)
        other.aside = copy_of(self.aside)
        other.forests = [dict(forest) for forest in self.forests]
        return other

    def after(self, *options: int) -> "Position":
        """A copy in which options that need no luck have been taken."""
        other = self.copy()
        for option in options:
            other.step(option)
        return other

    def allows(self, option: int) -> bool:
        return bool(self.game.options >> option & 1)

    @property
    def only_option(self) -> int | None:
        """The option of a seat that has no other."""
        return self.game.options.bit_length() - 1 if self.game.options.bit_count() == 1 else None

    @property
    def is_at_choice(self) -> bool:
        return self.game.decision < terms.REVEALING

    @property
    def mover(self) -> Seat:
        return self.game.seats[self.game.seat]

    def assume(self, what: str, who: int | None = None) -> None:
        self._assumed.setdefault(what, []).extend([] if who is None else [who + 1])

    @property
    def assumed(self) -> list[str]:
        """Each as a sentence. The seats of which the same is assumed share one."""
        by_seats: dict[tuple[int, ...], list[str]] = {}
        for what, seats in self._assumed.items():
            by_seats.setdefault(tuple(seats), []).append(what)
        return [f"{what}." for what in by_seats.pop((), [])] + [
            f"{plural(len(seats), 'Seat')} {listed(seats)}: {'; '.join(things)}." for seats, things in by_seats.items()
        ]

    @property
    def is_known(self) -> bool:
        """Whether every card has its place."""
        lacks_market = self.game.decision == terms.DRAWING and self.game.gaps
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
        start_state.game = self.game
        start_state.unknowns = self.unknowns
        start_state.step_count = len(first_steps)
        start_state.steps[: len(first_steps)] = first_steps
        return start_state

    def cards_of(self, who: int) -> list[int]:
        seat, piles = self.game.seats[who], self.game.piles[who]
        return piles.deck[: seat.deck_size] + piles.discard[: seat.discard_size] + piles.line[: seat.line_size]

    def name(self, card: int) -> str:
        return self.rules.animals[card].name

    def animal(self, name: str) -> AnimalRow:
        return self.rules.animals[self.rules.number_of("animals", name)]

    def seen(self, who: int, hidden_too: bool) -> tuple[Seat, Piles]:
        """With `hidden_too`, a seat that has finished drawing is given with its line."""
        holder = self.aside if hidden_too and self.game.drawn >> who & 1 else self.game
        return holder.seats[who], holder.piles[who]

    def turn_order(self) -> list[int]:
        return [(self.game.sacred_tree + place) % self.game.players for place in range(self.game.players)]

    def fragments(self) -> list[int]:
        return [self.seen(who, hidden_too=True)[0].fragments for who in range(self.game.players)]

    def goals(self, who: int) -> dict[str, int]:
        return dict(zip(terms.ROUTE_NAMES, self.game.seats[who].goal, strict=True))

    def bust_limit(self, who: int) -> int:
        return self.game.seats[who].bust_limit

    def is_at_bust_limit(self, who: int) -> bool:
        return self.seen(who, hidden_too=True)[0].total[terms.LONELINESS] >= self.bust_limit(who)

    def is_bust(self, who: int) -> bool:
        """A line at the limit is not yet bust while its player may still spend a fragment."""
        is_drawing = self.game.decision == terms.DRAWING and self.game.seat == who
        return self.is_at_bust_limit(who) and not (is_drawing and self.allows(terms.DISCARD))

    @property
    def clauses(self) -> list[Clause]:
        """Those of every ability in the rules."""
        return [clause for ability in self.rules.abilities().values() for clause in clauses_of(ability)]

    @property
    def counts_behind(self) -> bool:
        return any("behind" in (clause.per, clause.count) for clause in self.clauses)

    def rock_bonus(self, who: int) -> str:
        return self.rules.rocks[self.game.seats[who].rock]

    @property
    def winners(self) -> list[int]:
        return [who + 1 for who in bits_of(self.game.winners)]

    def scores(self, who: int, hidden_too: bool = True) -> dict[str, int]:
        return {name: score(self.seen(who, hidden_too)[0], route) for route, name in enumerate(terms.ROUTE_NAMES)}

    def market(self) -> list[str]:
        game = self.game
        return [self.name(game.market[slot]) for slot in range(SLOTS) if game.market_price[slot] != UNAVAILABLE]

    def circle(self) -> list[int]:
        return [terms.LOWEST_FIRE + level for level, tiles in enumerate(self.game.circle) for _ in range(tiles)]

    def seat(self, who: int, hidden_too: bool = True) -> dict[str, Any]:
        seat, piles = self.seen(who, hidden_too)
        return {
            "seat": who + 1,
            "scores": self.scores(who, hidden_too),
            "line": [self.name(card) for card in piles.line[: seat.line_size]],
            "totals": dict(zip(terms.ELEMENT_NAMES, seat.total, strict=False)),
            "loneliness": seat.total[terms.LONELINESS],
            "tiles": dict(zip(terms.ROUTE_NAMES, seat.tiles, strict=True)),
            "fragments": seat.fragments,
            "rock": seat.rock,
            "deck": seat.deck_size,
            "discard": seat.discard_size,
            "varans": seat.owned_total[terms.VARANS],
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
