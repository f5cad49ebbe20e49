"""Rating turns by playing on from them. The turns of one series meet the same luck, so they differ by themselves."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from lfsim.analysis.arguments import Named, seed_of
from lfsim.analysis.coaching.arguments import PlayingOnArguments
from lfsim.analysis.reports.checks import warnings_about
from lfsim.analysis.reports.learned_checks import unfamiliar_rules
from lfsim.analysis.runs import gate
from lfsim.analysis.runs.executors import Executor, executor_for
from lfsim.analysis.runs.progress import ProgressBar
from lfsim.analysis.runs.setups import Setup
from lfsim.analysis.runs.tally import WIN_PARTS, tally_of
from lfsim.analysis.stats.estimate import Estimate
from lfsim.analysis.stats.samples import Sample
from lfsim.simcore.chunks import Chunk
from lfsim.simcore.engine.match import option_and_luck
from lfsim.simcore.errors import InputError, warn
from lfsim.simcore.messages import Argument
from lfsim.simcore.positions.position import Position, Steps
from lfsim.simcore.rulebook.rules import Rules
from lfsim.simcore.terms import DRAWING
from lfsim.strategies.contestants import Contestant
from lfsim.strategies.loading.player_spec import parse_lineup, parse_player
from lfsim.strategies.lookahead.rollouts import is_turn_over
from lfsim.strategies.lookahead.turns import Turn
from lfsim.strategies.registry import ADVISER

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
    goals_met: np.ndarray = field(default_factory=lambda: np.empty((0, 0), np.int8))  # as bits, by game and seat
    rounds: np.ndarray = field(default_factory=lambda: np.empty(0, np.int16))  # the last of each game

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
        games = min(self.games, other.games)
        seat = self.position.game.seat
        lead = Estimate.paired(self.parts[:games, seat] / WIN_PARTS, other.parts[:games, seat] / WIN_PARTS, tests)
        return replace(lead, low=max(lead.low, -1.0), high=min(lead.high, 1.0))


# From the trials in order of rank: those that play on, and how many games each should then have.
Schedule = Callable[[list[Trial]], Mapping[Trial, int]]


def warnings_about_the_network(setup: Setup) -> list[str]:
    """Whoever plays, it is the network that states the chances of winning and picks the turns to try."""
    judged = replace(setup, lineup=(parse_player(ADVISER),) * setup.players).settled()
    return [caveat.text for caveat in unfamiliar_rules([judged]) if not caveat.is_note]


class PlayingOn:
    """One strategy in every seat."""

    def __init__(
        self, by: Named, rules: Rules, players: int, seed: int, executor: Executor, bar: ProgressBar, jit: bool
    ) -> None:
        self._setup = Setup("", rules, tuple(parse_lineup([by])) * players).settled()
        self._lineup = [Contestant(self._setup.lineup[0], rules, players, jit)] * players
        self.label = self._setup.labels[0]
        self.seed = seed
        self._executor = executor
        self._bar = bar

    def second_opinion(self) -> "PlayingOn | None":
        """For the round that ends a game: a network can overlook a win in reach, for which this strategy searches."""
        if self.label == CLOSER:
            return None
        return PlayingOn(CLOSER, self._setup.rules, self._setup.players, self.seed, self._executor, self._bar, True)

    def games_for(self, asked: int | None, usual: int) -> int:
        """What is asked for, or else the usual number, which is lower for a slow player."""
        if asked is None:
            return max(_FEWEST_GAMES, min(usual, int(usual * _USUAL_EFFORT / self._setup.effort)))
        if asked > MOST_GAMES:
            limit = f"the limit here is {MOST_GAMES:,} for each turn, which gives a chance to within 0.1 points"
            raise InputError(Argument("games"), f" is {asked:,}, but {limit}. Ask for fewer.")
        return asked

    def _chunk(self, position: Position, steps: Steps, series: str, games: range) -> Chunk:
        rules = self._setup.rules
        return Chunk(rules, self._lineup, self.seed, games, series=series, start=position, first_steps=steps)

    def _play(self, trial: Trial, games: range) -> None:
        columns = gate.play(self._chunk(trial.position, trial.turn.steps, trial.series, games)).columns
        won = columns["won"]
        rows = slice(games.start, games.stop)
        trial.parts[rows] = won * (WIN_PARTS // won.sum(axis=1, keepdims=True).clip(1))
        trial.goals_met[rows] = columns["goals_met"]
        trial.rounds[rows] = columns["rounds"][:, 0]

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
            trial.goals_met = np.resize(trial.goals_met, trial.parts.shape)
            trial.rounds = np.resize(trial.rounds, trial.games)
        for number, _ in self._executor.each(self._play, jobs):
            self._bar.update(0, len(jobs[number][1]))

    def race(self, trials: list[Trial], first_games: int, rank: Callable[[Trial], Any], schedule: Schedule) -> None:
        """Play heats on shared luck until `schedule` wants no more, and leave the trials in order of `rank`."""
        wanted: Mapping[Trial, int] = dict.fromkeys(trials, first_games)
        while wanted:
            self.extend(wanted)
            trials.sort(key=rank, reverse=True)
            wanted = schedule(trials)

    def screened(self, position: Position, turns: Sequence[Turn], first_games: int, keep: int) -> list[Turn]:
        """The most promising first, by successive halving. These games choose turns, and so may not rate them."""

        def rank(trial: Trial) -> tuple[int, float]:
            return trial.games, trial.wins + _GUESS_GAMES * trial.turn.chance

        def better_half(ranked: list[Trial]) -> dict[Trial, int]:
            staying = sum(trial.games == ranked[0].games for trial in ranked) // 2
            return dict.fromkeys(ranked[:staying], 2 * ranked[0].games) if staying > keep else {}

        trials = [Trial(position, turn, "screening") for turn in turns]
        if len(trials) > keep:
            self.race(trials, first_games, rank, better_half)
        return [trial.turn for trial in trials]

    def own_steps(self, position: Position) -> Steps:
        """The turn that the strategy itself would take; while drawing, its next step."""
        chunk = self._chunk(position, (), "own turn", range(1))
        steps: list[int] = []
        scratch = chunk.first_position() or position
        for step in chunk.play_with_journal()[1]:
            steps.append(option_and_luck(step)[0])
            scratch.step(steps[-1])
            if position.game.decision == DRAWING or is_turn_over(scratch.game, position.game.seat):
                break
        return tuple(steps)

    def warnings(self, position: Position, games: int) -> list[str]:
        """Warn of what any report would hold against the games that go on from here."""
        probe = self._chunk(position, (), "probe", range(min(games, _PROBE_GAMES)))
        (played,) = self._executor.map(gate.play, [(probe,)])
        warnings = warnings_about([Sample(self._setup, tally_of(played, position.rules))])
        warnings += [told for told in warnings_about_the_network(self._setup) if told not in warnings]
        for warning in warnings:
            warn(warning)
        return warnings


@contextmanager
def playing_on(asked: PlayingOnArguments, rules: Rules, players: int) -> Iterator[PlayingOn]:
    jit = not asked.no_jit
    with executor_for(asked.workers) as executor, ProgressBar(is_wanted=jit) as bar:
        yield PlayingOn(asked.by, rules, players, seed_of(asked.seed), executor, bar, jit)
