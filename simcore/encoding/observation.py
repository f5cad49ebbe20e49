"""Filling in what the player to move may know. A `Game` holds nothing else, so nothing here can leak."""

from lfsim.simcore.encoding.layout import CHANCE_PARTS, MEAN_PARTS, Observation, SeatSeen, Shared, Three
from lfsim.simcore.engine import actions, circle, drawing, forest, upkeep
from lfsim.simcore.engine.scoring import score
from lfsim.simcore.engine.state import NOBODY, UNAVAILABLE, Game, Pile, Seat, Totals
from lfsim.simcore.native.compiling import kernel, subroutine
from lfsim.simcore.native.layers import clear
from lfsim.simcore.native.primitives import count_bits, either, lowest_bit, scramble, scratch
from lfsim.simcore.native.structs import storage_of
from lfsim.simcore.native.vectors import add
from lfsim.simcore.terms import (
    ACTING,
    ATTRACTING,
    BONUS,
    CELL_NAMES,
    DRAWING,
    EVERY_ACTION,
    EXTINGUISH,
    EXTINGUISHING,
    FIRE,
    FLOWER,
    FLOWERS,
    LONELINESS,
    PLACING,
    PLANT,
    SOLITARY,
    STEALING,
    SUN,
    TREES,
    WATER,
    WIND,
)

# A rock this far ahead, or further, counts as not near at all.
_FAR = 7
_CELLS = len(CELL_NAMES)
_LOW_STOCK, _OUT_OF_REACH = 8, -99
_new_tiles = scratch(storage_of(Three))


@kernel
def places_after(game: Game, first: int, who: int) -> int:
    """How many seats clockwise of `first` another is."""
    return who - first + either(who < first, game.players, 0)


@kernel
def rocks_ahead(game: Game, rock: int, later: int) -> int:
    """A rock is a whole lap ahead of itself."""
    return later - rock + either(later <= rock, game.rules.rocks, 0)


@kernel
def nearness(rocks: int) -> int:
    return max(_FAR - rocks, 0)


@kernel
def nearness_of_spirit(game: Game, who: int, rock: int) -> int:
    """How near to a rock the next spirit is, other than `who`'s own."""
    nearest = 0
    for other in range(game.players):
        nearest = max(nearest, either(other != who, nearness(rocks_ahead(game, rock, game.seats[other].rock)), 0))
    return nearest


@kernel
def bonus_place(bonus: int) -> int:
    """A bonus's place in a list of four. A move is a rare bonus, and shares the last with a fragment."""
    return min(bonus, 3)


@kernel
def points_missing(seat: Seat, route: int) -> int:
    return seat.goal[route] - score(seat, route)


@kernel
def _room_in_line(seat: Seat) -> int:
    """How many more solitary symbols bust the line."""
    return seat.bust_limit - seat.total[LONELINESS]


@kernel
def _add_cards(totals: Totals, game: Game, pile: Pile, first: int, end: int) -> None:
    for position in range(first, end):
        add(totals, game.rules.card_yield[pile[position]])


@kernel
def _see_cards(seen: SeatSeen, game: Game, who: int) -> None:
    seat, deck = game.seats[who], game.piles[who].deck
    seen.total, seen.forest, seen.owned = seat.total, seat.forest, seat.owned_total
    _add_cards(seen.deck, game, deck, 0, seat.deck_size)
    _add_cards(seen.on_top, game, deck, seat.deck_size - seat.known, seat.deck_size)
    seen.deck_size, seen.on_top_size = seat.deck_size, seat.known
    seen.discard_size, seen.line_size = seat.discard_size, seat.line_size
    seen.fragments, seen.has_fragment = seat.fragments, seat.fragments > 0
    seen.fire_in_reach = actions.tiles_within(game, seat.total[WATER])
    seen.is_burnt = (seat.total[WATER] < upkeep.heat(game)) & (not seat.is_fireproof)


@kernel
def _see_forest(seen: SeatSeen, game: Game, seat: Seat) -> None:
    rules = game.rules
    prices = game.tree_price
    plant = seat.total[PLANT]
    new = actions.affordable(prices, UNAVAILABLE) & ~seat.kinds & ~seat.barred_trees
    seen.new_kinds[0] = count_bits(new & actions.affordable(prices, 4))
    seen.new_kinds[1] = count_bits(new & actions.affordable(prices, 6))
    seen.new_kinds[2] = count_bits(new & actions.affordable(prices, 9))
    seen.new_kinds[3] = count_bits(new)
    seen.kinds_in_reach = min(count_bits(new & actions.plantable(game, seat)), 3)
    dearer = new & ~actions.affordable(prices, plant)
    for more in range(1, 5):
        seen.plant_short += dearer & actions.affordable(prices, plant + more) == 0
    seen.trees = count_bits(seat.cells)
    seen.can_repeat = seat.repeats == EVERY_ACTION
    for line in range(rules.forest_lines):
        seen.line_in_reach += count_bits(rules.line_cells[line] & ~seat.cells) == 1
    cells = forest.open_cells(seat.cells) & rules.bonus_cells
    while cells:
        seen.cell_bonuses[bonus_place(rules.cell_bonus[lowest_bit(cells)])] += 1
        cells &= cells - 1


@kernel
def _see_circle(seen: SeatSeen, game: Game, who: int) -> None:
    rock, players_rock = game.seats[who].rock, game.seats[game.seat].rock
    seen.to_spirit = nearness_of_spirit(game, who, rock)
    if who != game.seat:
        seen.to_player = nearness(rocks_ahead(game, rock, players_rock))
        seen.from_player = nearness(rocks_ahead(game, players_rock, rock))
    for distance in range(1, _FAR):
        rock = circle.next_rock(game, rock)
        bonus = min(game.rules.rock_bonus[rock], PLANT)
        is_open = (game.rules.rock_bonus[rock] <= PLANT) & (game.spirit_on[rock] == NOBODY)
        seen.to_rocks[bonus] = max(seen.to_rocks[bonus], either(is_open, nearness(distance), 0))
    seen.place = places_after(game, game.sacred_tree, who)
    seen.acts_first_next = seen.place == 1


@kernel
def _turns_left(game: Game, who: int) -> int:
    """Actions still to come this round, one under way included."""
    seat = game.seats[who]
    if game.decision == DRAWING:
        return either(_room_in_line(seat) <= 0, 1, 2)
    return seat.actions + ((who == game.seat) & (game.decision != ACTING) & (game.decision != ATTRACTING))


@kernel
def _see_route(seen: SeatSeen, game: Game, seat: Seat, route: int, gains: tuple[int, int, int, int]) -> None:
    """`gains`: the points from one action and from two; the tiles stolen by any move, and by one to the bonus."""
    once, twice, passing, landing = gains
    with_one = max(once, passing, landing + once)
    with_two = max(once + passing, landing + twice, either(seen.can_repeat > 0, twice, 0))
    missing = points_missing(seat, route)
    slack = either(seen.actions > 1, with_two, either(seen.actions > 0, with_one, 0)) - missing
    seen.missing[route] = missing
    seen.tiles[route] = seat.tiles[route]
    seen.score_sum += score(seat, route)
    nearly = seen.nearly[route]
    nearly[0], nearly[1], nearly[2] = missing <= 0, missing <= 1, missing <= 3
    seen.slack[route] = max(0, min(slack + 4, 6))
    seen.could_finish[route] = slack >= 0


@kernel
def add_tiles_held(tiles: Three, victim: Seat) -> None:
    for route in range(3):
        tiles[route] += victim.tiles[route] > 0


@kernel
def _best_flowers(game: Game, trees: int) -> int:
    flowers = 0
    while trees:
        flowers = max(flowers, game.rules.tree_yield[lowest_bit(trees)][FLOWER])
        trees &= trees - 1
    return flowers


@kernel
def _flowers_from_lines(game: Game, seat: Seat, plantings: int) -> int:
    flowers = 0
    for line in range(game.rules.forest_lines):
        lacking = count_bits(game.rules.line_cells[line] & ~seat.cells)
        flowers = max(flowers, either((lacking > 0) & (lacking <= plantings), game.rules.line_yield[line][FLOWER], 0))
    return flowers


@kernel
def _see_race(seen: SeatSeen, game: Game, who: int) -> None:
    seat = game.seats[who]
    stolen = _new_tiles()
    clear(stolen)
    trees_landing = fire_landing = flowers_landing = _OUT_OF_REACH
    rock = seat.rock
    steps = circle.longest_move(game, seat.total[WIND])
    while steps:
        rock = circle.next_rock(game, rock)
        if circle.rival_on(game, rock, who) != NOBODY:
            add_tiles_held(stolen, game.seats[game.spirit_on[rock]])
            seen.steals_in_reach += 1
            continue
        steps -= 1
        bonus = game.rules.rock_bonus[rock]
        seen.rock_bonuses[min(bonus, PLANT)] |= bonus <= PLANT
        trees_landing = stolen[TREES] if bonus == PLANT else trees_landing
        flowers_landing = stolen[FLOWERS] if bonus == PLANT else flowers_landing
        fire_landing = stolen[FIRE] if bonus == EXTINGUISH else fire_landing
    seen.actions = _turns_left(game, who)
    kinds, fire = seen.kinds_in_reach, seen.fire_in_reach
    fire_twice = min(actions.tiles_within(game, 2 * seat.total[WATER]), 2 * fire)
    once = twice = 0
    trees = actions.plantable(game, seat)
    # Further off than this, the slack is 0 whatever the trees give.
    if trees and points_missing(seat, FLOWERS) <= _FAR:
        flowers = _best_flowers(game, trees)
        once, twice = flowers + _flowers_from_lines(game, seat, 1), 2 * flowers + _flowers_from_lines(game, seat, 2)
    _see_route(seen, game, seat, TREES, (min(kinds, 1), min(kinds, 2), stolen[TREES], trees_landing))
    _see_route(seen, game, seat, FIRE, (fire, fire_twice, stolen[FIRE], fire_landing))
    _see_route(seen, game, seat, FLOWERS, (once, twice, stolen[FLOWERS], flowers_landing))


@subroutine
def _see_seat(seen: SeatSeen, game: Game, who: int) -> None:
    clear(seen)
    _see_cards(seen, game, who)
    _see_forest(seen, game, game.seats[who])
    _see_circle(seen, game, who)
    _see_race(seen, game, who)


@kernel
def _see_rules_and_stocks(seen: Shared, game: Game) -> None:
    rules = game.rules
    seen.players[game.players - 2] = True
    seen.round = game.round
    seen.circle_capacity = rules.circle_capacity
    seen.heat = upkeep.heat(game)
    seen.readings[0], seen.readings[1] = rules.varans_per_value, rules.fragment_ignores
    seen.readings[2], seen.readings[3] = rules.fragment_chain, rules.bonus_optional
    seen.varan_stock, seen.fragment_stock = game.varan_stock, min(game.fragment_stock, _LOW_STOCK)
    for at in range(3):
        seen.goals[at] = game.seats[game.seat].goal[at]
        seen.circle[at], seen.attracted[at] = game.circle[at], game.attracted[at]
        seen.fire_stock[at] = min(game.fire_stock[at], _LOW_STOCK)


@kernel
def _see_market(seen: Shared, game: Game) -> None:
    rules, prices = game.rules, game.market_price
    sun = game.budget if game.decision == ATTRACTING else game.seats[game.seat].total[SUN]
    slots = actions.affordable(prices, UNAVAILABLE)
    while slots:
        slot = lowest_bit(slots)
        slots &= slots - 1
        add(seen.market[rules.slot_level[slot]], rules.card_yield[game.market[slot]])
    slots = actions.attractable(game, game.seats[game.seat], sun)
    seen.affordable_cards = count_bits(slots)
    while slots:
        card = rules.card_yield[game.market[lowest_bit(slots)]]
        slots &= slots - 1
        if not card[SOLITARY]:
            add(seen.affordable, card)
    seen.cheap_cards[0] = count_bits(actions.affordable(prices, 2))
    seen.cheap_cards[1] = count_bits(actions.affordable(prices, 3))
    seen.cheap_cards[2] = count_bits(actions.affordable(prices, 5))
    seen.cheap_cards[3] = count_bits(actions.affordable(prices, 8))


@kernel
def _see_line(seen: Shared, game: Game) -> None:
    seat, rules = game.seats[game.seat], game.rules
    room = _room_in_line(seat)
    seen.room[0], seen.room[1], seen.room[2] = room <= 0, room == 1, room == 2
    if not game.options:
        return
    seen.is_drawing = True
    if seat.line_size:
        seen.last_card = rules.card_yield[drawing.last_card(game)]
    pile, first, end = drawing.next_cards(seat, game.piles[game.seat])
    _add_cards(seen.next_card, game, pile, first, end)
    share = (1 << 16) // max(end - first, 1) + 1
    seen.bust_chance = either(room == 1, CHANCE_PARTS * seen.next_card[SOLITARY] * share >> 16, 0)
    for element in range(8):
        seen.next_card[element] = MEAN_PARTS * seen.next_card[element] * share >> 16


@kernel
def _see_turn(seen: Shared, game: Game) -> None:
    decision = game.decision
    for action in range(5):
        seen.used[action] = game.used >> action & 1
        seen.legal[action] = either(decision == ACTING, game.options >> action & 1, 0)
    if decision in (ATTRACTING, EXTINGUISHING):
        seen.budget = game.budget
    elif decision == PLACING:
        seen.last_card = game.rules.tree_yield[game.tree]
        seen.budget = ~game.seats[game.seat].kinds >> game.tree & 1
    elif decision == STEALING:
        seen.victim[places_after(game, game.seat, actions.victim(game)) - 1] = True
    elif decision == BONUS:
        seen.bonus[game.bonus] = True
        seen.budget = game.bonus_extra


@kernel
def rivals_hash(game: Game) -> int:
    """A hash of all that one seat's own line or turn can change in what it sees of its rivals."""
    if game.decision == DRAWING:
        return game.round
    in_stock = actions.affordable(game.tree_price, UNAVAILABLE)
    mark = scramble(game.round << 40 | game.seats[game.seat].rock << 32 | in_stock)
    mark = scramble(mark + (game.circle[0] << 32 | game.circle[1] << 16 | game.circle[2]))
    for who in range(game.players):
        tiles = game.seats[who].tiles
        mark = scramble(mark + (tiles[TREES] << 32 | tiles[FIRE] << 16 | tiles[FLOWERS]))
    return mark


@subroutine
def observe_own(seen: Observation, game: Game) -> None:
    """All but the rivals. While `rivals_hash` stays the same, this brings an observation up to date."""
    shared = seen.shared
    clear(shared)
    shared.decision[game.decision] = True
    _see_rules_and_stocks(shared, game)
    _see_market(shared, game)
    if game.decision == DRAWING:
        _see_line(shared, game)
    else:
        _see_turn(shared, game)
    for cell in range(_CELLS):
        shared.cells[cell] = game.seats[game.seat].cells >> cell & 1
    _see_seat(seen.seats[0], game, game.seat)


@subroutine
def observe(seen: Observation, game: Game) -> None:
    """The game must be waiting for a player's decision. Seats that nobody takes are left as they are."""
    observe_own(seen, game)
    for who in range(game.players):
        if who != game.seat:
            _see_seat(seen.seats[places_after(game, game.seat, who)], game, who)
