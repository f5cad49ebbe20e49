"""What a run folder holds of each setup's games, checked as it is read."""

import time
from bisect import bisect
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from lfsim.analysis.runs.manifest import Manifest, damaged, read_sealed, write_sealed
from lfsim.analysis.runs.parts import note_of, part_name
from lfsim.analysis.runs.stored_choices import save_choices
from lfsim.analysis.runs.tally import Tally
from lfsim.analysis.runs.tasks import ChunkTrace, TaskResult, chunks_of
from lfsim.simcore.files import when_free, write_atomically

GAMES, TALLIES = "games", "tallies"
_NAMED_AT_MOST = 8
_SECONDS_BETWEEN_SAVES = 0.5


@dataclass(frozen=True)
class Progress:
    """The games of one setup that are done. It is replaced whole, so an interrupt never half-updates it."""

    done: tuple[range, ...] = ()
    tally: Tally = field(default_factory=Tally)
    sample: ChunkTrace | None = None

    def plus(self, games: range, tally: Tally, sample: ChunkTrace) -> "Progress":
        # A wide cluster leaves thousands of gaps, so only the neighbours are looked at.
        at = bisect(self.done, games.start, key=lambda span: span.start)
        before, after = list(self.done[:at]), list(self.done[at:])
        first = before.pop().start if before and before[-1].stop == games.start else games.start
        end = after.pop(0).stop if after and after[0].start == games.stop else games.stop
        return Progress((*before, range(first, end), *after), self.tally + tally, self.sample or sample)

    def overlaps(self, games: range) -> bool:
        return any(span.start < games.stop and games.start < span.stop for span in self.done)

    def gaps(self, games: int) -> list[range]:
        """What is still to be played of the first so many games."""
        starts = [0, *(span.stop for span in self.done)]
        stops = [*(span.start for span in self.done), games]
        return [gap for first, end in zip(starts, stops, strict=True) if (gap := range(first, min(end, games)))]


class Store:
    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self.folder = folder
        self.manifest = manifest
        self.marks = manifest.owner_marks()
        self.progress = [Progress() for _ in manifest.setups]
        self.damaged: list[Path] = []
        self._has_strangers = False  # files that are whole, but that the manifest does not describe
        self._unsaved: set[int] = set()
        self._save_at = time.monotonic() + _SECONDS_BETWEEN_SAVES
        if manifest.summary_only:
            self._read_tallies()
        else:
            self._read_parts()
        if self._has_strangers and not manifest.is_sealed and not self.games_done:
            raise damaged(folder, "it describes none of the games beside it")

    def _tally_file(self, number: int) -> Path:
        return self.folder / TALLIES / f"table-{number:04d}.json"

    def _read_tallies(self) -> None:
        for number, mark in enumerate(self.marks):
            if not (path := self._tally_file(number)).exists():
                continue
            data = read_sealed(path)
            if data and data["owner"] == mark:
                done = tuple(range(*span) for span in data["done"])
                self.progress[number] = Progress(done, Tally(data["tally"]), tuple(data["sample"]))
            else:
                self._has_strangers |= data is not None
                self.damaged.append(path)

    def _read_parts(self) -> None:
        numbers = {mark: number for number, mark in enumerate(self.marks)}
        for path in sorted((self.folder / GAMES).glob("part-*.parquet")):
            note = note_of(when_free(path.read_bytes))
            if note and (number := numbers.get(note["owner"])) is not None:
                games = range(*note["games"])
                fits = games.stop <= self.manifest.games and not self.progress[number].overlaps(games)
                if fits and path.name == part_name(number, games.start):
                    tally = Tally(note["tally"])
                    sample = (games.start, games.stop, tally.trace)
                    self.progress[number] = self.progress[number].plus(games, tally, sample)
                    continue
            self._has_strangers |= note is not None
            self.damaged.append(path)

    @property
    def games_done(self) -> int:
        return sum(len(span) for progress in self.progress for span in progress.done)

    def problems(self, planned: int = 0) -> list[str]:
        """Each file that is damaged or missing, in words. `planned` is the games of each setup before an extension."""
        told = [f"{path} is cut short, altered or from another run" for path in self.damaged]
        missing = (
            f"{self.folder / GAMES / name} (games {games.start} to {games.stop - 1}) is missing"
            for number, progress in enumerate(self.progress)
            for gap in progress.gaps(planned or self.manifest.games)
            for games in chunks_of(gap, self.manifest.chunk_games)
            if self.folder / GAMES / (name := part_name(number, games.start)) not in self.damaged
        )
        if self.manifest.summary_only:
            files = map(self._tally_file, range(len(self.progress)))
            missing = (f"{path} is missing" for path in files if not path.exists())
        told += islice(missing, _NAMED_AT_MOST + 1)
        return [*told[:_NAMED_AT_MOST], "and more"] if len(told) > _NAMED_AT_MOST else told

    def set_damaged_aside(self) -> None:
        """Out of the way of readers, but not destroyed."""
        for path in self.damaged:
            (self.folder / "damaged").mkdir(exist_ok=True)
            when_free(path.replace, self.folder / "damaged" / path.name)
        self.damaged = []

    def keep(self, result: TaskResult) -> None:
        for choices in result.choices:
            save_choices(self.folder, result.number, choices)
        for first, part in result.parts.items():
            # Polars reads every file in a folder, so a half-written one must lie elsewhere.
            write_atomically(self.folder / GAMES / part_name(result.number, first), part, drafts=self.folder)
        self.progress[result.number] = self.progress[result.number].plus(result.games, result.tally, result.sample)
        if not result.parts:
            self._unsaved.add(result.number)
        if time.monotonic() > self._save_at:
            self.flush()

    def flush(self) -> None:
        for number in sorted(self._unsaved):
            progress = self.progress[number]
            done = [[span.start, span.stop] for span in progress.done]
            data = {"format": 1, "owner": self.marks[number], "done": done, "sample": progress.sample}
            write_sealed(self._tally_file(number), data | {"tally": progress.tally.counts}, sort_keys=True)
            self._unsaved.remove(number)
        self._save_at = time.monotonic() + _SECONDS_BETWEEN_SAVES
