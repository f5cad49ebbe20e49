"""How many games go into a task. A chunk is what plays at once; a wide cluster gets many chunks in each task."""

from collections.abc import Iterable, Iterator, Sequence

from lfsim.analysis.runs.executors import Executor
from lfsim.analysis.runs.tasks import Result

# Rows come back with their task, and must fit in memory.
_MOST_PARTS = 16
# No task is so long that cores stand idle for more than this share of a run.
_LONGEST_SHARE = 0.1


class Pace:
    def __init__(self, executor: Executor, efforts: Sequence[float], games: int, size: int, has_rows: bool) -> None:
        """`games` are to be played in all, in chunks of `size`. There is an effort for each setup."""
        self._executor, self._efforts, self._games, self._size = executor, efforts, games, size
        self._most_chunks = _MOST_PARTS if has_rows else games
        self._seconds_a_game: dict[int, float] = {}
        self._seconds_an_effort = 0.0

    def note(self, result: Result) -> None:
        self._seconds_a_game[result.number] = seconds = result.seconds / len(result.games)
        self._seconds_an_effort = seconds / self._efforts[result.number]

    def _chunks(self, number: int) -> int:
        seconds = self._seconds_a_game.get(number, self._seconds_an_effort * self._efforts[number])
        if not seconds:
            return 1
        games = min(self._executor.task_seconds / seconds, _LONGEST_SHARE * self._games / self._executor.cores)
        return max(min(int(games / self._size), self._most_chunks), 1)

    def spans(self, number: int, gaps: Iterable[range]) -> Iterator[range]:
        """The games of each task for one setup. Each is sized as it is asked for, by the times measured so far."""
        for gap in gaps:
            first = gap.start
            while first < gap.stop:
                end = min(first - first % self._size + self._size * self._chunks(number), gap.stop)
                yield range(first, end)
                first = end
