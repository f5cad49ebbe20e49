"""A run as its folder holds it, for reports and for playing a stored game again."""

from dataclasses import dataclass
from pathlib import Path

import pyarrow.parquet as pq

from lfsim.analysis.runs.chunk_store import GAMES, Store
from lfsim.analysis.runs.manifest import Manifest
from lfsim.analysis.runs.parts import part_name, rows_of
from lfsim.analysis.runs.session import Session
from lfsim.analysis.runs.stored_choices import stored_choices
from lfsim.analysis.runs.tasks import plays_alike, possible_changes
from lfsim.simcore.chunks import Chunk, Played
from lfsim.simcore.errors import InputError
from lfsim.simcore.messages import Call, Message
from lfsim.simcore.records.reading import GameRecord
from lfsim.simcore.records.writing import record_of


@dataclass(frozen=True)
class Run:
    folder: Path
    manifest: Manifest
    store: Store
    play_seconds: float | None = None

    @staticmethod
    def load(folder: Path) -> "Run":
        manifest = Manifest.load(folder)
        return Run(folder, manifest, Store(folder, manifest))

    @staticmethod
    def of(session: Session) -> "Run":
        store = session.store or Store(session.folder, session.manifest)
        return Run(session.folder, session.manifest, store, session.play_seconds)

    @property
    def games_planned(self) -> int:
        return self.manifest.games * len(self.manifest.setups)

    @property
    def is_complete(self) -> bool:
        return bool(self.manifest.result) and self.store.games_done == self.games_planned

    @property
    def is_stored(self) -> bool:
        """Not if its folder has been deleted since it was read, or has been given other games."""
        try:
            stored = Manifest.load(self.folder)
        except InputError:
            return False
        return stored.games == self.manifest.games and stored.owner_marks() == self.manifest.owner_marks()

    def warnings(self) -> list[str]:
        if self.is_complete:
            return [f"{problem}, and is left out." for problem in self.store.problems()]
        told = "; ".join(self.store.problems() if self.manifest.result or self.store.damaged else ())
        held = f"{self.store.games_done:,} of {self.games_planned:,} games" + (f" ({told})" if told else "")
        resume = Call(self.manifest.command, (), {"resume": True, "out": str(self.folder)})
        return [Message(f"The run in {self.folder} is incomplete: it holds {held}. Finish it with ", resume, ".")]

    def chunk(self, number: int, games: range) -> Chunk:
        """To play some of its games again."""
        setup = self.manifest.setups[number]
        return setup.chunk(self.manifest.seed, games, outside=stored_choices(self.folder, number, setup, games))

    def replayed(self, number: int, game: int) -> tuple[GameRecord, list[str]]:
        """One game's record and who sat where, if this lfsim plays it as it was played."""
        manifest = self.manifest
        games = range(game, game + 1)
        if not 0 <= number < len(manifest.setups):
            held = f"Its tables are 0 to {len(manifest.setups) - 1}" if manifest.setups else "It stores no games"
            raise InputError(f"{self.folder} has no table {number}. {held}.")
        if not self.store.progress[number].overlaps(games):
            advice = f"Its games are 0 to {manifest.games - 1}." if self.is_complete else self.warnings()[0]
            raise InputError(f"{self.folder} does not hold game {game}. ", advice)
        setup = manifest.setups[number]
        chunk = self.chunk(number, games)
        played, steps = chunk.play_with_journal()
        played = self.checked(number, games, played)
        order, handicap = played.seatings[played.seating[0]]
        record = record_of(setup.rules, setup.players, handicap, steps, chunk.first_position())
        return record, [setup.labels[place] for place in order]

    def checked(self, number: int, games: range, played: Played | None) -> Played:
        """Games that were played again, if the first of them went as it was stored."""
        if played is None or not self._matches(number, games, played):
            causes = possible_changes(self.manifest.setups[number], self.manifest.build) or "something"
            told = f"Game {games.start} now plays differently from how it was stored, so {causes} has changed."
            raise InputError(f"{told} Put that back to retell it. ", Call("report"), " still reads the run.")
        return played

    def _matches(self, number: int, games: range, played: Played) -> bool:
        manifest = self.manifest
        setup = self.manifest.setups[number]
        if manifest.summary_only or not (self.folder / GAMES).is_dir():
            sample = self.store.progress[number].sample
            if not (sample and possible_changes(setup, manifest.build)):
                return True
            choices = stored_choices(self.folder, number, setup, range(*sample[:2]))
            return plays_alike(setup, manifest.seed, sample, choices)
        paths = (self.folder / GAMES).glob(part_name(number, 0).replace("0" * 13, "*"))
        part = max(path for path in set(paths) - set(self.store.damaged) if path.name <= part_name(number, games.start))
        stored = pq.read_table(part, filters=[("game", "=", games.start)]).to_pydict()
        again = rows_of(played, number, games, setup.labels)
        return all(stored[name] == again[name][: setup.players].tolist() for name in stored)
