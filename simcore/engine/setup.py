"""Laying out a game from the rules in force."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from lfsim.simcore.engine import forest
from lfsim.simcore.engine.ability_data import lay_out_abilities
from lfsim.simcore.engine.state import NOBODY, SLOTS, UNAVAILABLE, Game, Interrupt, RuleData
from lfsim.simcore.limits import MAX_MOVE, MAX_ROCKS
from lfsim.simcore.native.structs import aligned
from lfsim.simcore.native.vectors import add
from lfsim.simcore.rulebook.board import BONUS_NAMES
from lfsim.simcore.rulebook.components import MARKET_LEVELS, AnimalRow
from lfsim.simcore.rulebook.options import RANDOM_SEAT
from lfsim.simcore.rulebook.rules import Rules
from lfsim.simcore.terms import CELL_NAMES, NO_BONUS, READS_PILES, REVEALING

_NEVER = Interrupt()
GIFT_CELL = CELL_NAMES.index("b2")


@dataclass(frozen=True)
class Handicap:
    """An extra animal in one seat's first deck, or an extra tree in its forest, to measure its worth.

    With `barred` it is the opposite: the seat gets nothing, and alone may never take that animal or tree.
    """

    table: str  # "animals" or "trees"
    name: str
    seat: int = 0
    barred: bool = False

    def to_json(self) -> dict[str, Any]:
        """Without its seat, which takes turns."""
        return {"table": self.table, "name": self.name} | ({"barred": True} if self.barred else {})


def _yield_of(animal: AnimalRow) -> list[int]:
    solitary, gregarious = animal.symbol == "solitary", animal.symbol == "gregarious"
    return [*animal.elements, solitary - gregarious, solitary, animal.level == "varan"]


def _lay_out_board(data: RuleData, rules: Rules, players: int) -> None:
    data.rocks = len(rules.rocks)
    data.longest_move = MAX_MOVE if rules.laps else data.rocks - players
    data.rock_bonus[: data.rocks] = [BONUS_NAMES.index(bonus) for bonus in rules.rocks]
    for cell in range(len(CELL_NAMES)):
        action, extra = data.cell_bonus[cell], data.cell_extra[cell] = rules.forest.bonus_of(cell)
        if action != NO_BONUS:
            data.bonus_cells |= 1 << cell
            data.cells_giving[action] |= 1 << cell
            data.most_extra[action] = max(data.most_extra[action], extra)
    for line, (cells, amounts) in enumerate(rules.forest.yielding_lines()):
        data.line_cells[line], data.line_yield[line][: len(amounts)] = cells, amounts
        data.forest_lines += 1
        for element, amount in enumerate(amounts):
            data.lines_yielding[element] |= (amount > 0) << line


@lru_cache(maxsize=64)
def rule_data(rules: Rules, players: int) -> RuleData:
    """The rules at one table size, as compiled code reads them."""
    rules = rules.at(players)
    data = aligned(RuleData)
    data.circle_capacity = rules.circle_capacity
    data.round_cap = rules.round_cap
    data.market_width = rules.market_width
    data.varans_per_value = rules.varans_per == "value"
    data.fragment_ignores = rules.fragment_effect == "discard-or-ignore"
    data.fragment_chain = rules.fragment_chain
    data.bonus_optional = rules.bonus_actions == "optional"
    data.actions_optional = rules.actions == "optional"
    _lay_out_board(data, rules, players)
    for slot in range(3 * rules.market_width):
        data.slot_level[slot] = level = slot // rules.market_width
        data.level_slots[level] |= 1 << slot
    data.animal_kinds, data.tree_kinds = len(rules.animals), len(rules.trees)
    data.varan = rules.animals.index(rules.varan)
    data.starters = len(rules.cards_of("starter"))
    for card, animal in enumerate(rules.animals):
        data.card_cost[card] = animal.cost
        data.card_level[card] = int(animal.level) if animal.level in MARKET_LEVELS else 0
        data.card_yield[card][:] = _yield_of(animal)
    for kind, tree in enumerate(rules.trees):
        data.tree_cost[kind] = tree.cost
        data.tree_yield[kind][:5] = tree.elements
    lay_out_abilities(data, rules, players)
    return data


def _deal(game: Game, who: int, card: int) -> None:
    seat = game.seats[who]
    game.piles[who].deck[seat.deck_size] = card
    seat.deck_size += 1
    add(seat.owned_total, game.rules.card_yield[card])


def _lay_out_stocks(game: Game, rules: Rules) -> None:
    game.varan_stock = rules.varan.copies
    game.fragment_stock = rules.fragment_stock - sum(rules.start_fragments[: game.players])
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


def _give(game: Game, rules: Rules, handicap: Handicap) -> None:
    number = rules.number_of(handicap.table, handicap.name)
    seat = game.seats[handicap.seat]
    if handicap.barred and handicap.table == "animals":
        game.barred_seat, game.barred_card = handicap.seat, number
    elif handicap.barred:
        seat.barred_trees = 1 << number
    elif handicap.table == "animals":
        _deal(game, handicap.seat, number)
    else:
        forest.grow(game, handicap.seat, number, GIFT_CELL)


def new_game(rules: Rules, players: int, handicap: Handicap | None = None) -> Game:
    """A game waiting for its market to be revealed."""
    rules.check_players(players)
    game = Game()
    rules = rules.at(players)
    game.rules = vars(game)["rules_kept_alive"] = rule_data(rules, players)
    game.interrupt = _NEVER
    game.hiding = READS_PILES
    game.players = players
    game.decision = REVEALING
    game.barred_seat = NOBODY
    game.sacred_tree = NOBODY if rules.first_seat == RANDOM_SEAT else int(rules.first_seat) - 1
    _lay_out_stocks(game, rules)
    game.spirit_on[:] = [NOBODY] * MAX_ROCKS
    for who, rock in enumerate(rules.start_rocks(players)):
        seat = game.seats[who]
        seat.rock, game.spirit_on[rock] = rock, who
        seat.cells = 1 << forest.START_CELL
        seat.tiles[:] = rules.of_seat("victory_tiles", who + 1)
        seat.fragments = rules.start_fragments[who]
        seat.goal[:] = rules.goals_of(who + 1)
        seat.bust_limit = rules.of_seat("bust_limit", who + 1)
        seat.forest = seat.total = game.rules.spirit_yield[who]
        for card in rules.cards_of("starter"):
            _deal(game, who, card)
    if handicap:
        _give(game, rules, handicap)
    return game
