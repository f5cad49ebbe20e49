"""A game in play as one seat may see it. Rivals' lines stay face down until everyone has drawn."""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import replace

from lfsim.analysis.coaching.decision_view import decision_view
from lfsim.analysis.coaching.play import LiveGame
from lfsim.analysis.coaching.table_view import (
    View,
    board_view,
    ending_view,
    packed,
    rules_view,
    step_of,
    steps_of_event,
)
from lfsim.simcore.messages import listed, plural
from lfsim.simcore.narration.moments import Board, MomentReader
from lfsim.simcore.positions.moves import DRAWING_OPTIONS
from lfsim.simcore.positions.position import Position
from lfsim.simcore.records.reading import GameRecord
from lfsim.simcore.records.replaying import replay
from lfsim.simcore.terms import DRAWING


def without_hidden_lines(record: GameRecord) -> GameRecord:
    """A game in play, up to the last event that everybody has seen."""
    played = replay(record)
    seen = len(record.events)
    if played.game.decision == DRAWING:
        for event in reversed(played.events[len(record.market) :]):
            if event.verb not in DRAWING_OPTIONS:
                break
            seen -= 1
    return replace(record, events=record.events[:seen])


def _own_cards(position: Position, who: int) -> View:
    """A deck has no order, but for the attracted cards on top."""
    seat, piles = position.seen(who, hidden_too=True)
    unknown = seat.deck_size - seat.known
    cards = {
        "top": piles.deck[unknown : seat.deck_size][::-1],
        "deck": sorted(piles.deck[:unknown]),
        "discards": sorted(piles.discard[: seat.discard_size]),
    }
    return {pile: list(map(position.name, held)) for pile, held in cards.items()}


def _lines_caption(board: Board, strategies: Sequence[str]) -> str:
    busts = [f"{seat['seat']} ({strategies[seat['seat'] - 1]})" for seat in board["seats"] if seat["busted"]]
    return "All lines are turned face up." + (f" {plural(len(busts), 'Seat')} {listed(busts)} bust." if busts else "")


class SeatView:
    """It follows a game, and reads only the events that are new. Its steps only grow, but for an undo."""

    def __init__(self, game: LiveGame) -> None:
        self._game = game
        self._rules = rules_view(game.record.rules, game.record.players)
        self._reader = MomentReader(game.record, board_view)
        self._undos = game.undos
        self._steps = [self._face_down(step_of(self._reader.start(), game.strategies))]
        self._events_behind = [0]  # of each step. While lines are hidden, their number would tell how long they are

    def _face_down(self, step: View) -> View:
        """The step that starts a round."""
        board = step["board"]
        if board["phase"] != "drawing":
            return step
        seats = [seat | {"hidden": seat["seat"] != self._game.seat} for seat in board["seats"]]
        return step | {"board": board | {"seats": seats}}

    def _as_seen(self, step: View) -> Iterator[View]:
        board = step["board"]
        if step["kind"] != "drawing":
            yield self._face_down(step)
            return
        if (own := self._game.seat) == step["seat"]:
            before = self._steps[-1]["board"]
            seats = [board["seats"][own - 1] if seat["seat"] == own else seat for seat in before["seats"]]
            yield step | {"event": None, "board": before | {"seats": seats, "turn": own}}
        if board["phase"] != "drawing":
            yield step | {
                "kind": "lines",
                "seat": None,
                "did": None,
                "caption": _lines_caption(board, self._game.strategies),
            }

    def _go_back(self) -> None:
        record = self._game.record
        while self._events_behind[-1] > len(record.events):
            self._events_behind.pop()
            self._steps.pop()
        self._reader = MomentReader(record, board_view)
        self._reader.skip(record.events)
        self._undos = self._game.undos

    def catch_up(self) -> None:
        """Call it after each change to the game."""
        game = self._game
        if game.undos != self._undos:
            self._go_back()
        for event in game.record.events[self._reader.replay.played :]:
            for step in steps_of_event(self._reader, event, game.strategies):
                for seen in self._as_seen(step):
                    self._steps.append(seen)
                    self._events_behind.append(self._reader.replay.played)

    def _version_at(self, steps: int) -> str:
        """It is made of what the seat has seen, and so gives nothing away."""
        return f"{steps}-{self._undos}-{zlib.crc32(repr(self._steps[steps - 1]).encode()):x}"

    @property
    def version(self) -> str:
        return self._version_at(len(self._steps))

    def _steps_known(self, version: str) -> int:
        """How many steps somebody has who last saw this version."""
        steps = version.partition("-")[0][:9]
        is_earlier = steps.isdecimal() and 0 < int(steps) <= len(self._steps)
        return int(steps) if is_earlier and self._version_at(int(steps)) == version else 0

    def since(self, version: str = "") -> View:
        game = self._game
        first = self._steps_known(version)
        return {
            "seat": game.seat,
            "version": self.version,
            "status": "over" if game.is_over else "yours" if game.is_persons_move else "bots",
            "can_undo": game.can_undo,
            "undos": game.undos,
            "strategies": game.strategies,
            "rules": self._rules,
            "ending": ending_view(self._reader.replay, game.strategies),
            "first": first,
            "steps": packed(self._steps[first:]),
            "decision": decision_view(game.position) if game.is_persons_move else None,
            "deck": _own_cards(game.position, game.seat - 1),
        }
