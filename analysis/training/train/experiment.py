"""`train`: learn the game by self-play, judge the result on fresh games, and write it as a strategy file."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import cycle, islice
from typing import Any

from lfsim.analysis.arguments import Named, each_named, is_number, sizes_of, warn_of_no_effect
from lfsim.analysis.experiment import Plan
from lfsim.analysis.runs.output_ledger import OutputLedger
from lfsim.analysis.runs.session import Session
from lfsim.analysis.runs.setups import Setup
from lfsim.analysis.stats.estimate import Estimate
from lfsim.analysis.stats.samples import Sample
from lfsim.analysis.training.improving import Improvement
from lfsim.analysis.training.learner import trainer
from lfsim.analysis.training.learner.config import TrainingConfig
from lfsim.analysis.training.retraining import trainings_of
from lfsim.analysis.training.train.arguments import TrainArguments
from lfsim.analysis.training.train.findings import training_report
from lfsim.simcore.engine.streams import key_of
from lfsim.simcore.errors import InputError, warn
from lfsim.simcore.messages import Argument, Value
from lfsim.simcore.native.cores import core_count
from lfsim.simcore.rulebook.rules import Rules
from lfsim.simcore.terms import ROUTE_NAMES
from lfsim.strategies.assets import Asset
from lfsim.strategies.learned.expert import Expert, Expert1
from lfsim.strategies.learned.weights import NetworkWeights
from lfsim.strategies.loading.player_spec import Player
from lfsim.strategies.lookahead.rollouts import ANY_ROUTE
from lfsim.strategies.training_range import route_of, weights_played_by

_log = logging.getLogger("lfsim")
_MOST_MINUTES = 100_000
_CHECKPOINT = "checkpoint.npz"
_LEARNER = "the learner"
_START = "where it started"
# A point of the curve has this many times fewer games than the last judgement.
_CURVE_SHARE = 8


def _rate(sample: Sample, route: str = "wins") -> Estimate:
    return Estimate.rate(sample.wins_of(_LEARNER, route), sample.tally.games)


def _playing(weights: NetworkWeights, route: int, label: str = _LEARNER) -> Player:
    return Player(label, "expert", (("route", route + 1),)).with_assets(Asset.of("weights", weights.to_bytes()))


class Train(Improvement, TrainArguments):
    file_name = "trained.npz"
    folder_suffix = ".training"
    strategy_fields = ("from_", "against")
    report = staticmethod(training_report)

    def __post_init__(self) -> None:
        super().__post_init__()
        self.settle(players=sizes_of(self.players), against=each_named(self.against))
        if self.minutes is not None and not (is_number(self.minutes) and 0 < self.minutes <= _MOST_MINUTES):
            span = f"above 0 and at most {_MOST_MINUTES:,}"
            raise InputError(Argument("minutes"), f" must be {span}, not ", Value(self.minutes), ".")
        if self.minutes and self.games != TrainArguments.games:
            raise InputError(Argument("games"), " and ", Argument("minutes"), " both say how long to train. Give one.")

    def warn_of_idle_arguments(self) -> None:
        super().warn_of_idle_arguments()
        if self.scheduler:
            warn_of_no_effect("scheduler", "on the training itself. The cluster plays only the games that judge it")

    def named(self) -> Sequence[Named]:
        return [*([self.from_] if self.from_ else []), *self.against]

    def plan(self, lineup: list[Player], rules: Rules) -> Plan:
        sizes = sizes_of(self.players)
        for players in sizes:
            rules.check_players(players)
        if self.from_ and not weights_played_by(lineup[0]):
            fix = ("Give ", Argument("from_", "expert"), " or a .npz file.")
            raise InputError(f"{lineup[0].label} has no network to go on from. ", *fix)
        if self.from_ and trainings_of(lineup[0]) > 1:
            warn(f"Only the first member of {lineup[0].label} is trained, so the result is a single network.")
        elif self.from_ and lineup[0].strategy() not in (Expert, Expert1):
            warn(
                f"Only the network of {lineup[0].label} is trained. The result plays as expert does, with that network."
            )
        self.check_file_is_free()
        length = f"for {self.minutes:g} minutes" if self.minutes else f"{self.games:,} games"
        goal = "a best reply" if self.against else "the game"
        words = f"{length} to learn {goal} at {', '.join(map(str, sizes))} players"
        return Plan(words, lineup, (), {"players": sizes, "is_timed": bool(self.minutes), "from": bool(self.from_)})

    def _train(self, session: Session, config: TrainingConfig) -> trainer.Training:
        games_planned = 0
        stages_told = 1

        def on_batch(training: trainer.Training) -> None:
            nonlocal games_planned, stages_told
            planned = self.games if not self.minutes else int(training.games * 60 * self.minutes / training.seconds)
            session.execution.on_progress(planned - games_planned, trainer.BATCH_GAMES)
            games_planned = planned
            if len(training.stages) > stages_told:
                _log.info("%s games learned from, after %.0f s.", f"{training.games:,}", training.seconds)
            stages_told = len(training.stages)

        with session.timed():
            return trainer.train(config, self.workers or core_count(), self.folder / _CHECKPOINT, on_batch)

    def _samples(self, session: Session, name: str, player: Player, rivals: list[Player], games: int) -> list[Sample]:
        """At each size: `player` among the rivals, who take turns to fill the seats."""
        setups = [
            Setup("", session.manifest.rules, (player, *islice(cycle(rivals), size - 1)), f"{name}/{size}")
            for size in sizes_of(self.players)
        ]
        return list(map(Sample, setups, session.trial(name, setups, games)))

    def _curve(
        self, session: Session, training: trainer.Training, route: int, rivals: list[Player], games: int
    ) -> Iterator[dict[str, Any]]:
        games_before = training.stages[0].about["games"]
        for stage, (weights, sums) in enumerate(zip(training.stages, [{}, *training.log], strict=False)):
            player = _playing(weights, route)
            matches = self._samples(session, f"curve-{stage}", player, rivals, games)
            self_play = self._samples(session, f"own-{stage}", player, [player], games)
            for match, own in zip(matches, self_play, strict=True):
                row = {"players": own.setup.players, "trained_games": weights.about["games"] - games_before}
                row |= _rate(match).columns("win_rate")
                for name in ROUTE_NAMES:
                    row |= _rate(own, name).beside(name)
                for key in ("entropy", "regret"):
                    row[key] = sums[key] / sums["decisions"] if sums.get("decisions") else None
                yield row

    def play(self, session: Session, plan: Plan) -> dict[str, Any]:
        lineup = session.manifest.strategies
        start = weights_played_by(lineup[0]) if self.from_ else None
        against = lineup[1:] if self.from_ else lineup
        route = route_of(lineup[0]) if start else ANY_ROUTE
        games = None if self.minutes else self.games
        seed = key_of(session.seed, "training") % 2**64
        sizes = tuple(sizes_of(self.players))
        config = TrainingConfig(
            (session.manifest.rules,), sizes, seed, games, self.minutes, start, tuple(against), route
        )
        training = self._train(session, replace(config, is_varied=False) if against else config)
        file = OutputLedger(self.folder).write(self.file, training.stages[-1].to_bytes(), durable=True)

        fresh = self.fresh_games or min(max(training.games // 40, 200), 20_000)
        learner = _playing(training.stages[-1], route)
        began = [_playing(training.stages[0], route, _START)]
        rivals = against or (began if start else [Player("adaptive", "adaptive")])
        matches = {_START: began, " and ".join(rival.label for rival in rivals): rivals}
        judged = {
            name: self._samples(session, f"fresh-{at}", learner, matches[name], fresh)
            for at, name in enumerate(matches)
        }
        overall = Estimate.mean(list(map(_rate, judged[_START])))
        session.conclude(
            {
                "games": training.games,
                "seconds": training.seconds,
                **{"win_rate": overall.value, "low": overall.low, "high": overall.high},
                "unfinished": sum(sample.unfinished for samples in judged.values() for sample in samples),
                "judged": [
                    {"opponent": name, "players": sample.setup.players, **_rate(sample).columns("win_rate")}
                    | {"finished": sample.finished.tally.games}
                    for name, samples in judged.items()
                    for sample in samples
                ],
                "curve_opponent": list(matches)[-1],
                "curve": list(self._curve(session, training, route, rivals, max(fresh // _CURVE_SHARE, 24))),
            }
        )
        return {"file": str(file)}
