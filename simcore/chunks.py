"""Playing a range of games of one line-up."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import permutations
from typing import Protocol

import numpy as np

from lfsim.simcore.engine.batch import FIELDS, Batch, GameSums, game_key, play_batch
from lfsim.simcore.engine.match import Hooks, Journal, Match, Mind
from lfsim.simcore.engine.setup import Handicap, new_game
from lfsim.simcore.engine.state import Game
from lfsim.simcore.engine.streams import key_of
from lfsim.simcore.engine.usage import usage_counts
from lfsim.simcore.errors import StrategyError
from lfsim.simcore.native.compiling import Columns, Entry
from lfsim.simcore.native.structs import aligned, size_of
from lfsim.simcore.positions.choices import choice_text, options_text
from lfsim.simcore.positions.position import Position
from lfsim.simcore.rulebook.rules import Rules
from lfsim.simcore.tailoring.tailor import LoopSpec, Tailor, spec_of
from lfsim.simcore.terms import DECISION_NAMES

Seating = tuple[tuple[int, ...], Handicap | None]


class Competitor(Protocol):
    """All that the engine knows of a strategy."""

    name: str
    hooks: Hooks
    mind: Mind
    members: Sequence[Mind]  # those of a panel, or else `mind` alone
    reads: int  # of its rivals, while drawing
    inlinable: tuple[Entry, ...]  # the code behind all its hooks, if a tailored loop may take it in

    def failure(self, error: Exception | None, mind: Mind, game: Game) -> str | None:
        """What the strategy raised, and where, if it did."""


def seating_orders(labels: Sequence[str], fixed: bool) -> list[tuple[int, ...]]:
    """Each distinct way to seat a line-up, as the place in the line-up that takes each seat.

    Rotations of one order come together, so that even a few games spread the seats evenly.
    """
    places = tuple(range(len(labels)))
    orders: dict[tuple[str, ...], tuple[int, ...]] = {}
    for order in [places] if fixed else permutations(places):
        for turn in (0,) if fixed else places:
            turned = order[turn:] + order[:turn]
            orders.setdefault(tuple(labels[place] for place in turned), turned)
    return list(orders.values())


def seatings(labels: Sequence[str], fixed: bool, handicap: Handicap | None) -> list[Seating]:
    """What takes turns from game to game: the seating order and, with a handicap, the seat that gets it."""
    handicaps = [replace(handicap, seat=seat) for seat in range(len(labels))] if handicap else [None]
    return [(order, given) for order in seating_orders(labels, fixed) for given in handicaps]


@dataclass
class Played:
    """What a chunk of games came to."""

    columns: dict[str, Columns]  # each by game and seat
    seatings: list[Seating]
    seating: Columns  # which of them each game had
    by_round: np.ndarray  # by round, place in the line-up and route: the sum of scores and of their squares
    usage: dict[str, list[int]]
    decisions: int
    members: Sequence["Played"] = ()  # with a panel, the games of each

    def by_seat(self, field: str) -> np.ndarray:
        """A column by seat and game, in which sums over the seats are quick."""
        return self.columns[field].T.astype(np.int16, order="C")


def fault_of(contestant: Competitor, error: Exception | None, mind: Mind, match: Match, rules: Rules) -> str:
    """What a strategy did wrong at the decision where a match stopped."""
    game = match.game
    what = contestant.failure(error, mind, game) or (
        f"chose {choice_text(rules, game, match.choice)}, which is illegal. "
        f"It could choose: {options_text(rules, game)}"
    )
    return f"at the decision '{DECISION_NAMES[game.decision]}' it {what}."


_new_game = lru_cache(maxsize=64)(new_game)
_tailor = Tailor()


class Chunk:
    """Games `first` to `stop - 1` of a series. Each depends on the seed, the series and its number alone."""

    def __init__(
        self,
        rules: Rules,
        lineup: Sequence[Competitor],
        seed: int,
        games: range,
        *,
        series: str = "",
        fixed_seats: bool = False,
        handicap: Handicap | None = None,
        count_usage: bool = False,
        start: Position | None = None,
        first_steps: Sequence[int] = (),
    ) -> None:
        self.rules = rules.at(len(lineup))
        self.lineup = lineup
        self.seed = seed
        self.seatings = seatings([contestant.name for contestant in lineup], fixed_seats, handicap)
        self.batch = batch = aligned(Batch)
        self.rewind(games)
        batch.key = key_of(seed, series)
        batch.match.counts_usage = count_usage
        batch.hiding = max(contestant.reads for contestant in lineup)
        batch.seating_count = len(self.seatings)
        # The batch holds only addresses, so the chunk keeps alive what they point to.
        self._new_games = [_new_game(rules, len(lineup), given) for _, given in self.seatings]
        for seating, (order, _), game in zip(batch.seatings, self.seatings, self._new_games, strict=False):
            seating.start = game
            seating.entrant[: len(order)] = order
        self._start = start
        if start:
            batch.start_state = self._start_state = start.start_state(first_steps)
            batch.has_start_state = True
        self._loop: Callable[[Batch, Columns], None] = play_batch
        self._minds = [aligned(type(contestant.mind)) for contestant in lineup]
        for entrant, contestant, mind in zip(batch.entrants, lineup, self._minds, strict=False):
            entrant.chair.hooks = contestant.hooks
            entrant.chair.mind = mind
            entrant.mind_bytes = size_of(mind)
        batch.member_count = max(len(contestant.members) for contestant in lineup)
        self._sums = [aligned(GameSums) for _ in range(batch.member_count)]
        for number, (member, sums) in enumerate(zip(batch.members, self._sums, strict=False)):
            member.sums = sums
            for fresh, contestant in zip(member.fresh_minds, lineup, strict=False):
                fresh.mind = contestant.members[number % len(contestant.members)]

    def member_in(self, games: range) -> np.ndarray:
        """Which member of a panel plays each of some games."""
        return np.arange(games.start, games.stop) // len(self.seatings) % self.batch.member_count

    def loop_spec(self) -> LoopSpec | None:
        """A loop for these games alone, if every strategy can be inlined."""
        if self._start or not all(contestant.inlinable for contestant in self.lineup):
            return None
        entries = {entry for contestant in self.lineup for entry in contestant.inlinable}
        return spec_of(self.batch, sorted(entries, key=lambda entry: entry.function.__qualname__))

    def tailor(self, may_build: bool) -> bool:
        """Last before playing: take the tailored loop, which plays the same games, if it has been built."""
        if os.environ.get("LFSIM_TAILOR") == "0" or (spec := self.loop_spec()) is None:
            return False
        if (loop := _tailor.ready(spec)) is None:
            if may_build:
                _tailor.start_building(spec)
            return False
        self._loop = loop
        self._hooks = [spec.numbered(contestant.hooks) for contestant in self.lineup]
        for entrant, hooks in zip(self.batch.entrants, self._hooks, strict=False):
            entrant.chair.hooks = hooks
        return True

    def rewind(self, games: range) -> None:
        """Get ready to play other games of the series, which is quicker than making another chunk."""
        self.games = games
        self.batch.first_game = games.start
        self.batch.played, self.batch.end, self.batch.is_paused = 0, len(games), False

    def first_position(self) -> Position | None:
        """Where the chunk's first game began, if it has a start: with the unknown cards as they were dealt."""
        return self._start and self._start.dealt(game_key(self.batch.key, self.games.start))

    def stop(self) -> None:
        """From another thread: make `play` return at the next decision."""
        self.batch.interrupt.raised = True

    def _fill(self, results: Columns) -> bool:
        """Whether all the games were played."""
        batch = self.batch
        try:
            self._loop(batch, results)
        except Exception as error:
            raise self._fault(error, batch, self._minds) from None
        if batch.match.is_illegal:
            raise self._fault(None, batch, self._minds)
        return batch.played == batch.end

    def play(self) -> Played | None:
        """Play the games; None if stopped first."""
        batch = self.batch
        players = len(self.lineup)
        results = np.empty((len(FIELDS), len(self.games), players), np.int32)
        play_batch.compile()  # a failure to compile is no strategy's fault
        if not self._fill(results):
            return None
        seating = (np.arange(self.games.start, self.games.stop) % len(self.seatings)).astype(np.int32)
        if batch.member_count == 1:
            return self._played(results, seating, self._sums)
        member = self.member_in(self.games)
        members = [
            self._played(results[:, member == number], seating[member == number], [sums])
            for number, sums in enumerate(self._sums)
        ]
        return replace(self._played(results, seating, self._sums), members=members)

    def _played(self, results: Columns, seating: Columns, summed: Sequence[GameSums]) -> Played:
        columns = dict(zip(FIELDS, results, strict=True))
        reached = slice(columns["rounds"].max(initial=0)), slice(len(self.lineup))
        by_round = np.sum([np.ctypeslib.as_array(sums.by_round)[reached] for sums in summed], axis=0)
        usage = {}
        if self.batch.match.counts_usage:
            counts = [usage_counts(sums.usage, len(self.rules.animals), len(self.rules.trees)) for sums in summed]
            usage = {name: np.sum([each[name] for each in counts], axis=0).tolist() for name in counts[0]}
        return Played(columns, self.seatings, seating, by_round, usage, self.batch.match.decisions)

    def keep_journal(self) -> Journal:
        """Have every step written down. Call it before playing, and keep what it gives until then."""
        self.batch.match.journal = journal = Journal()
        self.batch.match.is_journaled = True
        return journal

    def play_with_journal(self) -> tuple[Played | None, list[int]]:
        """Play a chunk of one game, and also return its steps."""
        journal = self.keep_journal()
        return self.play(), journal.steps[: journal.length]

    def _place_of_mover(self, batch: Batch) -> int:
        return self.seatings[(batch.first_game + batch.played) % len(self.seatings)][0][batch.match.game.seat]

    def _whose_fault(self, batch: Batch) -> str:
        game, name = batch.match.game, self.lineup[self._place_of_mover(batch)].name
        where = f"game {batch.first_game + batch.played} of seed {self.seed} (seat {game.seat + 1}, round {game.round})"
        return f"Strategy '{name}' failed in {where}"

    def _fault(self, error: Exception | None, batch: Batch, minds: Sequence[Mind]) -> StrategyError:
        place = self._place_of_mover(batch)
        fault = fault_of(self.lineup[place], error, minds[place], batch.match, self.rules)
        return StrategyError(f"{self._whose_fault(batch)}: {fault}")
