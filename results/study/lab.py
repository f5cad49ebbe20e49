"""Playing the study's games, each set on a seed of its own."""

import hashlib
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any

import lfsim
from lfsim import Estimate

SEED = 2026
NAMED = ("tree-rush", "fire-extinguisher", "lotus-engine")
ROUTES = ("trees", "fire", "flowers")
SIZES = (2, 3, 4)
_PLAYERS_FILE = Path(__file__).with_name("variants.py")


def own(name: str, **parameters: float) -> str:
    """One of the study's strategies, as a command line names it."""
    return f"{_PLAYERS_FILE}:{name}:" + ",".join(f"{key}={value}" for key, value in parameters.items())


def specialists(players: int) -> list[tuple[str, ...]]:
    """The tables that seat as many different named strategies as fit, each equally often."""
    if players == 2:
        return [tuple(name for name in NAMED if name != absent) for absent in NAMED]
    return [NAMED] if players == 3 else [(*NAMED, extra) for extra in NAMED]


@dataclass(frozen=True)
class Table:
    """The results at one table."""

    summary: dict[str, Any]
    rounds: Estimate

    def strategy(self, place: int = 0) -> Estimate:
        return Estimate.of(self.summary["by_strategy"][place], "win_rate")

    def seat(self, seat: int) -> Estimate:
        return Estimate.of(self.summary["by_seat"][seat - 1], "win_rate")

    def condition(self, route: str) -> Estimate:
        return Estimate.of(self.summary["by_condition"][ROUTES.index(route)], "share")


class Lab:
    def __init__(self, folder: Path, scale: float) -> None:
        self.folder, self.scale, self.games_played = folder, scale, 0
        self._table = cache(self._play)

    def games(self, full: int) -> int:
        """Whole turns of the seating orders, or a single pair of games in the quickest case."""
        return max(int(full * self.scale) // 24 * 24, 2)

    def _place(self, *what: object) -> tuple[int, Path]:
        """A seed that follows from what is played, so that adding an experiment changes no other."""
        told = json.dumps([SEED, *what]).replace(json.dumps(str(_PLAYERS_FILE))[1:-1], "")
        seed = int(hashlib.sha256(told.encode()).hexdigest()[:12], 16)
        return seed, self.folder / str(seed)

    def table(self, lineup: Sequence[str], games: int, series: str = "", **settings: Any) -> Table:
        """The same call gives the same games; another `series` gives fresh ones."""
        return self._table(tuple(lineup), self.games(games), series, json.dumps(settings))

    def _play(self, lineup: tuple[str, ...], games: int, series: str, settings: str) -> Table:
        seed, out = self._place(lineup, games, series, settings)
        results = lfsim.run(lineup, games=games, seed=seed, settings=json.loads(settings), summary_only=True, out=out)
        self.games_played += games
        return Table(results.summary, Estimate.of(results.table("mean_rounds").iloc[0], "mean"))

    def experiment(self, play: Callable[..., lfsim.Results], games: int, *names: str, **options: Any) -> lfsim.Results:
        """Its seed follows from its command line."""
        flags = ([f"--{key.replace('_', '-')}", *[str(value)] * (value is not True)] for key, value in options.items())
        seed, out = self._place([play.__name__, *names, *chain(*flags)])
        results = play(names, games=self.games(games), seed=seed, out=out, summary_only=True, **options)
        self.games_played += results.summary["games"]
        return results
