"""Playing on from positions, for hints, advice and reviews, and getting ready to."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from lfsim.analysis.coaching.advice_view import advice_view
from lfsim.analysis.coaching.playing_on import CLOSER, PlayingOn
from lfsim.analysis.runs.executors import executor_for
from lfsim.analysis.runs.progress import ProgressBar
from lfsim.scripts.web.jobs import Job
from lfsim.simcore.native.cores import core_count
from lfsim.simcore.positions.position import Position
from lfsim.simcore.records.game_files import EXAMPLE, last_position, read_game
from lfsim.simcore.rulebook.rules import Rules, standard_rules
from lfsim.strategies.asking import Bot
from lfsim.strategies.levels import Novice
from lfsim.strategies.loading.player_spec import parse_player
from lfsim.strategies.registry import ADVISER

# It has nothing to do with a game's own seed, so a hint knows nothing of the cards to come.
_SEED = 0
_PAUSE_SECONDS = 0.02
_hints_under_way: set[PlayingOn] = set()


class _JobProgress(ProgressBar):
    """Each batch of games is a chance to stop, or to wait for a hint. How many are needed is not known beforehand."""

    def __init__(self, job: Job | None) -> None:
        self._job = job
        self._doing = job.doing if job else ""
        self._played = 0

    def update(self, planned: int, played: int) -> None:
        self._played += played
        if self._job:
            while _hints_under_way:
                time.sleep(_PAUSE_SECONDS)
            self._job.stop_if_cancelled()
            self._job.doing = f"{self._doing}: {self._played:,} games played" if self._played else self._doing


@contextmanager
def thinking(rules: Rules, players: int, job: Job | None = None) -> Iterator[PlayingOn]:
    """Without a job it is for a hint, which comes first. A job leaves one core to the games at the table."""
    with executor_for(max(core_count() - 1, 1) if job else None) as executor:
        playing = PlayingOn(ADVISER, rules, players, _SEED, executor, _JobProgress(job), jit=True)
        if not job:
            _hints_under_way.add(playing)
        try:
            yield playing
        finally:
            _hints_under_way.discard(playing)


def preparations() -> dict[str, Callable[[], None]]:
    """What compiles or loads the code that a game and a hint need, by what the page says meanwhile."""

    def example() -> Position:
        return last_position(read_game(EXAMPLE, standard_rules())).dealt(_SEED)

    def ask(name: str) -> None:
        game = (position := example()).game
        Bot(parse_player(name), position.rules, game.players, game.seat).choose(game, _SEED)

    def hint() -> None:
        game = (position := example()).game
        with thinking(position.rules, game.players) as playing:
            advice_view(position, playing, 1, [ADVISER] * game.players, is_hint=True)
        ask(CLOSER)

    return {
        f"Getting {ADVISER} ready.": lambda: ask(ADVISER),
        "Getting the easier rivals ready.": lambda: ask(Novice.name),
        "Getting the hints ready.": hint,
    }
