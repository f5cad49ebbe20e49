"""Going on from a learned player under other rules, for experiments that judge each rule by a player who knows it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from lfsim.analysis.runs import gate
from lfsim.analysis.runs.behaviour import TRAINER
from lfsim.analysis.runs.manifest import digest
from lfsim.analysis.runs.session import Session
from lfsim.analysis.training.learner.config import TrainingConfig
from lfsim.analysis.training.learner.trainer import train
from lfsim.simcore.engine.streams import key_of
from lfsim.simcore.files import read_bytes, when_free, write_atomically
from lfsim.simcore.limits import MAX_PLAYERS
from lfsim.simcore.native.cores import core_count
from lfsim.simcore.rulebook.rules import Rules
from lfsim.strategies.assets import MAX_ASSET_BYTES, WEIGHTS, Asset
from lfsim.strategies.learned.weights import weights_in
from lfsim.strategies.loading.player import Player
from lfsim.strategies.training_range import weights_played_by

# At one size of table, this finds a route that a change of goal has opened. Its share may not have settled.
USUAL_GAMES = 100_000
_FOLDER = "weights"


def trainings_of(player: Player, asked: int = 1) -> int:
    """Each member of a panel is trained at least once."""
    return max(asked, len(player.settled(MAX_PLAYERS).networks()))


@dataclass(frozen=True)
class Retraining:
    player: Player  # any with a network
    rules: tuple[Rules, ...]  # met equally often
    players: tuple[int, ...]
    games: int = USUAL_GAMES
    series: str = ""  # another series trains on other games
    trainings: int = 1  # with more, each on other games, the result is a panel

    @property
    def count(self) -> int:
        return trainings_of(self.player, self.trainings)

    def each_training(self) -> list["Retraining"]:
        """The nth of any two jobs trains on the same seeds, so that they can be compared member by member."""
        members = self.player.settled(self.players[0]).members()
        return [
            replace(self, player=members[at % len(members)], series=f"{self.series}/{at}" if at else self.series)
            for at in range(self.count)
        ]


def _retrain(job: Retraining, seed: int, workers: int, checkpoint: Path | None) -> bytes:
    key = key_of(seed, f"retraining/{job.series}") % 2**64
    start = weights_played_by(job.player.with_values({"route": "any"}))
    config = TrainingConfig(job.rules, job.players, key, job.games, start=start, is_varied=False)
    return train(config, workers, checkpoint, lambda _: gate.stop_if_asked()).stages[-1].to_bytes()


def _files(session: Session, jobs: Sequence[Retraining]) -> list[Path]:
    """Each job's weights. They are kept in the run folder, so a resumed run trains only the rest."""
    execution = session.execution
    folder = session.folder / _FOLDER

    def path_of(job: Retraining) -> Path:
        start = [asset.digest for asset in job.player.settled(job.players[0]).networks()]
        changes = [rules.changes() for rules in job.rules]
        asked = [session.manifest.behaviour.get(TRAINER, 1), start, changes, job.players, job.games, job.series]
        return folder / f"{digest(asked)[:16]}.npz"

    paths = list(map(path_of, jobs))
    due = [(path, job) for path, job in dict(zip(paths, jobs, strict=True)).items() if not path.is_file()]
    folder.mkdir(exist_ok=True)
    workers = 1 if execution.scheduler else max((execution.workers or core_count()) // max(len(due), 1), 1)
    tasks = (
        (job, session.seed, workers, None if execution.scheduler else path.with_suffix(".checkpoint"))
        for path, job in due
    )
    execution.on_progress(sum(job.games for _, job in due), 0)
    with session.timed():
        for number, data in session.executor.each(_retrain, tasks):
            path, job = due[number]
            write_atomically(path, data)
            when_free(path.with_suffix(".checkpoint").unlink, True)
            execution.on_progress(0, job.games)
    return paths


def _network_in(path: Path) -> Asset:
    data = read_bytes(path, MAX_ASSET_BYTES)
    weights_in(data, str(path))  # a damaged file is named here, and not where it is seated
    return Asset.of(WEIGHTS, data)


def retrained(session: Session, jobs: Sequence[Retraining]) -> list[Player]:
    """Each job's player, with a new network for each of its trainings."""
    paths = _files(session, [training for job in jobs for training in job.each_training()])
    networks = map(_network_in, paths)
    return [job.player.with_networks(list(islice(networks, job.count))) for job in jobs]
