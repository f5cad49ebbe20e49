"""Writing down a game that the engine has played."""

from collections.abc import Iterable

from lfsim.simcore.engine import actions, drawing
from lfsim.simcore.engine.match import OPTION_BITS
from lfsim.simcore.engine.setup import Handicap
from lfsim.simcore.native.primitives import bits_of
from lfsim.simcore.positions.choices import option_text
from lfsim.simcore.positions.describing import spec_of
from lfsim.simcore.positions.position import Position
from lfsim.simcore.records.reading import GameRecord
from lfsim.simcore.rulebook.rules import Rules
from lfsim.simcore.terms import (
    ACTING,
    BONUS,
    DECISION_NAMES,
    DECLINE,
    DRAW,
    DRAWING,
    ENOUGH,
    PLACING,
    REVEALING,
    ROUND_OVER,
    STEALING,
)


def write_step(position: Position, option: int, luck: int, events: list[str]) -> None:
    game = position.game
    decision, who, gaps = game.decision, game.seat, game.gaps
    if decision >= REVEALING:
        position.step(option, luck)
        if decision != ROUND_OVER:
            events.append(f"reveal {position.name(game.market[bits_of(gaps)[0]])}")
        return
    word, held = option_text(position.rules, game, option), game.seats[who].fragments
    if decision == PLACING or (game.options >> ENOUGH & 1 and option != ENOUGH):
        events[-1] += f" {word}"
    elif decision == STEALING:
        events.append(f"{who + 1} steal {actions.victim(game) + 1} {word}")
    elif decision == DRAWING or option == DECLINE:
        events.append(f"{who + 1} {word}")
    elif decision not in (ACTING, BONUS) and option != ENOUGH:
        events.append(f"{who + 1} {DECISION_NAMES[decision]} {word}")
    position.step(option, luck)
    if decision != DRAWING:
        events += [f"{who + 1} fragment"] * (game.seats[who].fragments - held)
    elif option == DRAW:
        events[-1] += f" {position.name(drawing.last_card(game))}"


def record_of(
    rules: Rules, players: int, handicap: Handicap | None, steps: Iterable[int], start: Position | None = None
) -> GameRecord:
    """The record of a journal's steps, from a new game or from `start`."""
    position, market, events = start.copy() if start else Position(rules, players, handicap), list[str](), list[str]()
    for step in steps:
        luck, option = divmod(step, 1 << OPTION_BITS)
        write_step(position, option, luck, events if position.game.round else market)
    market = [event.removeprefix("reveal ") for event in market]
    return GameRecord(rules, players, market, events, handicap, spec_of(start) if start else None)
