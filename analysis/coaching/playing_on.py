"""Rating turns by playing on from them. The turns of one series meet the same luck, so they differ by themselves."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

import numpy as np

from lfsim.analysis.arguments import Named, count, seed_of, workers_of
from lfsim.analysis.reports.checks import warnings_about
from lfsim.analysis.runs import gate
from lfsim.analysis.runs.executors import Executor, executor_for
from lfsim.analysis.runs.progress import ProgressBar
from lfsim.analysis.runs.setups import Setup
from lfsim.analysis.runs.tally import WIN_PARTS, tally_of
from lfsim.analysis.stats.estimate import Estimate
from lfsim.analysis.stats.samples import Sample
from lfsim.simcore.chunks import Chunk
from lfsim.simcore.engine.match import OPTION_BITS
from lfsim.simcore.errors import InputError, warn
from lfsim.simcore.positions.position import Position, Steps
from lfsim.simcore.rulebook.rules import Rules
from lfsim.simcore.terms import DRAWING
from lfsim.strategies.contestants import Contestant
from lfsim.strategies.loading.player_spec import parse_lineup
from lfsim.strategies.lookahead.turns import Turn, is_over

# A chance is then known to a tenth of a point, which is finer than any player's opinion deserves.
MOST_GAMES = 1_000_000
CLOSER = "adaptive"
# A player up to this many times slower than a heuristic gets the usual number of games.
_USUAL_EFFORT = 100
_FEWEST_GAMES, _CHUNK_EFFORT, _LARGEST_CHUNK, _PROBE_GAMES = 20, 5000, 1000, 200
# While few games have been played, the judge's first guess counts for so many.
_GUESS_GAMES = 16


@dataclass(eq=False)
class Trial:
    """The games played on from one turn."""

    position: Position
    turn: Turn
    series: str
    parts: np.ndarray = field(default_factory=lambda: np.empty((0, 0), np.int8))  # of the win, by game and seat

    @property
    def games(self) -> int:
        return len(self.parts)

    @property
    def wins(self) -> float:
        return int(self.parts[:, self.position.game.seat].sum()) / WIN_PARTS if self.games else 0.0

    def chance(self) -> Estimate:
        return Estimate.rate(self.wins, self.games)

    def chances(self) -> np.ndarray:
        """Of every seat."""
        return self.parts.mean(axis=0) / WIN_PARTS

    def lead_over(self, other: "Trial", tests: int = 1) -> Estimate:
        """From the games that both have played."""
        games, seat = min(self.games, other.games), self.position.game.seat
        lead = Estimate.paired(self.parts[:games, seat] / WIN_PARTS, other.parts[:games, seat] / WIN_PARTS, tests)
        return replace(lead, low=max(lead.low, -1.0), high=min(lead.high, 1.0))


class PlayingOn:
    """One strategy in every seat."""

    def __init__(
        self, by: Named, rules: Rules, players: int, seed: int, executor: Executor, bar: ProgressBar, jit: bool
    ) -> None:
        self._setup = Setup("", rules, tuple(parse_lineup([by])) * players).settled()
        self._lineup = [Contestant(self._setup.lineup[0], rules, players, jit)] * players
        self.label, self.seed, self._executor, self._bar = self._setup.labels[0], seed, executor, bar

    def second_opinion(self) -> "PlayingOn | None":
        """For the round that ends a game: a network can overlook a win in reach, for which this strategy searches."""
        if self.label == CLOSER:
            return None
        return PlayingOn(CLOSER, self._setup.rules, self._setup.players, self.seed, self._executor, self._bar, True)

    def games_for(self, asked: object, usual: int) -> int:
        """What --games asks for; without it, fewer for a slow player."""
        if asked is None:
            return max(_FEWEST_GAMES, min(usual, int(usual * _USUAL_EFFORT / self._setup.effort)))
        if (games := count("--games", asked)) > MOST_GAMES:
            raise InputError(
                f"--games is {games:,}, but the limit here is {MOST_GAMES:,} for each turn, which gives a chance to "
                "within 0.1 points. Ask for fewer."
            )
        return games

    def _chunk(self, position: Position, steps: Steps, series: str, games: range) -> Chunk:
        rules = self._setup.rules
        return Chunk(rules, self._lineup, self.seed, games, series=series, start=position, first_steps=steps)

    def _play(self, trial: Trial, games: range) -> np.ndarray:
        won = gate.play(self._chunk(trial.position, trial.turn.steps, trial.series, games)).columns["won"]
        return (won * (WIN_PARTS // won.sum(axis=1, keepdims=True).clip(1))).astype(np.int8)

    def extend(self, wanted: Mapping[Trial, int]) -> None:
        """Play on until each trial has so many games."""
        size = max(1, min(int(_CHUNK_EFFORT / self._setup.effort), _LARGEST_CHUNK))
        jobs = [
            (trial, range(first, min(first + size, games)))
            for trial, games in wanted.items()
            for first in range(trial.games, games, size)
        ]
        self._bar.update(sum(len(games) for _, games in jobs), 0)
        for trial, games in wanted.items():
            trial.parts = np.resize(trial.parts, (max(games, trial.games), len(self._lineup)))
        for number, parts in self._executor.each(self._play, jobs):
            trial, played = jobs[number]
            trial.parts[played.start : played.stop] = parts
            self._bar.update(0, len(played))

    def screened(self, position: Position, turns: Sequence[Turn], first_games: int, keep: int) -> list[Turn]:
        """The most promising first, by successive halving. These games choose turns, and so may not rate them."""
        left, dropped, games = [Trial(position, turn, "screening") for turn in turns], list[Trial](), first_games
        while len(left) > keep:
            self.extend(dict.fromkeys(left, games))
            left.sort(key=lambda trial: -(trial.wins + _GUESS_GAMES * trial.turn.chance))
            staying = max(len(left) // 2, keep)
            left, dropped, games = left[:staying], left[staying:] + dropped, 2 * games
        return [trial.turn for trial in left + dropped]

    def own_steps(self, position: Position) -> Steps:
        """The turn that the strategy itself would take; while drawing, its next step."""
        chunk, steps = self._chunk(position, (), "own turn", range(1)), list[int]()
        scratch = chunk.first_position() or position
        for step in chunk.play_with_journal()[1]:
            steps.append(step % (1 << OPTION_BITS))
            scratch.step(steps[-1])
            if position.game.decision == DRAWING or is_over(scratch.game, position.game.seat):
                break
        return tuple(steps)

    def warnings(self, position: Position, games: int) -> list[str]:
        """Warn of what any report would hold against the games that go on from here."""
        (played,) = self._executor.map(
            gate.play, [(self._chunk(position, (), "probe", range(min(games, _PROBE_GAMES))),)]
        )
        warnings = warnings_about([Sample(self._setup, tally_of(played, position.rules.goals))])
        for warning in warnings:
            warn(warning)
        return warnings


@contextmanager
def playing_on(
    by: Named, rules: Rules, players: int, seed: int | None, workers: int | None = None, jit: bool = True
) -> Iterator[PlayingOn]:
    with executor_for(workers_of(workers)) as executor, ProgressBar(is_wanted=jit) as bar:
        yield PlayingOn(by, rules, players, seed_of(seed), executor, bar, jit)
