"""How much of an element something needs, and by what margin a total has it."""

from lfsim.simcore.encoding.forecast_layout import EVEN_MARGIN, QUARTERS
from lfsim.simcore.encoding.layout import Three
from lfsim.simcore.engine import actions, circle, forest
from lfsim.simcore.engine.state import NOBODY, UNAVAILABLE, Game, Seat
from lfsim.simcore.native.compiling import kernel
from lfsim.simcore.native.primitives import count_bits, either, lowest_bit
from lfsim.simcore.native.vectors import slots_equal
from lfsim.simcore.terms import EXTINGUISH, LOWEST_FIRE, PLANT

# What is out of reach needs this much.
TOO_MUCH = 24
_MOST_ROCKS, _MOST_PLANTINGS = 12, 5


@kernel
def margin(quarters: int, needed: int) -> int:
    return max(0, min(quarters - QUARTERS * needed + EVEN_MARGIN, 2 * EVEN_MARGIN))


@kernel
def new_kinds(game: Game, seat: Seat) -> int:
    return actions.affordable(game.tree_price, UNAVAILABLE) & ~seat.kinds & ~seat.barred_trees


@kernel
def plant_for(game: Game, kinds: int, count: int) -> int:
    """The least total that brings `count` of some kinds in reach."""
    plant = 0
    for step in (16, 8, 4, 2, 1):
        plant += either(count_bits(kinds & actions.affordable(game.tree_price, plant + step - 1)) < count, step, 0)
    return min(plant, TOO_MUCH)


@kernel
def water_for(fire: Three, tiles: int) -> int:
    """To put out so many tiles of a circle."""
    water = 0
    for level in range(3):
        taken = max(min(fire[level], tiles), 0)
        water += taken * (LOWEST_FIRE + level)
        tiles -= taken
    return either(tiles > 0, TOO_MUCH, water)


@kernel
def _rocks_after(game: Game, rock: int, rocks: int) -> int:
    """As bits: which of the next _MOST_ROCKS are among some rocks. A small circle comes round again."""
    rocks &= (1 << game.rules.rocks) - 1
    after, length = rocks, 0
    while length < _MOST_ROCKS:
        length += game.rules.rocks
        after |= rocks << length
    return after >> rock + 1 & (1 << _MOST_ROCKS) - 1


@kernel
def _wind_to_first(rocks: int, free: int) -> int:
    """Only free rocks cost a step."""
    return either(rocks != 0, 1 + count_bits(free & (rocks & -rocks) - 1), TOO_MUCH)


@kernel
def wind_for(game: Game, who: int, rock: int) -> tuple[int, int, int]:
    """From a rock: to jump a rival, to land on a rock that extinguishes, and on one that plants."""
    free = _rocks_after(game, rock, slots_equal(game.spirit_on, NOBODY) | slots_equal(game.spirit_on, who))
    rivals = ~free & (1 << _MOST_ROCKS) - 1
    extinguish = free & _rocks_after(game, rock, slots_equal(game.rules.rock_bonus, EXTINGUISH))
    plant = free & _rocks_after(game, rock, slots_equal(game.rules.rock_bonus, PLANT))
    return _wind_to_first(rivals, free), _wind_to_first(extinguish, free), _wind_to_first(plant, free)


@kernel
def wind_to_jump(game: Game, jumper: int, victim: int, rock: int) -> int:
    """If the victim stood on `rock`."""
    start = game.seats[jumper].rock
    wind = circle.rocks_between(game, start, rock)
    spirits = 0
    for who in range(game.players):
        is_between = circle.rocks_between(game, start, game.seats[who].rock) < wind
        spirits += (who != jumper) & (who != victim) & is_between
    return wind - spirits


@kernel
def nearness_of_cells(filled: int, cells: int) -> int:
    """It falls by 1 for each tree that it takes to fill one of them."""
    cells &= ~filled
    nearness = 0
    for _ in range(_MOST_PLANTINGS):
        filled |= forest.open_cells(filled)
        nearness += filled & cells != 0
    return nearness


@kernel
def most_cards(game: Game, slots: int, sun: int) -> int:
    """That `sun` buys from some market slots, counted up to four."""
    cards = 0
    slots &= actions.affordable(game.market_price, sun)
    while slots and cards < 4:
        cheapest = lowest_bit(slots)
        left = slots
        while left:
            slot = lowest_bit(left)
            left &= left - 1
            cheapest = either(game.market_price[slot] < game.market_price[cheapest], slot, cheapest)
        sun -= game.market_price[cheapest]
        slots &= actions.affordable(game.market_price, sun) & ~(1 << cheapest)
        cards += 1
    return cards
