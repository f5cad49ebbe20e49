"""A game with its players and its chance: asking strategies and playing on."""

from typing import Annotated

from lfsim.simcore.engine.state import Aside, Game
from lfsim.simcore.engine.step import ILLEGAL, apply_to_line, apply_to_turn, apply_upkeep, option_of
from lfsim.simcore.engine.streams import Stream, next_luck, start_stream
from lfsim.simcore.limits import MAX_PLAYERS
from lfsim.simcore.native.compiling import kernel, subroutine
from lfsim.simcore.native.primitives import call_hook, lowest_bit
from lfsim.simcore.native.records import LINK, Record, record
from lfsim.simcore.terms import DECISIONS, DRAWING, GAME_OVER, INHERIT, NO_CHOICE, REVEALING, ROUND_OVER

HOOK_DEPTH = 8
JOURNAL_STEPS = 1 << 22
OPTION_BITS = 8
_MARKET = MAX_PLAYERS


@record
class Mind(Record):
    """A seat's own memory. A strategy adds its parameters and notes after these fields."""

    _stream: Stream


@record
class Hooks(Record):
    """The addresses of a strategy's compiled decisions: its own first, then those it inherits."""

    address: Annotated[list[Annotated[list[int], DECISIONS]], HOOK_DEPTH]


@record
class Chair(Record):
    hooks: Annotated[Hooks, LINK]
    mind: Annotated[Mind, LINK]


@record
class Journal(Record):
    """Each step of one game, as its luck and option, from which it can be retold."""

    steps: Annotated[list[int], JOURNAL_STEPS]


@record
class Table(Record):
    """Strategies are handed `game` and their own mind, and nothing else that is here."""

    game: Game
    aside: Aside
    chairs: Annotated[list[Chair], MAX_PLAYERS]
    chance: Annotated[list[Stream], MAX_PLAYERS + 1]  # one for each deck, one for the market
    is_illegal: bool
    choice: int  # the illegal one
    steps: int
    decisions: int
    trace: int  # a hash of every step, to tell one game from another
    journal_room: int
    journal: Annotated[Journal, LINK]


@kernel
def start_chance(table: Table, key: int) -> None:
    for number in range(MAX_PLAYERS + 1):
        start_stream(table.chance[number], key, number)
    for who in range(table.game.players):
        start_stream(table.chairs[who].mind._stream, key, MAX_PLAYERS + 1 + who)
    table.steps = table.trace = 0


@kernel
def _ask(table: Table, decision: int) -> int:
    """The option that the seat to move takes. A forced one is taken without asking."""
    game = table.game
    if not game.options & (game.options - 1):
        return lowest_bit(game.options)
    chair = table.chairs[game.seat]
    table.decisions += 1
    depth = 0
    while True:
        choice = call_hook(chair.hooks.address[depth][decision], chair.mind, game, NO_CHOICE)
        if choice != INHERIT or not chair.hooks.address[depth + 1][decision]:
            break
        depth += 1
    option = option_of(game, choice)
    if option == ILLEGAL:
        table.is_illegal, table.choice = True, choice
    return option


@kernel
def _note(table: Table, option: int, luck: int) -> None:
    step = luck << OPTION_BITS | option
    table.trace = table.trace * 33 + step
    if table.steps < table.journal_room:
        table.journal.steps[table.steps] = step
        table.steps += 1


@subroutine
def play_round(table: Table) -> None:
    """Play to the next victory check or the game's end, unless a choice is illegal or play is interrupted."""
    game = table.game
    while game.decision >= REVEALING:
        if game.decision == GAME_OVER:
            return
        luck = next_luck(table.chance[_MARKET])
        _note(table, 0, luck)
        apply_upkeep(game, table.aside, luck)
    while game.decision == DRAWING:
        luck = next_luck(table.chance[game.seat])
        option = _ask(table, DRAWING)
        if option == ILLEGAL or game.interrupt.raised:
            return
        _note(table, option, luck)
        apply_to_line(game, table.aside, option, luck)
    while game.decision != ROUND_OVER:
        option = _ask(table, game.decision)
        if option == ILLEGAL or game.interrupt.raised:
            return
        _note(table, option, 0)
        apply_to_turn(game, option)
