"""How many games go into a task. A chunk is what plays at once; a wide cluster gets many chunks in each task."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from lfsim.analysis.runs.executors import Executor
from lfsim.analysis.runs.tasks import TaskResult

# Rows come back with their task, and must fit in memory.
_MOST_PARTS = 16
# No task is so long that cores stand idle for more than this share of a run.
_LONGEST_SHARE = 0.1


@dataclass
class Pace:
    executor: Executor
    efforts: Sequence[float]  # for each setup
    games: int  # to be played in all
    size: int  # of a chunk
    has_rows: bool
    _seconds_a_game: dict[int, float] = field(default_factory=dict)
    _seconds_an_effort = 0.0

    def note(self, result: TaskResult) -> None:
        self._seconds_a_game[result.number] = seconds = result.seconds / len(result.games)
        self._seconds_an_effort = seconds / self.efforts[result.number]

    def _chunks(self, number: int) -> int:
        seconds = self._seconds_a_game.get(number, self._seconds_an_effort * self.efforts[number])
        if not seconds:
            return 1
        games = min(self.executor.task_seconds / seconds, _LONGEST_SHARE * self.games / self.executor.cores)
        return max(min(int(games / self.size), _MOST_PARTS if self.has_rows else self.games), 1)

    def spans(self, number: int, gaps: Iterable[range]) -> Iterator[range]:
        """The games of each task for one setup. Each is sized as it is asked for, by the times measured so far."""
        for gap in gaps:
            first = gap.start
            while first < gap.stop:
                end = min(first - first % self.size + self.size * self._chunks(number), gap.stop)
                yield range(first, end)
                first = end
