"""A record as the moments that a reader steps through: what just happened, and the board after it."""

from collections.abc import Iterator
from typing import Any

from lfsim.simcore.files import fold_name
from lfsim.simcore.positions.position import Position
from lfsim.simcore.records.reading import GameRecord
from lfsim.simcore.records.replaying import Replay
from lfsim.simcore.terms import ACTION_NAMES, DRAWING, VARANS_TAKEN

Board = dict[str, Any]
_FATES = {"discard": "discarded", "ignore": "ignored"}


class _Reader:
    def __init__(self, record: GameRecord) -> None:
        self.replay = Replay(record, self._at_check)
        self.game, self.checked = self.replay.game, list[Board]()
        # A record may start in the middle of a round.
        lines = (self.replay.position.seat(who)["line"] for who in range(record.players))
        self.drawn = [[{"card": card, "fate": "kept"} for card in line] for line in lines]

    def _at_check(self, position: Position) -> None:
        self.checked.append(self.board())
        self.drawn = [[] for _ in self.drawn]

    def board(self) -> Board:
        board = self.replay.position.board()
        for who, seat in enumerate(board["seats"]):
            seat["drawn"] = [dict(card) for card in self.drawn[who]]
            seat["busted"] = seat["loneliness"] >= self.replay.rules.bust_limit
        return board

    def moment(self, kind: str, board: Board, seat: int | None = None, told: str = "") -> dict[str, Any]:
        return {"kind": kind, "event": self.replay.played, "seat": seat, "told": told, "board": board}

    def _actions_taken(self) -> int:
        return sum(sum(counts[: len(ACTION_NAMES)]) for counts in self.game.counts)

    def _spend(self, who: int, verb: str) -> str:
        last = next(card for card in reversed(self.drawn[who]) if card["fate"] != "discarded")
        last["fate"] = _FATES[verb]
        return f"{verb} {last['card']}"

    def read(self, event: str) -> Iterator[dict[str, Any]]:
        actions, varans = self._actions_taken(), [counts[VARANS_TAKEN] for counts in self.game.counts]
        self.replay.play(event)
        seat, verb, *details = map(fold_name, event.split())
        check = self.checked.pop() if self.checked else None
        # Where passing is allowed and not written down, it is the next round's first draw that ends a round.
        if seat != "reveal" and verb != "draw":
            if verb in _FATES:
                told = self._spend(int(seat) - 1, verb)
            elif verb == "steal":
                told = f"steal {details[1]} from seat {details[0]}"
            else:
                told = "bonus " * (verb in ACTION_NAMES and self._actions_taken() == actions) + " ".join(
                    [verb, *details]
                )
            kind = "drawing" if verb in ("stop", *_FATES) else "action"
            yield self.moment(kind, check or self.board(), int(seat), told)
        if check:
            for who, one in enumerate(check["seats"]):
                one["new_varans"] = self.game.counts[who][VARANS_TAKEN] - varans[who]
            yield self.moment("check", check)
        if (check or seat == "reveal") and self.game.decision == DRAWING:
            yield self.moment("round", self.board())
        if seat != "reveal" and verb == "draw":
            card = self.replay.position.seat(int(seat) - 1)["line"][-1]
            self.drawn[int(seat) - 1].append({"card": card, "fate": "kept"})
            yield self.moment("drawing", self.board(), int(seat), f"draw {card}")


def moments_of(record: GameRecord) -> tuple[list[dict[str, Any]], Replay]:
    """The moments, and the game after the last. A moment's `kind` is round (its start), drawing, action or check."""
    reader = _Reader(record)
    start = reader.moment("round", reader.board())
    return [start, *(moment for event in record.events for moment in reader.read(event))], reader.replay
