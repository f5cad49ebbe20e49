"""Playing the study's games: each request on a seed of its own, in a run folder that a later rebuild reads again."""

import hashlib
import json
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import lfsim

SEED = 2026
HERE = Path(__file__).resolve().parents[1]
NAMED = ("tree-rush", "fire-extinguisher", "lotus-engine")
ROUTES = ("trees", "fire", "flowers")
SIZES = (2, 3, 4)
# In a strategy, this stands for the file of one member of the panel.
MEMBER = "{member}"
# Every seating order of two, three or four players comes round equally often in this many games.
_TURN = 24
# Training goes by whole batches.
_BATCH = 192
# Written last, so it marks a run as finished.
_DONE = "done"
_SHIPPED = HERE.parent / "strategies" / "data"


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:12]


def _told(request: Any, tell_file: Callable[[Path], str]) -> str:
    return _digest(json.dumps([SEED, request], default=tell_file, sort_keys=True).encode())


class Lab:
    """A quick one plays so little that it shows only that everything runs."""

    def __init__(self, folder: Path, store: Path, scale: float, workers: int | None, is_quick: bool = False) -> None:
        self.folder = folder
        self.store = store
        self.scale = scale
        self.workers = workers
        self.is_quick = is_quick
        self.sizes = SIZES[:1] if is_quick else SIZES
        self.members = sorted(_SHIPPED.glob("panel-member-*.npz"))[: 2 if is_quick else None]
        self.reports: dict[str, lfsim.Results] = {}  # whose own pages go beside the study's, by the name of the file
        self._retrained: set[Path] = set()

    def games(self, full: int, step: int = _TURN) -> int:
        return max(int(full * self.scale) // step, 1) * step

    def _place(self, request: Any, games: int, depends_on: Sequence[Path] = ()) -> tuple[int, Path]:
        """The seed follows from what is asked, so a new experiment changes no other.

        The folder follows from all that shapes the games, so a run is played again when its files or its size change.
        """
        seed = int(_told(request, lambda file: file.name), 16)
        return seed, self.folder / _told([request, seed, games, depends_on], lambda file: _digest(file.read_bytes()))

    def play(
        self,
        command: Callable[..., lfsim.Results],
        strategies: Sequence[str],
        games: int,
        member: Path | None = None,
        **options: Any,
    ) -> lfsim.Results:
        """Files among the options must be paths, so that their contents count."""
        games = self.games(games)
        seed, folder = self._place([command.__name__, strategies, member, options], games, _files_behind(strategies))
        if (folder / _DONE).exists():
            return lfsim.load(folder)
        seated = [name.format(member=member, study=HERE / "study") for name in strategies]
        how = {"games": games, "seed": seed, "out": folder, "resume": folder.exists(), "workers": self.workers}
        results = command(seated, **({"summary_only": True} | how | options))
        (folder / _DONE).touch()
        return results

    def play_members(self, strategies: Sequence[str], games: int, **options: Any) -> list[lfsim.Results]:
        """One run for each member, who share the games."""
        return [self.play(lfsim.run, strategies, games // len(self.members), one, **options) for one in self.members]

    def advice(self, position: Path, games: int) -> dict[str, Any]:
        games = self.games(games)
        seed, folder = self._place(["advise", position], games, _files_behind(["expert"]))
        if not (folder / _DONE).exists():
            summary = lfsim.advise(position, games=games, seed=seed, workers=self.workers).summary
            folder.mkdir(exist_ok=True)
            (folder / "advice.json").write_text(json.dumps(summary), encoding="utf-8")
            (folder / _DONE).touch()
        return dict(json.loads((folder / "advice.json").read_text(encoding="utf-8")))

    def retrained(self, member: Path, games: int, **rules: Any) -> Path:
        """A member after more training under some rules, at every size of table.

        A stored one comes first: training rounds differently on each kind of processor, and play does not.
        """
        games = self.games(games, _BATCH)
        seed, _ = self._place(["train", member], games)
        _, folder = self._place(["train", member, rules], games)
        self._retrained.add(player := Path(folder.name, member.name))
        if (stored := self.store / player).exists():
            return stored
        if not (folder / _DONE).exists():
            how: dict[str, Any] = {"games": games, "seed": seed, "out": self.folder / player, "resume": folder.exists()}
            lfsim.train(from_=member, players=self.sizes, fresh_games=_TURN, workers=self.workers, **how, **rules)
            (folder / _DONE).touch()
        return self.folder / player

    def store_retrained(self) -> None:
        """Leave in the store the retrained players that were asked for, and none from an earlier study."""
        for player in self._retrained:
            if not (stored := self.store / player).exists():
                stored.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(self.folder / player, stored.with_suffix(".part")).replace(stored)
        for stored in self.store.glob("*/*.npz"):
            if stored.relative_to(self.store) not in self._retrained:
                stored.unlink()


def _files_behind(strategies: Sequence[str]) -> list[Path]:
    """Those that the players' names do not show."""
    names = " ".join(strategies)
    patterns = {"panel": "panel-*.npz", "expert": "expert-*.npz", "master": "expert-*.npz"}
    patterns |= dict.fromkeys(("novice", "casual", "regular"), "levels.json")
    files = {file for name, pattern in patterns.items() if name in names for file in _SHIPPED.glob(pattern)}
    return sorted([*files, *[HERE / "study" / "variants.py"] * ("variants.py" in names)])
