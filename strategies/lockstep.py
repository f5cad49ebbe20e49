"""Playing a chunk in which Python functions take seats: many games side by side, or again from stored actions."""

from collections.abc import Mapping, Sequence
from concurrent.futures import CancelledError
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from lfsim.simcore.chunks import Chunk, Competitor
from lfsim.simcore.encoding.agent_view import arrays_of
from lfsim.simcore.engine.batch import Batch, play_batch
from lfsim.simcore.errors import StrategyError
from lfsim.simcore.native.compiling import Columns, entry
from lfsim.simcore.native.layers import clear
from lfsim.simcore.native.primitives import copy_bytes
from lfsim.simcore.native.structs import Record, address_of, aligned, column_of, offset_of, record, size_of
from lfsim.strategies.policies import (
    Actions,
    Lane,
    Policy,
    PolicyFunction,
    action_numbers,
    allowed_text,
    are_allowed,
    called,
    wants_options,
)

# The most rows that a function is given at once.
LANES = 256
_NOBODY = -1


@dataclass(frozen=True)
class Choices:
    """The actions that functions took in some games, in order. With them the games can be played again."""

    games: range
    counts: np.ndarray  # by game
    actions: np.ndarray

    def of(self, games: range) -> np.ndarray:
        first, end = (self.counts[: game - self.games.start].sum() for game in (games.start, games.stop))
        return self.actions[first:end]


# By label, the functions of a line-up; or what they chose.
Outside = Mapping[str, PolicyFunction] | Choices


@record
class _Lanes(Record):
    count: int
    at: int  # after a fault, the lane where it happened
    each: Annotated[list[Lane], LANES]


@entry("games side by side")
def _play_to_questions(lanes: _Lanes, results: Columns) -> None:
    for at in range(lanes.count):
        lanes.at = at
        lane = lanes.each[at]
        lane.known, lane.taken = lane.asker != _NOBODY, 0
        lane.asker = _NOBODY
        lane.batch.interrupt.raised = False
        play_batch(lane.batch, results)
        if lane.batch.match.is_illegal:
            return


class LockstepChunk(Chunk):
    """Its games are those that a strategy class with the same choices would play."""

    outside: Outside

    def loop_spec(self) -> None:
        return None

    def _functions(self) -> list[str]:
        return list(dict.fromkeys(each.name for each in self.lineup if self._is_function(each)))

    @staticmethod
    def _is_function(contestant: Competitor) -> bool:
        return isinstance(contestant.mind, Policy._layout_)

    def _join(self, batch: Batch, lane: Lane) -> list[Any]:
        """Have a batch's functions ask through a lane. What is returned must be kept while it plays."""
        lane.batch = batch
        minds = []
        for place, contestant in enumerate(self.lineup):
            if self._is_function(contestant):
                minds.append(mind := aligned(Policy._layout_))
                mind._seat.lane, mind._seat.function = lane, self._functions().index(contestant.name)
                for member in batch.members[: batch.member_count]:
                    member.fresh_minds[place].mind = mind
        return minds

    def _fill(self, results: Columns) -> bool:
        if not isinstance(self.outside, Choices):
            self.outside = self._ask(self.outside, results)
            if not self.batch.match.is_journaled:
                return True
            # A journal needs the games in order.
            for sums in self._sums:
                clear(sums)
            self.batch.match.decisions = 0
        lane, actions = aligned(Lane), np.ascontiguousarray(self.outside.of(self.games), np.uint8)
        lane.actions, lane.known = Actions.from_address(actions.ctypes.data), len(actions)  # type: ignore[attr-defined]
        self._kept = lane, actions, self._join(self.batch, lane)
        return super()._fill(results)

    def _lay_out(self, lanes: _Lanes, with_options: bool) -> list[tuple[Batch, list[Any], list[Any]]]:
        """Each lane plays a part of the games, with a batch and minds of its own."""
        lanes.count = min(LANES, len(self.games))
        kept = []
        for at, lane in enumerate(lanes.each[: lanes.count]):
            batch, minds = aligned(Batch), [aligned(type(mind)) for mind in self._minds]
            copy_bytes(batch, self.batch, size_of(Batch))
            batch.match.is_journaled, batch.match.decisions = False, 0
            batch.played, batch.end = (len(self.games) * part // lanes.count for part in (at, at + 1))
            for entrant, mind in zip(batch.entrants, minds, strict=False):
                entrant.chair.mind = mind
            lane.actions = Actions.from_address(address_of(lane) + offset_of(Lane, "answer"))  # type: ignore[attr-defined]
            lane.asker, lane.with_options = _NOBODY, with_options
            kept.append((batch, minds, self._join(batch, lane)))
        return kept

    def _ask(self, by_label: Mapping[str, PolicyFunction], results: Columns) -> Choices:
        functions = [by_label[label] for label in self._functions()]
        lanes = aligned(_Lanes)
        kept = self._lay_out(lanes, any(map(wants_options, functions)))
        views = [arrays_of(lanes.each, wants_options(function)) for function in functions]
        askers, games, answers = (
            column_of(lanes.each, offset_of(Lane, field), np.int64)[: lanes.count]
            for field in ("asker", "game", "answer")
        )
        asked, answered = [games[:0]], [answers[:0].astype(np.uint8)]
        _play_to_questions.compile()
        while True:
            failure = None
            try:
                _play_to_questions(lanes, results)
            except Exception as error:
                failure = error
            batch, minds, _ = kept[lanes.at]
            if failure or batch.match.is_illegal:
                raise self._fault(failure, batch, minds) from None
            if self.batch.interrupt.raised:
                raise CancelledError
            if not len(waiting := np.flatnonzero(askers != _NOBODY)):
                break
            for number, (function, view) in enumerate(zip(functions, views, strict=True)):
                if len(rows := np.flatnonzero(askers == number)):
                    answers[rows] = self._answers(function, view, rows, [batch for batch, _, _ in kept])
            asked.append(games[waiting])
            answered.append(answers[waiting].astype(np.uint8))
        self.batch.match.decisions += sum(batch.match.decisions for batch, _, _ in kept)
        by_step = np.concatenate(asked)
        in_order = np.concatenate(answered)[np.argsort(by_step, kind="stable")]
        return Choices(self.games, np.bincount(by_step, minlength=len(self.games)), in_order)

    def _answers(
        self, function: PolicyFunction, view: Mapping[str, np.ndarray], rows: np.ndarray, batches: Sequence[Batch]
    ) -> np.ndarray:
        def fault(row: int, what: str) -> StrategyError:
            return StrategyError(f"{self._whose_fault(batches[row])}: {what}.")

        try:
            given = called(function, {name: array[rows] for name, array in view.items()})
        except Exception as error:
            raise fault(rows[0], f"its function raised {type(error).__name__}: {error}".rstrip(".")) from error
        try:
            actions = action_numbers(given, len(rows))
        except ValueError as error:
            raise fault(rows[0], f"its function returned {error}") from None
        if not (is_legal := are_allowed(actions, view["action_mask"], rows)).all():
            at = is_legal.argmin()
            allowed = allowed_text(self.rules, batches[rows[at]].match.game)
            raise fault(
                rows[at], f"its function chose the action {actions[at]}, which is illegal. The mask allowed {allowed}"
            )
        return actions
