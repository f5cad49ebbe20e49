"""The end of a round: the victory check, varans, new fire and the market."""

from lfsim.simcore.engine import abilities
from lfsim.simcore.engine.drawing import begin_line, copy_cards, next_seat
from lfsim.simcore.engine.scoring import winners
from lfsim.simcore.engine.state import NOBODY, Aside, Game
from lfsim.simcore.engine.streams import pick
from lfsim.simcore.native.compiling import kernel
from lfsim.simcore.native.primitives import count_bits, either, lowest_bit
from lfsim.simcore.native.vectors import add, slots_equal
from lfsim.simcore.terms import (
    GAME_OVER,
    LOWEST_FIRE,
    OUT_OF_ANIMALS,
    OUT_OF_FIRE,
    OUT_OF_VARANS,
    REVEALING,
    VARANS_TAKEN,
    WATER,
)


@kernel
def fire_tiles(game: Game) -> int:
    return game.circle[0] + game.circle[1] + game.circle[2]


@kernel
def heat(game: Game) -> int:
    """The summed value of the fire on the circle."""
    return LOWEST_FIRE * fire_tiles(game) + game.circle[1] + 2 * game.circle[2]


@kernel
def _hand_out_varans(game: Game) -> None:
    burnt = 0
    water_needed = heat(game)
    for who in range(game.players):
        is_fireproof = game.rules.must_recount & game.seats[who].is_fireproof
        burnt |= ((game.seats[who].total[WATER] < water_needed) & (not is_fireproof)) << who
    each = water_needed if game.rules.varans_per_value else fire_tiles(game)
    # One at a time in turn order, so that a short stock is shared as the rules say.
    two_laps = burnt | burnt << game.players
    who = game.sacred_tree
    for _ in range(min(each * count_bits(burnt), game.varan_stock)):
        who += lowest_bit(two_laps >> who)
        who -= either(who >= game.players, game.players, 0)
        seat = game.seats[who]
        game.piles[who].discard[seat.discard_size] = game.rules.varan
        seat.discard_size += 1
        add(seat.owned_total, game.rules.card_yield[game.rules.varan])
        game.counts[who][VARANS_TAKEN] += 1
        game.varan_stock -= 1
        who += 1
    game.ran_out |= (game.varan_stock == 0) << OUT_OF_VARANS


@kernel
def _spread_fire(game: Game) -> None:
    if not (game.attracted[0] | game.attracted[1] | game.attracted[2] | fire_tiles(game)):
        game.attracted[0] = 1
    room = game.rules.circle_capacity - fire_tiles(game)
    for level in range(3):
        tiles = min(game.attracted[level], game.fire_stock[level], room)
        game.fire_stock[level] -= tiles
        game.circle[level] += tiles
        room -= tiles
        game.attracted[level] = 0
        game.ran_out |= (game.fire_stock[level] == 0) << OUT_OF_FIRE


@kernel
def _discard_lines(game: Game) -> None:
    for who in range(game.players):
        seat, piles = game.seats[who], game.piles[who]
        copy_cards(piles.discard, seat.discard_size, piles.line, seat.line_size)
        seat.discard_size += seat.line_size
        seat.line_size = seat.ignored_count = 0
        seat.total = seat.forest


@kernel
def note_barred_slots(game: Game) -> None:
    if game.barred_seat != NOBODY:
        game.seats[game.barred_seat].barred_slots = slots_equal(game.market, game.barred_card)


@kernel
def reveal_or_begin_round(game: Game, aside: Aside) -> None:
    for level in range(3):
        exhausted = game.stack_size[level] == 0
        game.gaps &= ~either(exhausted, game.rules.level_slots[level], 0)
        game.ran_out |= exhausted << OUT_OF_ANIMALS
    if game.gaps:
        game.decision = REVEALING
    else:
        game.round += 1
        abilities.begin_round(game)
        note_barred_slots(game)
        begin_line(game, aside, game.sacred_tree)


@kernel
def level_to_reveal(game: Game) -> int:
    return game.rules.slot_level[lowest_bit(game.gaps)]


@kernel
def reveal(game: Game, luck: int) -> None:
    if game.sacred_tree == NOBODY:
        # A card is picked by luck's high bits. Its low ones draw the first seat, which leaves the cards as they were.
        game.sacred_tree = luck % game.players
    slot = lowest_bit(game.gaps)
    level = level_to_reveal(game)
    stack = game.stacks[level]
    position = pick(luck, game.stack_size[level])
    game.market[slot] = stack[position]
    game.market_price[slot] = game.rules.card_cost[stack[position]]
    game.gaps &= game.gaps - 1
    game.stack_size[level] -= 1
    stack[position] = stack[game.stack_size[level]]


@kernel
def end_round(game: Game) -> None:
    game.winners = winners(game)
    if game.winners or game.round >= game.rules.round_cap:
        game.decision = GAME_OVER
        return
    _hand_out_varans(game)
    _spread_fire(game)
    _discard_lines(game)
    game.sacred_tree = next_seat(game, game.sacred_tree)
