"""Writing down a game that the engine has played."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import takewhile

from lfsim.simcore.engine.match import option_and_luck
from lfsim.simcore.engine.setup import Handicap
from lfsim.simcore.positions.describing import spec_of
from lfsim.simcore.positions.events import Event
from lfsim.simcore.positions.moves import take_step
from lfsim.simcore.positions.position import Position
from lfsim.simcore.records.reading import GameRecord
from lfsim.simcore.rulebook.rules import Rules


def with_events(record: GameRecord, events: Sequence[Event]) -> GameRecord:
    """`events` begin with any reveals that lay out the market. An action that is only begun is left out."""
    market = [event.cards[0] for event in takewhile(lambda event: event.verb == "reveal", events)]
    written = [str(event) for event in events[len(market) :] if not event.is_unfinished]
    return replace(record, market=market, events=written)


def record_of(
    rules: Rules, players: int, handicap: Handicap | None, steps: Iterable[int], start: Position | None = None
) -> GameRecord:
    """The record of a journal's steps, from a new game or from `start`."""
    position = start.copy() if start else Position(rules, players, handicap)
    events: list[Event] = []
    for step in steps:
        take_step(position, *option_and_luck(step), events)
    return with_events(GameRecord(rules, players, [], [], handicap, spec_of(start) if start else None), events)
