"""The game as a user's strategy reads it. Nothing here changes the game, and seats count from 1."""

import inspect
from typing import Any, NamedTuple

import numpy as np

from lfsim.simcore.encoding.agent_view import ACTION_NUMBERS
from lfsim.simcore.engine import abilities, actions, circle, drawing, scoring, upkeep
from lfsim.simcore.engine import state as engine
from lfsim.simcore.engine.step import ILLEGAL, choice_of, option_of
from lfsim.simcore.limits import MAX_TAGS
from lfsim.simcore.native.checked import UsersFunction
from lfsim.simcore.native.compiling import Kernel, kernel
from lfsim.simcore.native.primitives import count_bits, lowest_bit
from lfsim.simcore.native.structs import Record, record
from lfsim.simcore.rulebook.abilities import COUNTS
from lfsim.simcore.terms import (
    BONUS,
    CELL_NAMES,
    DRAWING,
    FLOWER,
    FRAGMENT,
    LONELINESS,
    LOWEST_FIRE,
    PLACING,
    SOLITARY,
    STEALING,
    SUN,
)
from lfsim.strategies.user_networks import (
    observation_of,
    option_abilities_of,
    option_values_of,
    seat_abilities_of,
)

NONE = -1
_ME = -1000
_CELLS = len(CELL_NAMES)
_COUNTS = len(COUNTS)


class Clause(NamedTuple):
    """It gives `amount` of `effect` for each of `per`, while `counted` lies within the bounds."""

    effect: int  # its place in EFFECTS
    amount: int
    per: int  # a place in COUNTS, a Tag, or NONE
    counted: int  # the same
    at_least: int
    at_most: int


@kernel
def _who(game: engine.Game, seat: int) -> int:
    if seat == _ME:
        return game.seat
    if not 1 <= seat <= game.players:
        raise IndexError("there is no such seat: seats count from 1")
    return seat - 1


@kernel
def _route(route: int) -> int:
    if not 0 <= route < 3:
        raise IndexError("a route is TREES, FIRE or FLOWERS")
    return route


@kernel
def _element(element: int) -> int:
    if not SUN <= element <= FLOWER:
        raise IndexError("an element is SUN, WATER, PLANT, WIND or FLOWER")
    return element


@kernel
def _card(game: engine.Game, card: int) -> int:
    if not 0 <= card < game.rules.animal_kinds:
        raise IndexError("that is not an animal card")
    return card


@kernel
def _tree(game: engine.Game, tree: int) -> int:
    if not 0 <= tree < game.rules.tree_kinds:
        raise IndexError("that is not a kind of tree")
    return tree


@kernel
def _tag_bit(tag: int) -> int:
    if not 0 <= tag - abilities.FIRST_TAG < MAX_TAGS:
        raise IndexError("that is not a tag. Declare one in the class, as in bird = Tag('bird')")
    return 1 << tag - abilities.FIRST_TAG


@UsersFunction
def _clauses(game: engine.Game, lasting: engine.Ability, at_turn_start: engine.Ability) -> list[Clause]:
    clauses = []
    for ability in (lasting, at_turn_start):
        for at in range(ability.first, ability.end):
            data = game.rules.clauses[at]
            per = NONE if data.per == abilities.NO_COUNT else data.per
            counted = NONE if data.count == abilities.NO_COUNT else data.count
            clauses.append(Clause(data.effect, data.amount, per, counted, data.at_least, data.at_most))
    return clauses


@kernel
def _steps(game: engine.Game, steps: int) -> int:
    if not 1 <= steps <= game.rules.longest_move:
        raise IndexError("no move is that long")
    return steps


@kernel
def _rock_after(game: engine.Game, steps: int) -> int:
    rock = game.seats[game.seat].rock
    for _ in range(_steps(game, steps)):
        rock, _ = circle.next_free_rock(game, game.seat, rock)
    return rock


@record
class Game(Record):
    """The position, as the player to move may know it. A `seat` that is left out is the player's own."""

    _game: engine.Game

    # The decision

    @property
    def decision(self) -> int:
        """Which decision it is: DRAWING, ACTING, ATTRACTING and so on."""
        return self._game.decision

    def options(self) -> list[int]:
        """Every legal choice."""
        bits = self._game.options
        choices = [0] * count_bits(bits)
        for at in range(len(choices)):
            choices[at] = choice_of(self._game, lowest_bit(bits))
            bits &= bits - 1
        return choices

    def can(self, choice: int) -> bool:
        """Whether a choice is legal."""
        return option_of(self._game, choice) != ILLEGAL

    def bust_chance(self) -> float:
        """While drawing: the exact chance that one more card reaches the bust limit."""
        return drawing.bust_chance(self._game) if self._game.decision == DRAWING else 0.0

    @property
    def last_card(self) -> int:
        """The last card of the line, or NONE."""
        return drawing.last_card(self._game) if self._game.seats[self._game.seat].line_size else NONE

    @property
    def next_card(self) -> int:
        """The attracted card on top of the deck, or NONE if the top card is unknown."""
        seat = self._game.seats[self._game.seat]
        return self._game.piles[self._game.seat].deck[seat.deck_size - 1] if seat.known else NONE

    @property
    def actions_left(self) -> int:
        """Actions not yet begun this turn."""
        return self._game.seats[self._game.seat].actions

    @property
    def budget(self) -> int:
        """In `attract` and `extinguish`: the sun or water left."""
        return self._game.budget

    @property
    def victim(self) -> int:
        """In `steal`: the seat that was jumped. Otherwise NONE."""
        return actions.victim(self._game) + 1 if self._game.decision == STEALING else NONE

    @property
    def tree_in_hand(self) -> int:
        """In `place`: the tree being planted. Otherwise NONE."""
        return self._game.tree if self._game.decision == PLACING else NONE

    @property
    def bonus_on_offer(self) -> int:
        """In `bonus`: the action offered. Otherwise NONE."""
        return self._game.bonus if self._game.decision == BONUS else NONE

    # For a network

    def observation(self) -> np.ndarray:
        """All that the player may know, as the counts that `expert` and the environment see."""
        return observation_of(self._game)

    def option_values(self) -> np.ndarray:
        """For each of `options()`, a row of counts that say what it is and does."""
        return option_values_of(self._game)

    def option_abilities(self) -> np.ndarray:
        """For each of `options()`, a row of counts that say what abilities would give if that card or tree were its."""
        return option_abilities_of(self._game)

    def seat_abilities(self) -> np.ndarray:
        """For the player and then each rival, a row of counts that say what its abilities give now."""
        return seat_abilities_of(self._game)

    def action_numbers(self) -> list[int]:
        """For each of `options()`, its number among the environment's actions."""
        game = self._game
        return [ACTION_NUMBERS[game.decision, option] for option in range(64) if game.options >> option & 1]

    # The players

    @property
    def me(self) -> int:
        """The player's own seat."""
        return self._game.seat + 1

    @property
    def players(self) -> int:
        """How many play."""
        return self._game.players

    @property
    def round(self) -> int:
        """The round, from 1."""
        return self._game.round

    @property
    def sacred_tree(self) -> int:
        """The seat that acts first this round."""
        return self._game.sacred_tree + 1

    def rivals(self) -> list[int]:
        """The other seats, clockwise."""
        return [(self._game.seat + step) % self._game.players + 1 for step in range(1, self._game.players)]

    def total(self, element: int, seat: int = _ME) -> int:
        """Line, trees, forest bonuses and abilities in one element."""
        return self._game.seats[_who(self._game, seat)].total[_element(element)]

    def loneliness(self, seat: int = _ME) -> int:
        """Solitary minus gregarious symbols in the line."""
        return self._game.seats[_who(self._game, seat)].total[LONELINESS]

    def score(self, route: int, seat: int = _ME) -> int:
        """One of the three scores, as it stands."""
        return scoring.score(self._game.seats[_who(self._game, seat)], _route(route))

    def tiles(self, route: int, seat: int = _ME) -> int:
        """Victory tiles of one kind."""
        return self._game.seats[_who(self._game, seat)].tiles[_route(route)]

    def fragments(self, seat: int = _ME) -> int:
        """Fragments held."""
        return self._game.seats[_who(self._game, seat)].fragments

    def rock(self, seat: int = _ME) -> int:
        """The rock that a spirit stands on, from 0."""
        return self._game.seats[_who(self._game, seat)].rock

    def owns(self, tree: int, seat: int = _ME) -> bool:
        """Whether a kind of tree is in a forest."""
        return self._game.seats[_who(self._game, seat)].kinds >> _tree(self._game, tree) & 1 == 1

    def cells(self, seat: int = _ME) -> list[int]:
        """The filled cells of a forest."""
        cells = self._game.seats[_who(self._game, seat)].cells
        return [cell for cell in range(_CELLS) if cells >> cell & 1]

    def line(self, seat: int = _ME) -> list[int]:
        """The cards of a line, in the order drawn. Rivals' lines are empty until all have drawn."""
        who = _who(self._game, seat)
        return [self._game.piles[who].line[at] for at in range(self._game.seats[who].line_size)]

    def deck(self, seat: int = _ME) -> list[int]:
        """The cards of a deck. Their order tells nothing, but for attracted cards: the last is on top."""
        who = _who(self._game, seat)
        return [self._game.piles[who].deck[at] for at in range(self._game.seats[who].deck_size)]

    def discards(self, seat: int = _ME) -> list[int]:
        """The cards of a discard pile."""
        who = _who(self._game, seat)
        return [self._game.piles[who].discard[at] for at in range(self._game.seats[who].discard_size)]

    # The board

    def market(self) -> list[int]:
        """The cards face up."""
        game = self._game
        return [game.market[slot] for slot in range(engine.SLOTS) if game.market_price[slot] != engine.UNAVAILABLE]

    def circle(self) -> list[int]:
        """The value of each fire tile on the circle, lowest first."""
        return [LOWEST_FIRE + level for level in range(3) for _ in range(self._game.circle[level])]

    @property
    def heat(self) -> int:
        """The summed value of the fire on the circle: the water that keeps varans away."""
        return upkeep.heat(self._game)

    def bonus_after(self, steps: int) -> int:
        """The bonus action of the rock that a move would end on, or NO_BONUS."""
        return self._game.rules.rock_bonus[_rock_after(self._game, steps)]

    def jumped_by(self, steps: int) -> list[int]:
        """The seats that a move would jump, in order."""
        game = self._game
        seats = []
        rock = game.seats[game.seat].rock
        for _ in range(_steps(game, steps)):
            rock = circle.next_rock(game, rock)
            while circle.rival_on(game, rock, game.seat) != engine.NOBODY:
                seats.append(game.spirit_on[rock] + 1)
                rock = circle.next_rock(game, rock)
        return seats

    def tree_stock(self, tree: int) -> int:
        """Trees of one kind left to plant."""
        return self._game.tree_stock[_tree(self._game, tree)]

    @property
    def fragment_stock(self) -> int:
        """Fragments left to take."""
        return self._game.fragment_stock

    @property
    def varan_stock(self) -> int:
        """Varans left to hand out."""
        return self._game.varan_stock

    # Components and rules

    def card_cost(self, card: int) -> int:
        """The sun that attracts a card."""
        return self._game.rules.card_cost[_card(self._game, card)]

    def card_yield(self, card: int, element: int) -> int:
        """What a card adds to a line in one element."""
        return self._game.rules.card_yield[_card(self._game, card)][_element(element)]

    def card_level(self, card: int) -> int:
        """1, 2 or 3; 0 for starters and varans."""
        return self._game.rules.card_level[_card(self._game, card)]

    def is_solitary(self, card: int) -> bool:
        """Whether a card has the solitary symbol. False for NONE, as are the next two."""
        return card != NONE and self._game.rules.card_yield[_card(self._game, card)][SOLITARY] > 0

    def is_gregarious(self, card: int) -> bool:
        """Whether a card has the gregarious symbol."""
        return card != NONE and self._game.rules.card_yield[_card(self._game, card)][LONELINESS] < 0

    def is_varan(self, card: int) -> bool:
        """Whether a card is a fire varan."""
        return card == self._game.rules.varan

    def tree_cost(self, tree: int) -> int:
        """The plant total that plants a tree."""
        return self._game.rules.tree_cost[_tree(self._game, tree)]

    def tree_yield(self, tree: int, element: int) -> int:
        """What a tree yields in one element."""
        return self._game.rules.tree_yield[_tree(self._game, tree)][_element(element)]

    @property
    def rocks(self) -> int:
        """How many rocks the circle has."""
        return self._game.rules.rocks

    def cell_bonus(self, cell: int) -> int:
        """The bonus action for planting on a cell, or NO_BONUS."""
        if not 0 <= cell < _CELLS:
            raise IndexError("that is not a cell")
        return self._game.rules.cell_bonus[cell]

    def goal(self, route: int, seat: int = _ME) -> int:
        """The score with which a player ends the game."""
        return self._game.seats[_who(self._game, seat)].goal[_route(route)]

    @property
    def bust_limit(self) -> int:
        """The loneliness at which the player busts."""
        return self._game.seats[self._game.seat].bust_limit

    def bust_limit_of(self, seat: int) -> int:
        """The loneliness at which any player busts."""
        return self._game.seats[_who(self._game, seat)].bust_limit

    # Abilities

    def card_has_tag(self, card: int, tag: int) -> bool:
        """Whether a card has a tag."""
        return self._game.rules.card_tags[_card(self._game, card)] & _tag_bit(tag) != 0

    def tree_has_tag(self, tree: int, tag: int) -> bool:
        """Whether a kind of tree has a tag."""
        return self._game.rules.tree_tags[_tree(self._game, tree)] & _tag_bit(tag) != 0

    def card_ability(self, card: int) -> list[Clause]:
        """The clauses of a card's ability. One as plain as `+1 sun` is in `card_yield` instead."""
        rules = self._game.rules
        return _clauses(self._game, rules.lasting.of_card[_card(self._game, card)], rules.at_turn_start.of_card[card])

    def tree_ability(self, tree: int) -> list[Clause]:
        """The clauses of a tree's ability. One as plain as `+1 sun` is in `tree_yield` instead."""
        rules = self._game.rules
        return _clauses(self._game, rules.lasting.of_tree[_tree(self._game, tree)], rules.at_turn_start.of_tree[tree])

    def spirit_ability(self, seat: int = _ME) -> list[Clause]:
        """The clauses of a spirit's own ability and everyone's. One as plain as `+1 sun` is in `total` instead."""
        rules = self._game.rules
        who = _who(self._game, seat)
        return _clauses(self._game, rules.lasting.of_spirit[who], rules.at_turn_start.of_spirit[who])

    def count(self, counted: int, seat: int = _ME) -> int:
        """What an ability would count now: for a tag, or for a place in COUNTS."""
        if not (0 <= counted < _COUNTS or 0 <= counted - abilities.FIRST_TAG < MAX_TAGS):
            raise IndexError("a count is a Tag, or a place in COUNTS")
        return abilities.count_of(self._game, _who(self._game, seat), counted)

    def can_repeat(self, action: int, seat: int = _ME) -> bool:
        """Whether a player may take an action twice in one turn."""
        if not 0 <= action <= FRAGMENT:
            raise IndexError("an action is ATTRACT, EXTINGUISH, PLANT, MOVE or FRAGMENT")
        return actions.can_repeat(self._game.seats[_who(self._game, seat)], action)

    def is_fireproof(self, seat: int = _ME) -> bool:
        """Whether an ability keeps varans away, as things stand."""
        return self._game.seats[_who(self._game, seat)].is_fireproof


def _refuse_change(game: Game, name: str, value: object) -> None:
    raise AttributeError(f"'{name}' cannot be changed: a strategy only reads the game")


def _compiled(member: Any) -> Any:
    # No annotation says an array's kind of number, so numba works it out.
    is_inferred = member.__annotations__["return"] in (np.ndarray, list[Clause])
    return UsersFunction(member) if is_inferred else Kernel(member, Game, forceinline=True)


MEMBERS: dict[str, Any] = {
    name: getattr(member, "fget", member)
    for name, member in vars(Game).items()
    if not name.startswith("_") and (inspect.isfunction(member) or isinstance(member, property))
}
for _name, _value in {
    "_compiled_": {name: _compiled(function) for name, function in MEMBERS.items()},
    "_writable_": (),
    "__setattr__": _refuse_change,
}.items():
    setattr(Game, _name, _value)
