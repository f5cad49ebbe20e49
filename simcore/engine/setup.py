"""Laying out a game from the rules in force."""

from dataclasses import dataclass
from functools import lru_cache

from lfsim.simcore.engine import forest
from lfsim.simcore.engine.state import NOBODY, SLOTS, UNAVAILABLE, Game, Interrupt, RuleData
from lfsim.simcore.native.structs import aligned
from lfsim.simcore.native.vectors import add
from lfsim.simcore.rulebook.components import MARKET_LEVELS, Animal
from lfsim.simcore.rulebook.rules import Rules
from lfsim.simcore.terms import CELL_NAMES, READS_PILES, REVEALING, ROCK_BONUS, ROCKS

_NEVER = Interrupt()
GIFT_CELL = CELL_NAMES.index("b2")


@dataclass(frozen=True)
class Gift:
    """An extra animal in one seat's first deck, or an extra tree in its forest, to measure its worth."""

    table: str  # "animals" or "trees"
    name: str
    seat: int = 0


def _yield_of(animal: Animal) -> list[int]:
    solitary, gregarious = animal.symbol == "solitary", animal.symbol == "gregarious"
    return [*animal.elements, solitary - gregarious, solitary, animal.level == "varan"]


@lru_cache(maxsize=64)
def _rule_data(rules: Rules) -> RuleData:
    data = aligned(RuleData)
    data.goal[:] = rules.goals
    data.bust_limit, data.circle_capacity = rules.bust_limit, rules.circle_capacity
    data.round_cap = rules.round_cap
    data.varans_per_value = rules.varans_per == "value"
    data.fragment_ignores = rules.fragment_effect == "discard-or-ignore"
    data.fragment_chain = rules.fragment_chain
    data.bonus_optional = rules.bonus_actions == "optional"
    data.rock_bonus[:] = ROCK_BONUS
    for slot in range(3 * rules.market_width):
        data.slot_level[slot] = level = slot // rules.market_width
        data.level_slots[level] |= 1 << slot
    data.animal_kinds, data.tree_kinds = len(rules.animals), len(rules.trees)
    data.varan, data.starters = rules.animals.index(rules.varan), len(rules.cards_of("starter"))
    for card, animal in enumerate(rules.animals):
        data.card_cost[card] = animal.cost
        data.card_level[card] = int(animal.level) if animal.level in MARKET_LEVELS else 0
        data.card_yield[card][:] = _yield_of(animal)
    for kind, tree in enumerate(rules.trees):
        data.tree_cost[kind] = tree.cost
        data.tree_yield[kind][:5] = tree.elements
        data.repeat_trees |= tree.repeat_action << kind
    return data


def _deal(game: Game, who: int, card: int) -> None:
    seat = game.seats[who]
    game.piles[who].deck[seat.deck_size] = card
    seat.deck_size += 1
    add(seat.owned_total, game.rules.card_yield[card])


def _lay_out_stocks(game: Game, rules: Rules) -> None:
    game.varan_stock, game.fragment_stock = rules.varan.copies, rules.fragment_stock
    game.fire_stock[:] = rules.fire_stock
    game.circle[0] = 1
    game.market_price[:] = game.tree_price[:] = [UNAVAILABLE] * SLOTS
    for kind, tree in enumerate(rules.trees):
        game.tree_stock[kind] = tree.stock(game.players)
        game.tree_price[kind] = tree.cost if game.tree_stock[kind] else UNAVAILABLE
    for level, name in enumerate(MARKET_LEVELS):
        stack = rules.cards_of(name)
        game.stacks[level][: len(stack)] = stack
        game.stack_size[level] = len(stack)
        game.gaps |= game.rules.level_slots[level] if stack else 0


def new_game(rules: Rules, players: int, gift: Gift | None = None) -> Game:
    """A game waiting for its market to be revealed."""
    rules.check_players(players)
    game = Game()
    game.rules = vars(game)["rules_kept_alive"] = _rule_data(rules)
    game.interrupt, game.hiding = _NEVER, READS_PILES
    game.players, game.sacred_tree, game.decision = players, rules.first_seat - 1, REVEALING
    _lay_out_stocks(game, rules)
    game.spirit_on[:] = [NOBODY] * ROCKS
    for who, rock in enumerate(rules.start_rocks(players)):
        seat = game.seats[who]
        seat.rock, game.spirit_on[rock] = rock, who
        seat.cells = 1 << forest.START_CELL
        seat.tiles[:] = rules.victory_tiles
        for card in rules.cards_of("starter"):
            _deal(game, who, card)
    if gift and gift.table == "animals":
        _deal(game, gift.seat, rules.number_of("animals", gift.name))
    elif gift:
        forest.grow(game, game.seats[gift.seat], rules.number_of("trees", gift.name), GIFT_CELL)
    return game
