"""A game with its players and its chance: asking strategies and playing on."""

from typing import Annotated

from lfsim.simcore.engine.drawing import is_carefree, offer_drawing, spend_fragment, turn_card
from lfsim.simcore.engine.state import NOBODY, Aside, Game
from lfsim.simcore.engine.step import ILLEGAL, apply_to_line, apply_to_turn, apply_upkeep, option_of
from lfsim.simcore.engine.streams import Stream, next_luck, start_stream
from lfsim.simcore.engine.usage import TurnUsage, note_usage
from lfsim.simcore.limits import MAX_PLAYERS
from lfsim.simcore.native.compiling import kernel, subroutine
from lfsim.simcore.native.primitives import call_hook, lowest_bit
from lfsim.simcore.native.structs import LINK, Record, record
from lfsim.simcore.terms import (
    ATTRACTING,
    DECISIONS,
    DRAW,
    DRAW_BLINDLY,
    DRAW_ON,
    DRAWING,
    ENOUGH,
    GAME_OVER,
    INHERIT,
    NO_CHOICE,
    REVEALING,
    ROUND_OVER,
    STOP,
)

HOOK_DEPTH = 8
JOURNAL_STEPS = 1 << 22
_OPTION_BITS = 8
_MARKET = MAX_PLAYERS


@record
class Opaque(Record):
    """What only the code that linked it can read."""


@record
class Mind(Record):
    """A seat's own memory. A strategy adds its parameters and notes after these fields."""

    _stream: Stream
    _ban: Annotated[Opaque, LINK]  # if choices are forbidden to it


@record
class Hooks(Record):
    """The addresses of a strategy's compiled decisions: its own first, then those it inherits."""

    address: Annotated[list[Annotated[list[int], DECISIONS]], HOOK_DEPTH]
    is_always_asked: bool  # even where it has no choice


@record
class Chair(Record):
    hooks: Annotated[Hooks, LINK]
    mind: Annotated[Mind, LINK]


@record
class Journal(Record):
    """Each step of one game, as its luck and option, from which it can be retold."""

    length: int
    steps: Annotated[list[int], JOURNAL_STEPS]


@record
class Match(Record):
    """Strategies are handed `game` and their own mind, and nothing else that is here."""

    game: Game
    aside: Aside
    chairs: Annotated[list[Chair], MAX_PLAYERS]
    chance: Annotated[list[Stream], MAX_PLAYERS + 1]  # one for each deck, one for the market
    is_illegal: bool
    choice: int  # the illegal one
    decisions: int  # forced ones included
    counts_usage: bool
    turn_usage: Annotated[list[TurnUsage], MAX_PLAYERS]  # of this round
    is_journaled: bool
    journal: Annotated[Journal, LINK]


@kernel
def start_chance(match: Match, key: int) -> None:
    for number in range(MAX_PLAYERS + 1):
        start_stream(match.chance[number], key, number)
    for who in range(match.game.players):
        start_stream(match.chairs[who].mind._stream, key, MAX_PLAYERS + 1 + who)


@subroutine
def _settle(match: Match, choice: int) -> int:
    """The option for any choice that is not plainly one: a card, an inherited choice, an illegal one."""
    game = match.game
    chair = match.chairs[match.game.seat]
    depth = 1
    while choice == INHERIT and chair.hooks.address[depth][game.decision]:
        choice = call_hook(chair.hooks.address[depth][game.decision], chair.mind, game, NO_CHOICE)
        depth += 1
    option = option_of(game, choice)
    if option == ILLEGAL:
        match.is_illegal, match.choice = True, choice
    # An inherited standing order is one draw, or the strategy would not be asked about the next cards.
    return option


@kernel
def ask(match: Match, chair: Chair, decision: int) -> int:
    """The option that the seat to move takes, or ILLEGAL. A forced one is taken without asking."""
    options = match.game.options
    if not options & (options - 1) and not chair.hooks.is_always_asked:
        return lowest_bit(options)
    choice = call_hook(chair.hooks.address[0][decision], chair.mind, match.game, NO_CHOICE)
    if match.game.interrupt.raised:
        return ILLEGAL
    if decision == DRAWING and DRAW_BLINDLY <= choice <= DRAW_ON and options >> DRAW & 1:
        return choice
    if decision != ATTRACTING and 0 <= choice < ENOUGH and options >> choice & 1:
        return choice
    return _settle(match, choice)


@kernel
def packed_step(option: int, luck: int) -> int:
    """As a journal holds it."""
    return luck << _OPTION_BITS | option


@kernel
def option_and_luck(step: int) -> tuple[int, int]:
    return step & (1 << _OPTION_BITS) - 1, step >> _OPTION_BITS


@subroutine
def _write_down(journal: Journal, option: int, luck: int) -> None:
    if journal.length < JOURNAL_STEPS:
        journal.steps[journal.length] = packed_step(option, luck)
        journal.length += 1


@kernel
def _note(match: Match, option: int, luck: int) -> None:
    match.decisions += 1
    if match.is_journaled:
        _write_down(match.journal, option, luck)


@kernel
def _draw_cards(match: Match, who: int, option: int, is_journaled: bool) -> None:
    """One card, or as many as a standing order calls for."""
    rules, seat, piles = match.game.rules, match.game.seats[who], match.game.piles[who]
    watched = rules.varan if option == DRAW_ON else NOBODY
    drawn_before = seat.line_size
    while True:
        luck = next_luck(match.chance[who])
        if is_journaled:
            _write_down(match.journal, DRAW, luck)
        card = turn_card(rules, seat, piles, luck)
        if (option == DRAW) | (not is_carefree(seat, card == watched)):
            break
    match.decisions += seat.line_size - drawn_before


@kernel
def _draw_line(match: Match) -> bool:
    """One seat's drawing, from wherever it stands. False if play must end."""
    game = match.game
    who = match.game.seat
    seat = game.seats[who]
    chair = match.chairs[who]
    while True:
        option = ask(match, chair, DRAWING)
        if option == STOP:
            break
        if option == ILLEGAL:
            return False
        if option > STOP:
            _note(match, option, 0)
            spend_fragment(game, option)
            continue
        # Two copies, so that the usual one holds no call and its counters stay in registers.
        if match.is_journaled:
            _draw_cards(match, who, option, True)
        else:
            _draw_cards(match, who, option, False)
        offer_drawing(game, seat, True)
    _note(match, STOP, 0)
    apply_to_line(game, match.aside, STOP, 0)
    return True


@subroutine
def play_round(match: Match) -> bool:
    """Play to the next victory check. False at the game's end, an illegal choice or an interrupt."""
    game = match.game
    while game.decision >= REVEALING:
        if game.decision == GAME_OVER:
            return False
        luck = next_luck(match.chance[_MARKET])
        if match.is_journaled:
            _write_down(match.journal, 0, luck)
        apply_upkeep(game, match.aside, luck)
    while game.decision == DRAWING:
        if not _draw_line(match):
            return False
    while game.decision != ROUND_OVER:
        option = ask(match, match.chairs[game.seat], game.decision)
        if option == ILLEGAL:
            return False
        _note(match, option, 0)
        if match.counts_usage:
            note_usage(match.turn_usage[game.seat], game, option)
        apply_to_turn(game, option)
    return True
