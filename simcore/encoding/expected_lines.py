"""What a line that is still to be drawn can be expected to yield, if it stops once a card could bust it."""

from typing import Annotated

from lfsim.simcore.encoding.forecast_layout import QUARTERS, Elements, SeatForecast
from lfsim.simcore.engine.state import Game, Pile, Totals
from lfsim.simcore.native.compiling import kernel
from lfsim.simcore.native.layers import clear
from lfsim.simcore.native.primitives import scratch
from lfsim.simcore.native.structs import Record, record
from lfsim.simcore.native.vectors import add
from lfsim.simcore.terms import LONELINESS, SOLITARY

_MOST_FRAGMENTS_SPENT = 2
_MOST_QUARTERS = 1000


@record
class _Cards(Record):
    yields: Annotated[list[Totals], 2]  # summed: of the others, and of the solitary ones
    count: int


@record
class _Line(Record):
    yields: Annotated[list[float], 5]
    cards: float


_new_cards, _new_line = scratch(_Cards), scratch(_Line)


@kernel
def _sort_in(cards: _Cards, game: Game, pile: Pile, first: int, end: int) -> None:
    for position in range(first, end):
        card = game.rules.card_yield[pile[position]]
        add(cards.yields[card[SOLITARY]], card)
    cards.count += end - first


@kernel
def _add_shares(line: _Line, cards: _Cards, of_others: float, of_solitary: float) -> None:
    solitary = cards.yields[1][SOLITARY]
    line.cards += of_others * (cards.count - solitary) + of_solitary * solitary
    for element in range(5):
        line.yields[element] += of_others * cards.yields[0][element] + of_solitary * cards.yields[1][element]


@kernel
def _draw_from(line: _Line, cards: _Cards, room: int, fragments: int) -> int:
    """Until `room` is used up, and give what is left of it. Solitary cards cut the others into equal stretches."""
    solitary, gregarious = cards.yields[1][SOLITARY], -cards.yields[0][LONELINESS]
    if room <= 0:
        return 0
    if solitary - gregarious < room:
        _add_shares(line, cards, 1.0, 1.0)
        return room - solitary + gregarious
    drawn = min(room * (solitary + 1) / (solitary + 1 - gregarious), solitary)
    _add_shares(line, cards, min((drawn + fragments) / (solitary + 1), 1.0), drawn / solitary)
    return 0


@kernel
def _note(total: Elements, line: _Line, forest: Totals) -> None:
    for element in range(5):
        quarters = int(QUARTERS * (line.yields[element] + forest[element]) + 0.5)
        total[element] = max(-_MOST_QUARTERS, min(quarters, _MOST_QUARTERS))


@kernel
def expect_lines(seen: SeatForecast, game: Game, who: int) -> None:
    seat, piles = game.seats[who], game.piles[who]
    on_top, deck, others = _new_cards(), _new_cards(), _new_cards()
    clear(on_top)
    clear(deck)
    clear(others)
    _sort_in(on_top, game, piles.deck, seat.deck_size - seat.known, seat.deck_size)
    _sort_in(deck, game, piles.deck, 0, seat.deck_size - seat.known)
    _sort_in(others, game, piles.discard, 0, seat.discard_size)
    _sort_in(others, game, piles.line, 0, seat.line_size)

    line = _new_line()
    clear(line)
    fragments = min(seat.fragments, _MOST_FRAGMENTS_SPENT)
    _add_shares(line, on_top, 1.0, 1.0)
    room = seat.bust_limit - 1 - on_top.yields[0][LONELINESS] - on_top.yields[1][LONELINESS]
    _draw_from(line, others, _draw_from(line, deck, room, fragments), fragments)
    _note(seen.next_total, line, seat.forest)
    seen.next_cards = int(line.cards + 0.5)

    for is_solitary in range(2):
        add(others.yields[is_solitary], deck.yields[is_solitary])
        add(others.yields[is_solitary], on_top.yields[is_solitary])
    others.count += deck.count + on_top.count
    clear(line)
    _draw_from(line, others, seat.bust_limit - 1, 0)
    _note(seen.usual_total, line, seat.forest)
