"""Whether to draw: each card that could come, weighed by what it would let the player do."""

from lfsim.simcore.engine.drawing import last_card, next_cards
from lfsim.simcore.engine.scoring import score
from lfsim.simcore.engine.state import Game, Totals
from lfsim.simcore.native.compiling import kernel, subroutine
from lfsim.simcore.native.vectors import add, clamped_sum, subtract
from lfsim.simcore.terms import (
    ATTRACT,
    DISCARD,
    DRAW,
    EXTINGUISH,
    FLOWER,
    FLOWERS,
    IGNORE,
    LONELINESS,
    MOVE,
    PLANT,
    SOLITARY,
    STOP,
    SUN,
    VARANS,
    WATER,
    WIND,
)
from lfsim.strategies.heuristic.lookup_tables import fill_tables
from lfsim.strategies.heuristic.notes import WIN
from lfsim.strategies.heuristic.parameters import Parameters
from lfsim.strategies.heuristic.points_in_reach import finish_values
from lfsim.strategies.plain_draws import can_banish

_CANNOT_UNDO = -4 * WIN


@kernel
def line_terms(mind: Parameters, line: Totals, card: Totals) -> tuple[int, int, int, int]:
    """The worth of a line with one more card: its best action, its second best, taking no varans, and its flowers."""
    tables = mind._tables
    totals = tables.imagined
    clamped_sum(totals, line, card, tables.tops)
    sun, water = tables.worth[ATTRACT][totals[SUN]], tables.worth[EXTINGUISH][totals[WATER]]
    plant, wind = tables.worth[PLANT][totals[PLANT]], tables.worth[MOVE][totals[WIND]]
    best = max(max(sun, water), max(plant, wind))
    second = max(min(max(sun, water), max(plant, wind)), min(sun, water), min(plant, wind))
    return best, second, tables.unburnt[totals[WATER]], tables.flower_worth[totals[FLOWER]]


@kernel
def _line_values(mind: Parameters, game: Game, line: Totals, card: Totals, finishing: bool) -> tuple[int, int]:
    """The worth of a line with one more card: if it has busted, and if it has both actions."""
    best, second, unburnt, flowers = line_terms(mind, line, card)
    busted = best + unburnt + flowers
    if not finishing:
        return busted, busted + second
    flower_total = line[FLOWER] + card[FLOWER] - mind._tables.shift[FLOWER]
    finish_with_one, finish_with_two = finish_values(mind, game, mind._tables.imagined, flower_total)
    return busted + finish_with_one, busted + second + finish_with_two


@kernel
def line_so_far(mind: Parameters, game: Game) -> Totals:
    """The line's totals, with flowers counted from where they begin to matter."""
    tables = mind._tables
    tables.line = game.seats[game.seat].total
    add(tables.line, tables.shift)
    return tables.line


@kernel
def _fragment_cost(mind: Parameters) -> int:
    return int(mind.spend * mind._prices.fragment)


@kernel
def escape_terms(mind: Parameters, game: Game) -> tuple[int, int, int]:
    """After a bust: the line's worth as it is, its worth once a fragment has undone the bust, and the fragment's."""
    line = line_so_far(mind, game)
    no_card = mind._tables.no_card
    finishing = mind._tables.finishing != 0
    busted, _ = _line_values(mind, game, line, no_card, finishing)
    if not game.options >> IGNORE & 1:
        subtract(line, game.rules.card_yield[last_card(game)])
    _, undone = _line_values(mind, game, line, no_card, finishing)
    return busted, undone, _fragment_cost(mind)


@kernel
def draw_terms(mind: Parameters, game: Game, finishing: bool) -> tuple[int, int, int, int, int]:
    """The line's worth now; summed over the cards that could come, what the safe ones and the busting ones would
    add to it; how many bust; and how many there are.
    """
    rules = game.rules
    seat = game.seats[game.seat]
    line = line_so_far(mind, game)
    _, now = _line_values(mind, game, line, mind._tables.no_card, finishing)
    is_at_risk = seat.total[LONELINESS] == seat.bust_limit - 1
    undone = now - _fragment_cost(mind) if seat.fragments else _CANNOT_UNDO
    pile, start, end = next_cards(seat, game.piles[game.seat])
    if_all_were_safe = busting_if_safe = busting = busts = 0
    for position in range(start, end):
        card = rules.card_yield[pile[position]]
        busted, safe = _line_values(mind, game, line, card, finishing)
        banishing = mind._prices.varan * card[VARANS]
        if_all_were_safe += safe
        busts += card[SOLITARY]
        busting_if_safe += card[SOLITARY] * safe
        busting += card[SOLITARY] * max(busted, undone + banishing)
    if not is_at_risk:
        busting_if_safe = busting = busts = 0
    cards = end - start
    return now, if_all_were_safe - busting_if_safe - now * (cards - busts), busting - now * busts, busts, cards


@kernel
def is_too_risky(mind: Parameters, game: Game, busts: int, cards: int) -> bool:
    return (busts > mind.risk * cards) & (game.seats[game.seat].fragments == 0)


@kernel
def _draw_or_stop(mind: Parameters, game: Game, finishing: bool) -> int:
    _, from_safe, from_busts, busts, cards = draw_terms(mind, game, finishing)
    return STOP if is_too_risky(mind, game, busts, cards) | (from_safe * mind.greed + from_busts < 0) else DRAW


@kernel
def is_plain_bust(mind: Parameters, game: Game) -> bool:
    """A second action is worth a fragment, unless this very line could end the game or the card can be kept."""
    seat = game.seats[game.seat]
    could_end = mind._tables.finishing != 0 or score(seat, FLOWERS) >= seat.goal[FLOWERS]
    return seat.total[LONELINESS] >= seat.bust_limit and not (could_end or game.options >> IGNORE & 1 == 1)


@subroutine
def choose_draw(mind: Parameters, game: Game) -> int:
    if can_banish(game) or is_plain_bust(mind, game):
        return DISCARD
    if mind._tables.filled_in != game.round:
        fill_tables(mind, game)
    if game.seats[game.seat].total[LONELINESS] >= game.seats[game.seat].bust_limit:
        busted, undone, fragment = escape_terms(mind, game)
        if undone - fragment < busted:
            return STOP
        return IGNORE if game.options >> IGNORE & 1 else DISCARD
    if not game.options >> DRAW & 1:
        return STOP
    # Two copies, so that the usual one holds no call.
    return _draw_or_stop(mind, game, True) if mind._tables.finishing else _draw_or_stop(mind, game, False)
