"""Playing the study's games: each request on a seed of its own, in a run folder that a later rebuild reads again."""

import hashlib
import json
import os
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

import lfsim

SEED = 2026
NAMED = ("tree-rush", "fire-extinguisher", "lotus-engine")
ROUTES = ("trees", "fire", "flowers")
SIZES = (2, 3, 4)
# Every seating order of two, three or four players comes round equally often in this many games.
_TURN = 24
# Training goes by whole batches.
_BATCH = 192
# Written last, so it also marks a run as finished.
_COST = "cpu-seconds.txt"
_FIRST_NETWORK = Path(__file__).parents[1] / "weights" / "seed-1-8000k.npz"


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:12]


def _processor_seconds() -> float:
    return sum(os.times()[:4])


def _told(request: Any, tell_file: Callable[[Path], str]) -> str:
    return _digest(json.dumps([SEED, request], default=tell_file, sort_keys=True).encode())


def style_of(player: str | Path) -> str:
    """A digest of a few of its games. Other weights, or another engine, give another."""
    with tempfile.TemporaryDirectory() as folder:
        games = lfsim.run([player, "adaptive"], games=_TURN, seed=SEED, out=folder).games()
    return _digest(games.select_dtypes("number").to_csv().encode())


def _with_first_network(named: Any, folder: Path) -> Any:
    """This study is of the network that is now `expert-1`. Its tables know the players by their names of then."""
    name, _, settings = str(named).partition(":")
    if name == "expert":
        strategy = ":".join(filter(None, ["expert-1", settings]))
    elif name == "master" or name.endswith("variants.py"):
        strategy = f"{named}{',' if settings else ':'}weights={_FIRST_NETWORK}"
    else:
        return named
    label = str(named) if name in ("expert", "master") else "variant"
    folder.mkdir(parents=True, exist_ok=True)
    file = folder / f"{_digest(str(named).encode())}.toml"
    file.write_text(f"strategy = {json.dumps(strategy)}\nname = {json.dumps(label)}\n", encoding="utf-8")
    return file


class Lab:
    def __init__(self, folder: Path, store: Path, scale: float, workers: int | None, is_quick: bool) -> None:
        self.folder = folder
        self.store = store
        self.scale = scale
        self.workers = workers
        self.is_quick = is_quick
        self.expert_style = style_of("expert-1")
        self.stage = ""
        self._costs: dict[Path, tuple[str, float]] = {}
        self._retrained: set[Path] = set()  # the same below the runs' folder as in the store

    @property
    def costs(self) -> dict[str, float]:
        """For each stage, the processor seconds that its runs took, whenever they were played."""
        totals: defaultdict[str, float] = defaultdict(float)
        for stage, seconds in self._costs.values():
            totals[stage] += seconds
        return totals

    def games(self, full: int, step: int = _TURN) -> int:
        return max(int(full * self.scale) // step, 1) * step

    def training_games(self, full: int) -> int:
        return self.games(full, _BATCH)

    def _place(self, request: Any, games: int) -> tuple[int, Path]:
        """The seed follows from what is asked, so a new experiment changes no other. The folder follows from all
        that shapes the games, so a run is played again when its weights, files or scale change."""
        seed = int(_told(request, lambda file: file.name), 16)
        name = _told([request, seed, games, self.expert_style], lambda file: _digest(file.read_bytes()))
        return seed, self.folder / name

    def _results(self, folder: Path, play: Callable[[], lfsim.Results]) -> lfsim.Results:
        if (folder / _COST).exists():
            results = lfsim.load(folder)
        else:
            began = _processor_seconds()
            results = play()
            (folder / _COST).write_text(f"{_processor_seconds() - began:.1f}\n")
        self._costs.setdefault(folder, (self.stage, float((folder / _COST).read_text() or 0)))
        return results

    def play(self, command: Callable[..., lfsim.Results], strategies: Any, games: int, **options: Any) -> lfsim.Results:
        """Files among the strategies and options must be paths, so that their contents count."""
        games = self.games(games)
        seed, folder = self._place([command.__name__, strategies, options], games)
        how = {"games": games, "seed": seed, "out": folder, "resume": folder.exists(), "workers": self.workers}
        seated = [_with_first_network(named, self.folder / "players") for named in strategies]
        return self._results(folder, lambda: command(seated, summary_only=True, **how, **options))

    def retrained(self, games: int, again: bool = False, **rules: Any) -> Path:
        """`expert` after more training under some rules, at every size of table. `again` has another seed.

        A stored one comes first: training rounds differently on each kind of processor, and play does not.
        """
        games = self.training_games(games)
        seed, folder = self._place(["train again" if again else "train", rules], games)
        # One name for all, so that a report sees the same strategy before and after a change.
        file = folder / ("retrained-again.npz" if again else "retrained-expert.npz")
        self._retrained.add(player := file.relative_to(self.folder))
        if (stored := self.store / player).exists():
            return stored
        how: dict[str, Any] = {"games": games, "seed": seed, "out": file, "resume": folder.exists()}
        self._results(
            file.with_suffix(".training"),
            lambda: lfsim.train(
                from_="expert-1", players=SIZES, fresh_games=_TURN, workers=self.workers, **how, **rules
            ),
        )
        return file

    def store_retrained(self) -> None:
        """Leave in the store the retrained players that were asked for, and none from an earlier study."""
        for player in self._retrained:
            if not (stored := self.store / player).exists():
                stored.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(self.folder / player, stored.with_suffix(".part")).replace(stored)
        for stored in self.store.glob("*/retrained-*.npz"):
            if stored.relative_to(self.store) not in self._retrained:
                stored.unlink()
