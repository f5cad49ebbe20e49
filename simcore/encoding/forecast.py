"""Filling in the forecast: each seat's next line, and how near it would come to whatever scores."""

from lfsim.simcore.encoding import distances
from lfsim.simcore.encoding.ability_features import expect_abilities
from lfsim.simcore.encoding.distances import TOO_MUCH, margin
from lfsim.simcore.encoding.expected_lines import expect_lines
from lfsim.simcore.encoding.forecast_layout import (
    COMPANY,
    FEWER_FLOWERS,
    FIRE_TILE,
    FLOWERS_GOAL,
    MORE_FLOWERS,
    NEW_KIND,
    QUARTERS,
    SAFETY,
    SCORING_ROCK,
    STEAL,
    VARAN,
    Elements,
    Forecast,
    NextCard,
    SeatForecast,
    TableForecast,
)
from lfsim.simcore.encoding.layout import CHANCE_PARTS, Three
from lfsim.simcore.encoding.observation import bonus_place, places_after, points_missing
from lfsim.simcore.engine import actions, circle, drawing, upkeep
from lfsim.simcore.engine.abilities import has_abilities
from lfsim.simcore.engine.state import UNAVAILABLE, Game, Seat
from lfsim.simcore.native.compiling import kernel, subroutine
from lfsim.simcore.native.layers import clear
from lfsim.simcore.native.primitives import count_bits, either, lowest_bit
from lfsim.simcore.terms import (
    ATTRACT,
    ATTRACTING,
    DRAWING,
    EXTINGUISH,
    FIRE,
    FLOWER,
    FLOWERS,
    FRAGMENT,
    LONELINESS,
    LOWEST_FIRE,
    PLANT,
    SOLITARY,
    SUN,
    TREES,
    VARANS,
    WATER,
    WIND,
)

_LONGEST_LINE_OF_CELLS = 5


@kernel
def _see_next_circle(seen: TableForecast, game: Game) -> None:
    """While lines are drawn, the circle that they will meet is the one that is there."""
    room = game.rules.circle_capacity - upkeep.fire_tiles(game)
    for level in range(3):
        lit = min(game.attracted[level], game.fire_stock[level], room)
        room -= lit
        seen.next_circle[level] = game.circle[level] + lit
        seen.next_heat += (LOWEST_FIRE + level) * seen.next_circle[level]
    if not seen.next_heat:
        seen.next_circle[0], seen.next_heat = 1, LOWEST_FIRE


@kernel
def _tiles_within(fire: Three, water: int) -> int:
    tiles = 0
    water = max(water, 0) & 0xFFF  # a small number is quick to divide
    for level in range(3):
        taken = min(fire[level], water // (LOWEST_FIRE + level))
        tiles += taken
        water -= taken * (LOWEST_FIRE + level)
    return tiles


@kernel
def _needed_beyond(needed: int, total: int) -> int:
    return either(needed > total, needed - total, TOO_MUCH)


@kernel
def _see_next_card(seen: NextCard, game: Game) -> None:
    seat = game.seats[game.seat]
    total = seat.total
    kinds = distances.new_kinds(game, seat)
    plant = distances.plant_for(game, kinds, count_bits(kinds & actions.plantable(game, seat)) + 1) - total[PLANT]
    safety = _needed_beyond(upkeep.heat(game), total[WATER])
    water = TOO_MUCH
    for more in range(4, 0, -1):
        is_enough = actions.tiles_within(game, total[WATER] + more) > actions.tiles_within(game, total[WATER])
        water = either(is_enough, more, water)
    to_steal, to_extinguish, to_plant = distances.wind_for(game, game.seat, seat.rock)
    to_steal = _needed_beyond(to_steal, total[WIND])
    to_rock = min(_needed_beyond(to_extinguish, total[WIND]), _needed_beyond(to_plant, total[WIND]))
    flowers = points_missing(seat, FLOWERS) - 1
    pile, first, end = drawing.next_cards(seat, game.piles[game.seat])
    for position in range(first, end):
        card = game.rules.card_yield[pile[position]]
        is_safe = total[LONELINESS] + card[LONELINESS] < seat.bust_limit
        seen[NEW_KIND] += is_safe & (card[PLANT] >= plant)
        seen[SAFETY] += is_safe & (card[WATER] >= safety)
        seen[FIRE_TILE] += is_safe & (card[WATER] >= water)
        seen[STEAL] += is_safe & (card[WIND] >= to_steal)
        seen[SCORING_ROCK] += is_safe & (card[WIND] >= to_rock)
        seen[MORE_FLOWERS] += is_safe & (card[FLOWER] > 0)
        seen[FLOWERS_GOAL] += is_safe & (card[FLOWER] >= flowers)
        seen[FEWER_FLOWERS] += is_safe & (card[FLOWER] < 0)
        seen[COMPANY] += card[LONELINESS] < 0
        seen[VARAN] += card[VARANS]
    share = (CHANCE_PARTS << 16) // max(end - first, 1) + 1
    for brought in range(VARAN + 1):
        seen[brought] = seen[brought] * share >> 16


@kernel
def note_best_yields(best: Elements, game: Game, slots: int) -> bool:
    """Of the cards in some market slots, solitary ones apart. Say whether any is gregarious."""
    is_gregarious = False
    while slots:
        card = game.rules.card_yield[game.market[lowest_bit(slots)]]
        slots &= slots - 1
        is_gregarious |= card[LONELINESS] < 0
        for element in range(5):
            best[element] = max(best[element], either(card[SOLITARY] > 0, 0, card[element]))
    return is_gregarious


@kernel
def _see_market(seen: TableForecast, game: Game, seat: Seat) -> None:
    sun = game.budget if game.decision == ATTRACTING else seat.total[SUN]
    slots = actions.attractable(game, seat, UNAVAILABLE)
    seen.most_cards = distances.most_cards(game, slots, sun)
    note_best_yields(seen.best_yields, game, actions.attractable(game, seat, sun))
    too_dear = gregarious = UNAVAILABLE
    while slots:
        slot = lowest_bit(slots)
        slots &= slots - 1
        price = game.market_price[slot]
        is_gregarious = game.rules.card_yield[game.market[slot]][LONELINESS] < 0
        seen.dearest_card = max(seen.dearest_card, either(price <= sun, price, 0))
        seen.gregarious_cards += is_gregarious
        too_dear = min(too_dear, either(price > sun, price, UNAVAILABLE))
        gregarious = min(gregarious, either(is_gregarious, price, UNAVAILABLE))
    seen.card_margin = margin(QUARTERS * sun, too_dear)
    seen.gregarious_margin = margin(QUARTERS * sun, gregarious)


@kernel
def _see_forest(seen: TableForecast, game: Game, seat: Seat) -> None:
    for action in (ATTRACT, EXTINGUISH, PLANT, FRAGMENT):
        seen.to_corners[bonus_place(action)] = distances.nearness_of_cells(seat.cells, game.rules.cells_giving[action])
    kinds = distances.new_kinds(game, seat)
    while kinds:
        tree = lowest_bit(kinds)
        kinds &= kinds - 1
        lacking = 0
        for who in range(game.players):
            lacking += ~game.seats[who].kinds >> tree & 1
        seen.scarce_kinds += game.tree_stock[tree] < lacking


@kernel
def _see_table(seen: TableForecast, game: Game) -> None:
    seat = game.seats[game.seat]
    clear(seen)
    _see_next_circle(seen, game)
    if game.decision == DRAWING and game.options:
        _see_next_card(seen.next_card_brings, game)
    _see_market(seen, game, seat)
    _see_forest(seen, game, seat)
    place = places_after(game, game.sacred_tree, game.seat)
    seen.rivals_to_act = game.players - 1 - place
    seen.rivals_before = either(place > 0, place, game.players) - 1


@kernel
def _see_trees(seen: SeatForecast, game: Game, seat: Seat) -> None:
    kinds = distances.new_kinds(game, seat)
    seen.cheapest_kind = distances.plant_for(game, kinds, 1)
    seen.dearest_kind = distances.plant_for(game, kinds, points_missing(seat, TREES))
    seen.next_kind_margins[0] = margin(seen.next_total[PLANT], seen.cheapest_kind)
    seen.next_kind_margins[1] = margin(seen.next_total[PLANT], distances.plant_for(game, kinds, 2))
    seen.usual_kind_margin = margin(seen.usual_total[PLANT], seen.dearest_kind - 2)


@kernel
def _see_fire(seen: SeatForecast, table: TableForecast, game: Game, seat: Seat) -> None:
    water = seen.next_total[WATER]
    seen.heat_margin = margin(QUARTERS * seat.total[WATER], upkeep.heat(game))
    seen.next_heat_margin = margin(water, table.next_heat)
    for more in (-QUARTERS, 1, QUARTERS + 2):
        seen.next_fire += _tiles_within(table.next_circle, (water + more) // QUARTERS)
    seen.next_fire_margin = margin(water, distances.water_for(table.next_circle, points_missing(seat, FIRE)) - 1)
    seen.to_fire_corner = distances.nearness_of_cells(seat.cells, game.rules.cells_giving[EXTINGUISH])


@kernel
def _see_flowers(seen: SeatForecast, game: Game, seat: Seat) -> None:
    needed = seat.goal[FLOWERS] - seat.tiles[FLOWERS]
    seen.next_flowers_margin = margin(seen.next_total[FLOWER], needed - 3)
    seen.best_flowers_margin = margin(QUARTERS * (seat.owned_total[FLOWER] + seat.forest[FLOWER]), needed - 2)
    lines = game.rules.lines_yielding[FLOWER]
    while lines:
        lacking = count_bits(game.rules.line_cells[lowest_bit(lines)] & ~seat.cells)
        lines &= lines - 1
        seen.to_flower_line = max(seen.to_flower_line, either(lacking > 0, _LONGEST_LINE_OF_CELLS - lacking, 0))


@kernel
def _see_circle(seen: SeatForecast, game: Game, who: int) -> None:
    seat = game.seats[who]
    to_steal, to_extinguish, to_plant = distances.wind_for(game, who, seat.rock)
    seen.steal_margin = margin(QUARTERS * seat.total[WIND], to_steal)
    seen.next_steal_margin = margin(seen.next_total[WIND], to_steal)
    seen.next_rock_margins[0] = margin(seen.next_total[WIND], to_extinguish)
    seen.next_rock_margins[1] = margin(seen.next_total[WIND], to_plant)
    may_move = (game.decision == DRAWING) | (seat.actions > 0)
    wind = either(may_move, circle.longest_move(game, seat.total[WIND]), 0)
    if wind >= to_steal:
        for victim in range(game.players):
            is_in_reach = distances.wind_to_jump(game, who, victim, game.seats[victim].rock) <= wind
            seen.can_jump[places_after(game, game.seat, victim)] = (victim != who) & is_in_reach


@subroutine
def _see_seat(forecast: Forecast, game: Game, who: int) -> None:
    place = places_after(game, game.seat, who)
    seen, seat = forecast.seats[place], game.seats[who]
    clear(seen)
    expect_lines(seen, game, who)
    if has_abilities(game):
        expect_abilities(forecast.abilities[place], seen, game, who)
    _see_trees(seen, game, seat)
    _see_fire(seen, forecast.table, game, seat)
    _see_flowers(seen, game, seat)
    _see_circle(seen, game, who)


@subroutine
def forecast_for(forecast: Forecast, game: Game, with_rivals: bool) -> None:
    """Rivals may be left out while neither `rivals_hash` nor the cards attracted this round have changed."""
    _see_table(forecast.table, game)
    for who in range(game.players):
        if with_rivals or who == game.seat:
            _see_seat(forecast, game, who)
