"""The second phase of a round: the five actions, steals and bonus actions."""

from lfsim.simcore.engine import abilities, forest
from lfsim.simcore.engine.circle import longest_move, next_rock
from lfsim.simcore.engine.drawing import next_seat
from lfsim.simcore.engine.state import NOBODY, UNAVAILABLE, Game, Prices, Seat
from lfsim.simcore.native.compiling import kernel, subroutine
from lfsim.simcore.native.primitives import either
from lfsim.simcore.native.vectors import add, slots_at_most
from lfsim.simcore.terms import (
    ACTING,
    ATTRACT,
    ATTRACTING,
    BETWEEN_ACTIONS,
    BONUS,
    BONUSES,
    DECLINE,
    ENOUGH,
    EXTINGUISH,
    EXTINGUISHING,
    FIRE,
    FLOWERS,
    FRAGMENT,
    LOWEST_FIRE,
    MOVE,
    MOVING,
    NO_BONUS,
    OUT_OF_A_TREE,
    PLACING,
    PLANT,
    PLANTING,
    ROUND_OVER,
    STEALING,
    STEALS,
    SUN,
    TAKE,
    TREES,
    WATER,
    WIND,
)

# Telling the compiler that a total is this small makes dividing it quick.
_ANY_TOTAL = 0xFFFF


@kernel
def affordable(prices: Prices, budget: int) -> int:
    return slots_at_most(prices, max(-1, min(budget, UNAVAILABLE - 1)))


@kernel
def extinguishable(game: Game, water: int) -> int:
    """As bits, the values on the circle that `water` can put out."""
    present = (game.circle[0] > 0) | (game.circle[1] > 0) << 1 | (game.circle[2] > 0) << 2
    return present << LOWEST_FIRE & (2 << max(0, min(water, LOWEST_FIRE + 2))) - 1


@kernel
def tiles_within(game: Game, water: int) -> int:
    """The most fire tiles that one action puts out."""
    tiles = 0
    water = max(water, 0)
    for level in range(3):
        taken = min(game.circle[level], (water & _ANY_TOTAL) // (LOWEST_FIRE + level))
        tiles += taken
        water -= taken * (LOWEST_FIRE + level)
    return tiles


@kernel
def attractable(game: Game, seat: Seat, sun: int) -> int:
    """As bits, the market slots that a seat could take from with `sun`."""
    return affordable(game.market_price, sun) & ~seat.barred_slots


@kernel
def plantable_with(game: Game, seat: Seat, plant: int) -> int:
    """As bits, the kinds of tree that a seat could plant with a total of `plant`."""
    return either(seat.cells == forest.ALL_CELLS, 0, affordable(game.tree_price, plant) & ~seat.barred_trees)


@kernel
def plantable(game: Game, seat: Seat) -> int:
    return plantable_with(game, seat, seat.total[PLANT])


@kernel
def can_repeat(seat: Seat, action: int) -> bool:
    return seat.repeats >> action & 1 == 1


@kernel
def _possible_actions(game: Game, seat: Seat) -> int:
    return (
        (attractable(game, seat, seat.total[SUN]) != 0) << ATTRACT
        | (extinguishable(game, seat.total[WATER]) != 0) << EXTINGUISH
        | (plantable(game, seat) != 0) << PLANT
        | (seat.total[WIND] > 0) << MOVE
        | (game.fragment_stock > 0) << FRAGMENT
    )


@kernel
def offer_action(game: Game) -> None:
    """Find the next player with a bonus action due, or an action left and something legal to do with it."""
    while True:
        if game.rules.starts_turns and game.due.count and _offer_due_bonus(game):
            return
        seat = game.seats[game.seat]
        if seat.actions:
            game.options = _possible_actions(game, seat) & (~game.used | seat.repeats)
            if game.options:
                game.decision = ACTING
                game.options |= game.rules.actions_optional << DECLINE
                return
            seat.actions = 0
        game.used = 0
        game.seat = next_seat(game, game.seat)
        if game.seat == game.sacred_tree:
            game.decision = ROUND_OVER
            game.options = 0
            return
        abilities.start_turn(game)


@kernel
def begin_action(game: Game, action: int, extra: int) -> None:
    """Start an action that is known to be possible. A bonus adds `extra` to its total, or to the one fragment."""
    seat = game.seats[game.seat]
    if action == FRAGMENT:
        abilities.take_fragments(game, 1 + extra)
        game.decision = BETWEEN_ACTIONS
    elif action == ATTRACT:
        game.budget = seat.total[SUN] + extra
        game.decision, game.options = ATTRACTING, attractable(game, seat, game.budget)
    elif action == PLANT:
        game.decision, game.options = PLANTING, plantable_with(game, seat, seat.total[PLANT] + extra)
    elif action == MOVE:
        game.decision, game.options = MOVING, (2 << longest_move(game, seat.total[WIND] + extra)) - 2
    else:
        game.budget = seat.total[WATER] + extra
        game.decision, game.options = EXTINGUISHING, extinguishable(game, game.budget)


@kernel
def act(game: Game, action: int) -> None:
    game.seats[game.seat].actions -= 1
    if action == DECLINE:
        game.decision = BETWEEN_ACTIONS
        return
    game.used |= 1 << action
    game.counts[game.seat][action] += 1
    begin_action(game, action, 0)


@kernel
def take_bonus(game: Game) -> None:
    game.counts[game.seat][BONUSES] += 1
    begin_action(game, game.bonus, game.bonus_extra)


@kernel
def offer_bonus(game: Game, action: int, extra: int) -> None:
    seat = game.seats[game.seat]
    if action == NO_BONUS:
        possible = 0
    elif action == FRAGMENT:
        possible = game.fragment_stock
    elif action == ATTRACT:
        possible = attractable(game, seat, seat.total[SUN] + extra)
    elif action == PLANT:
        possible = plantable_with(game, seat, seat.total[PLANT] + extra)
    elif action == MOVE:
        possible = longest_move(game, seat.total[WIND] + extra)
    else:
        possible = extinguishable(game, seat.total[WATER] + extra)
    game.bonus, game.bonus_extra = action, extra
    if not possible:
        game.decision = BETWEEN_ACTIONS
    elif game.rules.bonus_optional:
        game.decision, game.options = BONUS, 1 << TAKE | 1 << DECLINE
    else:
        take_bonus(game)


@subroutine
def _offer_due_bonus(game: Game) -> bool:
    """Whether one awaits a decision. One that cannot be taken is lost, as a corner's is."""
    game.decision = BETWEEN_ACTIONS
    while game.due.count and game.decision == BETWEEN_ACTIONS:
        action, extra = abilities.next_bonus(game.due)
        offer_bonus(game, action, extra)
    return game.decision != BETWEEN_ACTIONS


@kernel
def _offer_more(game: Game, options: int) -> None:
    game.options = options | 1 << ENOUGH
    if not options:
        game.decision = BETWEEN_ACTIONS


@kernel
def attract(game: Game, slot: int) -> None:
    seat = game.seats[game.seat]
    card = game.market[slot]
    game.budget -= game.market_price[slot]
    game.market_price[slot] = UNAVAILABLE
    game.gaps |= 1 << slot
    game.attracted[game.rules.slot_level[slot]] += 1
    game.piles[game.seat].deck[seat.deck_size] = card
    seat.deck_size += 1
    seat.known += 1
    add(seat.owned_total, game.rules.card_yield[card])
    _offer_more(game, attractable(game, seat, game.budget))


@kernel
def extinguish(game: Game, value: int) -> None:
    game.circle[value - LOWEST_FIRE] -= 1
    game.seats[game.seat].fire += 1
    game.budget -= value
    abilities.keep_current(game)
    _offer_more(game, extinguishable(game, game.budget))


@kernel
def victim(game: Game) -> int:
    return game.jumped[game.robbed]


@kernel
def steal_or_land(game: Game) -> None:
    while game.robbed < game.jumps:
        tiles = game.seats[victim(game)].tiles
        game.options = (tiles[TREES] > 0) << TREES | (tiles[FIRE] > 0) << FIRE | (tiles[FLOWERS] > 0) << FLOWERS
        if game.options:
            game.decision = STEALING
            return
        game.robbed += 1
    offer_bonus(game, game.rules.rock_bonus[game.seats[game.seat].rock], 0)


@kernel
def move(game: Game, steps: int) -> None:
    seat = game.seats[game.seat]
    rock = seat.rock
    game.spirit_on[rock] = NOBODY
    game.jumps = game.robbed = 0
    while steps:
        rock = next_rock(game, rock)
        if game.spirit_on[rock] == NOBODY:
            steps -= 1
        else:
            game.jumped[game.jumps] = game.spirit_on[rock]
            game.jumps += 1
    seat.rock = rock
    game.spirit_on[rock] = game.seat
    steal_or_land(game)


@kernel
def steal(game: Game, route: int) -> None:
    game.seats[victim(game)].tiles[route] -= 1
    game.seats[game.seat].tiles[route] += 1
    game.counts[game.seat][STEALS] += 1
    game.robbed += 1
    steal_or_land(game)


@kernel
def choose_tree(game: Game, tree: int) -> None:
    game.tree = tree
    game.decision, game.options = PLACING, forest.open_cells(game.seats[game.seat].cells)


@kernel
def place_tree(game: Game, cell: int) -> None:
    game.tree_stock[game.tree] -= 1
    if not game.tree_stock[game.tree]:
        game.tree_price[game.tree] = UNAVAILABLE
        game.ran_out |= 1 << OUT_OF_A_TREE
    forest.grow(game, game.seat, game.tree, cell)
    offer_bonus(game, game.rules.cell_bonus[cell], game.rules.cell_extra[cell])
