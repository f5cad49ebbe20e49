"""A record as the moments that a reader steps through: what just happened, and the board after it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from lfsim.simcore.positions.events import Event
from lfsim.simcore.positions.moves import DRAWING_OPTIONS
from lfsim.simcore.positions.position import Position
from lfsim.simcore.records.reading import GameRecord
from lfsim.simcore.records.replaying import Replay
from lfsim.simcore.terms import DRAWING, VARANS_TAKEN, WATER

Board = dict[str, Any]
_FATES = {"discard": "discarded", "ignore": "ignored"}


@dataclass(frozen=True)
class Moment:
    kind: str  # round (its start), drawing, action or check
    played: int  # the record's events so far
    board: Board
    event: Event | None = None


class MomentReader:
    """Turns a record's events into moments, one event at a time. `describe` gives the board of a position."""

    def __init__(self, record: GameRecord, describe: Callable[[Position], Board] = Position.board) -> None:
        self._describe = describe
        self.replay = Replay(record, self._at_check)
        self.checked: list[Board] = []
        # A record may start in the middle of a round.
        lines = (self.replay.position.seat(who)["line"] for who in range(record.players))
        self.drawn = [[{"card": card, "fate": "kept"} for card in line] for line in lines]

    def _at_check(self, position: Position) -> None:
        self.checked.append(self.board())
        for seat, shown in zip(position.game.seats, self.checked[-1]["seats"], strict=False):
            if seat.is_fireproof and seat.total[WATER] < sum(position.circle()):
                shown["fireproof"] = True
        self.drawn = [[] for _ in self.drawn]

    def board(self) -> Board:
        board = self._describe(self.replay.position)
        for who, seat in enumerate(board["seats"]):
            seat["drawn"] = [dict(card) for card in self.drawn[who]]
            seat["busted"] = self.replay.position.is_bust(who)
        return board

    def start(self) -> Moment:
        return Moment("round", 0, self.board())

    def skip(self, events: Iterable[str]) -> None:
        """Read events whose boards are not wanted, which is several times quicker."""
        describe = self._describe
        self._describe = lambda position: {"seats": []}
        for text in events:
            list(self.read(text))
        self._describe = describe

    def read(self, text: str) -> Iterator[Moment]:
        game = self.replay.game
        varans = [counts[VARANS_TAKEN] for counts in game.counts]
        event = self.replay.play(text)
        played = self.replay.played
        check = self.checked.pop() if self.checked else None
        if event.seat and event.verb in _FATES:
            last = next(card for card in reversed(self.drawn[event.seat - 1]) if card["fate"] != "discarded")
            last["fate"] = _FATES[event.verb]
        # Where passing is allowed and not written down, it is the next round's first draw that ends a round.
        if event.seat and event.verb != "draw":
            yield Moment("drawing" if event.verb in DRAWING_OPTIONS else "action", played, check or self.board(), event)
        if check:
            taken = (counts[VARANS_TAKEN] - before for counts, before in zip(game.counts, varans, strict=True))
            seats = [seat | {"new_varans": count} for seat, count in zip(check["seats"], taken, strict=False)]
            yield Moment("check", played, check | {"seats": seats})
        if (check or event.verb == "reveal") and game.decision == DRAWING:
            yield Moment("round", played, self.board())
        if event.seat and event.verb == "draw":
            self.drawn[event.seat - 1].append({"card": event.cards[0], "fate": "kept"})
            yield Moment("drawing", played, self.board(), event)


def moments_of(record: GameRecord) -> tuple[list[Moment], Replay]:
    """The moments, and the game after the last."""
    reader = MomentReader(record)
    return [reader.start(), *(moment for text in record.events for moment in reader.read(text))], reader.replay
