"""The search of `balance`: a survey, rounds that play what a surrogate favours, then successive halving."""

from collections.abc import Mapping, Sequence
from itertools import chain, islice, zip_longest
from math import ceil

import numpy as np
from scipy.special import softmax
from threadpoolctl import threadpool_limits

from lfsim.analysis.designing.balance.imbalance import Aim
from lfsim.analysis.designing.balance.rule_space import RuleSpace
from lfsim.analysis.designing.balance.surrogate import Surrogate
from lfsim.analysis.runs.manifest import digest
from lfsim.analysis.runs.session import Session
from lfsim.analysis.runs.setups import Setup
from lfsim.analysis.stats.paired import block_mean
from lfsim.analysis.stats.samples import Sample
from lfsim.simcore.terms import ROUTE_NAMES
from lfsim.strategies.loading.player_spec import Player

Row = tuple[int, ...]  # a setting at one table size: the number of each rule's value
# Games are given as shares of the effort, and counts are for each table size.
_PROBE = 1 / 20
_SINGLES_SURVEYED = 80
_MIXES_SURVEYED = 40
_ROUNDS = 7
_IN_A_ROUND = 20
_MOST_PROBES = 2
_HALVING = ((8, 1 / 10), (4, 1 / 5), (2, 1 / 2))  # the contenders for each number of changes, and their games
_BEAM = 8
# A further change must take this much off the imbalance to be worth making.
_PRICE_OF_A_CHANGE = 0.003
_WITHIN_REACH = 0.05  # of the lowest imbalance, for a fix to be worth more games
_OWN_TIERS = 3
_VARIANCE_OF_LOG_LENGTH = 0.04


def _tiers(most: int) -> list[range]:
    """The numbers of changes that compete for each fix: one, two, three, and more."""
    tiers = [range(count, count + 1) for count in range(1, min(most, _OWN_TIERS) + 1)]
    return [*tiers, range(_OWN_TIERS + 1, most + 1)] if most > _OWN_TIERS else tiers


def most_games(effort: int, most: int) -> int:
    """At one table size. A small space takes far fewer."""
    probes = _SINGLES_SURVEYED + _MIXES_SURVEYED + _ROUNDS * _IN_A_ROUND
    return round(effort * (probes * _PROBE + sum((1 + n * len(_tiers(most))) * share for n, share in _HALVING)))


class _Observations:
    """What the settings played at one table size came to, and what that suggests for any other."""

    def __init__(self, space: RuleSpace, size: int, aim: Aim) -> None:
        self._space = space
        self._size = size
        self._aim = aim
        self.sums: dict[Row, dict[str, np.ndarray]] = {}
        self._models: dict[str, Surrogate] = {}

    def games(self, row: Row) -> float:
        return float(self.sums[row]["games"][0]) if row in self.sums else 0.0

    def add(self, row: Row, sample: Sample) -> None:
        columns = sample.seat_columns()
        games = sample.tally.games
        sums = {
            "games": [games],
            "conditions": [columns[route].sum() for route in ROUTE_NAMES],
            "seats": np.bincount(columns["seat"] - 1, columns["wins"]),
            "length": [
                block_mean(sample.finished, "length").value * sample.finished.tally.games if self._aim.length else 0
            ],
        }
        held = self.sums.get(row, {})
        self.sums[row] = {name: np.array(values, float) + held.get(name, 0) for name, values in sums.items()}
        self._models = {}

    def _fit(self) -> dict[str, Surrogate]:
        """In logarithms, where the effects of rules come nearest to adding up."""
        sums = {name: np.array([row[name] for row in self.sums.values()]) for name in next(iter(self.sums.values()))}
        games = sums["games"]
        seen = {}
        for name in self._aim.even:
            logs = np.log(sums[name] + 1)
            seen[name] = logs - logs.mean(axis=1, keepdims=True), (1 / (sums[name] + 1)).mean(axis=1)
        finished = sums["seats"].sum(axis=1, keepdims=True) / games
        if not np.allclose(finished, 1):
            seen["finished"] = finished, ((finished * (1 - finished) + 1 / games) / games).ravel()
        if self._aim.length:
            counted = (finished * games).clip(min=1)
            seen["length"] = np.log(sums["length"].clip(min=1) / counted), _VARIANCE_OF_LOG_LENGTH / counted.ravel()
        rows = np.array(list(self.sums))
        return {name: Surrogate(self._space.kernels(self._size), rows, *figures) for name, figures in seen.items()}

    def guesses(self, fixes: np.ndarray) -> dict[str, np.ndarray]:
        """For each fix, each part of its imbalance."""
        models = self._models = self._models or self._fit()
        rows, back = np.unique(self._space.in_force(fixes, self._size), axis=0, return_inverse=True)
        shares = {name: softmax(models[name](rows), axis=1) for name in self._aim.even}
        parts = {name: (1 / share.shape[1] - share).clip(0).sum(axis=1) for name, share in shares.items()}
        parts["unfinished"] = np.zeros(len(rows))
        if finished := models.get("finished"):
            parts["unfinished"] = (finished(rows[:1] * 0).clip(0, 1) - finished(rows).clip(0, 1)).clip(0).ravel()
        if length := models.get("length"):
            parts["length"] = self._aim.rounds_off(np.exp(length(rows)).ravel(), np.exp(length(rows[:1] * 0)).item())
        return {name: part[back.ravel()] for name, part in parts.items()}


class FixSearch:
    def __init__(
        self,
        session: Session,
        space: RuleSpace,
        line_ups: Mapping[int, Sequence[tuple[Player, ...]]],
        aim: Aim,
        most: int,
        effort: int,
    ) -> None:
        self._session = session
        self._space = space
        self._line_ups = line_ups
        self._aim = aim
        self._most = min(most, len(space.free))
        self._effort = effort
        self._observed = {size: _Observations(space, size, aim) for size in space.sizes}
        self._leaders = space.unchanged[None]  # every fix that was ever among the best, so that none is lost again
        self.games = 0

    @property
    def settings_played(self) -> dict[int, int]:
        return {size: len(observed.sums) for size, observed in self._observed.items()}

    def _rows(self, fixes: np.ndarray, size: int) -> dict[Row, np.ndarray]:
        """The first of the fixes for each setting that they come to at a table size."""
        rows: dict[Row, np.ndarray] = {}
        for row, fix in zip(self._space.in_force(fixes, size).tolist(), fixes, strict=True):
            rows.setdefault(tuple(row), fix)
        return rows

    def _play(self, step: str, size: int, rows: Mapping[Row, np.ndarray], share: float) -> None:
        """Each setting on seeds of its own: shared luck would tilt every guess the same way."""
        line_ups = self._line_ups[size]
        setups = []
        for row, fix in rows.items():
            rules = self._space.rules_at(fix, size)
            for at, lineup in enumerate(line_ups):
                series = f"balance/{step}/{size}/{at}/{digest(row)}"
                setups.append((row, Setup("", rules, lineup, series, paired=bool(self._aim.length))))
        if not setups:
            return
        games = ceil(self._effort * share / len(line_ups))
        tallies = self._session.trial(f"{step}-{size}p", [setup for _, setup in setups], games, is_step=True)
        for (row, setup), tally in zip(setups, tallies, strict=True):
            self._observed[size].add(row, Sample(setup, tally))
        self.games += games * len(setups)

    def _scores(self, fixes: np.ndarray) -> np.ndarray:
        """Rounded, so that the last bits of a sum never decide between equals."""
        imbalance = self._aim.guessed([observed.guesses(fixes) for observed in self._observed.values()])
        return (imbalance + _PRICE_OF_A_CHANGE * np.count_nonzero(fixes, axis=1)).round(9)

    def _best(self, fixes: np.ndarray, count: int) -> np.ndarray:
        """The playable ones with the lowest guesses, no two of them the same game."""
        fixes = fixes[np.argsort(np.count_nonzero(fixes, axis=1), kind="stable")]
        fixes = fixes[np.unique(self._space.everywhere(fixes), axis=0, return_index=True)[1]]
        ranked = fixes[np.argsort(self._scores(fixes), kind="stable")] if len(fixes) else fixes
        return np.array(list(islice(filter(self._space.is_playable, ranked), count)), int).reshape(-1, fixes.shape[1])

    def _trades(self, fix: np.ndarray) -> list[np.ndarray]:
        """The fix with any one of its changes given up for another."""
        return [self._space.steps_from(np.where(np.arange(len(fix)) == at, 0, fix)) for at in np.flatnonzero(fix)]

    def _favourites(self) -> list[np.ndarray]:
        """The best of each tier. Fixes grow a change at a time, and earlier leaders may trade one."""
        parents = self._space.unchanged[None]
        counts = np.count_nonzero(self._leaders, axis=1)
        tiers = []
        for tier in _tiers(self._most):
            found = []
            for changes in tier:
                earlier = self._leaders[counts == changes]
                trades = [fixes for fix in self._best(earlier, 1) for fixes in self._trades(fix)]
                parents = self._best(np.vstack([earlier, *map(self._space.steps_from, parents), *trades]), _BEAM)
                found.append(parents)
            tiers.append(self._best(np.vstack(found), _BEAM))
        self._leaders = np.unique(np.vstack([self._leaders, *tiers]), axis=0)
        return [tier for tier in tiers if len(tier)]

    def _contenders(self, tier: np.ndarray) -> np.ndarray:
        """A tier's best and the fixes next to them that could yet win, the most promising first."""
        fixes = np.vstack([tier, *self._trades(tier[0])])
        if _OWN_TIERS < np.count_nonzero(tier[0]) < self._most:
            fixes = np.vstack([fixes, self._space.steps_from(tier[0])])
        scores = self._scores(fixes)
        return fixes[np.argsort(scores, kind="stable")[: np.count_nonzero(scores < scores[0] + _WITHIN_REACH)]]

    def _play_contenders(self, step: str, count: int, share: float, enough: float) -> list[np.ndarray]:
        """At each size, `count` settings that have had less than `enough` games. The tiers take turns to name one."""
        tiers = self._favourites()
        contenders = list(map(self._contenders, tiers))
        for size, observed in self._observed.items():
            turns = chain(*zip_longest(*(self._rows(fixes, size).items() for fixes in contenders)))
            rows: dict[Row, np.ndarray] = {}
            for row, fix in chain(self._rows(self._space.unchanged[None], size).items(), filter(None, turns)):
                if len(rows) < count and observed.games(row) < enough * self._effort and self._space.is_playable(fix):
                    rows[row] = fix
            self._play(step, size, rows, share)
        return tiers

    def _survey(self, size: int, generator: np.random.Generator) -> None:
        space = self._space
        singles = self._rows(generator.permutation(space.steps_from(space.unchanged)), size)
        rows = dict(islice(((row, fix) for row, fix in singles.items() if space.is_playable(fix)), _SINGLES_SURVEYED))
        mixes = space.drawn(_MIXES_SURVEYED, self._most + 1, [size], generator)
        self._play("survey", size, rows | self._rows(mixes, size), _PROBE)

    def _winner(self, earlier: np.ndarray, later: np.ndarray) -> np.ndarray:
        """A fix that came to the fore only with the last games must have been played well at every size."""
        games = [
            [observed.games(tuple(row)) for row in self._space.in_force(later, size).tolist()]
            for size, observed in self._observed.items()
        ]
        is_known = np.min(games, axis=0) >= _HALVING[-2][1] * self._effort
        return self._best(np.vstack([earlier[:1], later[is_known]]), 1)

    def run(self, generator: np.random.Generator) -> list[np.ndarray]:
        """The best fix of each tier, if it seems better than the baseline and than every fix with fewer changes."""
        with threadpool_limits(1, "blas"):
            for size in self._space.sizes:
                self._survey(size, generator)
            for number in range(1, _ROUNDS + 1):
                self._play_contenders(f"round-{number}", _IN_A_ROUND, _PROBE, _MOST_PROBES * _PROBE)
            for count, share in _HALVING:
                tiers = self._play_contenders(f"best-{count}", 1 + count * len(_tiers(self._most)), share, np.inf)
            winners = np.vstack([self._space.unchanged, *map(self._winner, tiers, self._favourites())])
            scores = self._scores(winners)
        return [fix for at, fix in enumerate(winners) if at and scores[at] < scores[:at].min()]
