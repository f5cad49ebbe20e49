"""The Python API: play a run, load runs, and read their tables and charts."""

import secrets
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from lfsim.analysis.experiments.tables import play_tables, run_setups
from lfsim.analysis.reports.build import compose
from lfsim.analysis.reports.contents import Contents
from lfsim.analysis.reports.saving import check_report_folder, save_page, save_tables
from lfsim.analysis.runs.chunk_store import GAMES
from lfsim.analysis.runs.folders import new_folder_name
from lfsim.analysis.runs.manifest import Manifest
from lfsim.analysis.runs.session import Execution, Session
from lfsim.analysis.runs.stored_run import Run
from lfsim.simcore.errors import InputError, suggestion
from lfsim.simcore.limits import MAX_GAMES, MAX_SEED, MAX_WORKERS
from lfsim.simcore.rulebook.rule_files import load_rules
from lfsim.strategies.loading.player_spec import parse_lineup
from lfsim.strategies.registry import NAMED

if TYPE_CHECKING:
    from matplotlib.axes import Axes

File = str | PathLike[str]


def _named(things: Iterable[Any], name: str, kind: str) -> Any:
    by_name = {thing.name: thing for thing in things}
    if name not in by_name:
        raise InputError(f"These results have no {kind} '{name}'. {suggestion(name, by_name)}")
    return by_name[name]


class Results:
    """What one or more run folders hold. Get one from `run` or `load`."""

    def __init__(self, runs: Sequence[Run]) -> None:
        self._runs = runs

    @cached_property
    def _contents(self) -> Contents:
        return compose(self._runs)

    @property
    def folders(self) -> list[Path]:
        return [one.folder for one in self._runs]

    @property
    def summary(self) -> dict[str, Any]:
        """What `lfsim report --json` prints: the main figures, the findings and any warnings."""
        return self._contents.summary

    @property
    def table_names(self) -> list[str]:
        return [exhibit.name for exhibit in self._contents.exhibits]

    @property
    def chart_names(self) -> list[str]:
        return [chart.name for exhibit in self._contents.exhibits for chart in exhibit.charts]

    def table(self, name: str) -> pd.DataFrame:
        return _named(self._contents.exhibits, name, "table").table.copy()

    def chart(self, name: str, ax: "Axes") -> "Axes":
        """Draw a chart on `ax`, and return `ax`."""
        _named((chart for exhibit in self._contents.exhibits for chart in exhibit.charts), name, "chart").draw_on(ax)
        return ax

    def games(self) -> pd.DataFrame:
        """One row for each game and seat of a single run. Unlike the tables, these take memory with their number."""
        one, *others = self._runs
        if others or one.manifest.summary_only or not one.store.games_done:
            raise InputError("Only a single run that was played without --summary-only has rows of games.")
        if warnings := one.warnings():
            raise InputError(" ".join(warnings))
        return pd.read_parquet(one.folder / GAMES)

    def report(self, out: File | None = None) -> Path:
        """Write the tables, charts and page, and return the page's path."""
        folder = report_folder(self._runs, out)
        save_tables(self._contents, folder)
        return save_page(self._contents, self._runs, folder)


def report_folder(runs: Sequence[Run], out: File | None) -> Path:
    """A single run's report goes into its own folder, unless another is named."""
    if len(runs) == 1 and (out is None or Path(out).resolve() == runs[0].folder.resolve()):
        return runs[0].folder
    folder = new_folder_name("report") if out is None else Path(out)
    check_report_folder(folder)
    return folder


def load(folder: File, *more: File) -> Results:
    """Open run folders of any command. Runs that belong together are pooled; others stand side by side."""
    return Results([Run.load(Path(one)) for one in (folder, *more)])


def pick_seed() -> int:
    return secrets.randbelow(10**9)


def _whole(name: str, value: float, low: int, high: int) -> int:
    if isinstance(value, bool | str) or not low <= value <= high or value != int(value):
        raise InputError(f"{name} must be a whole number from {low} to {high:,}, not {value!r}.")
    return int(value)


def run(
    strategies: Sequence[File] = NAMED,
    *,
    games: int = 100_000,
    seed: int | None = None,
    rules: File | None = None,
    settings: Mapping[str, Any] | None = None,
    fixed_seats: bool = False,
    summary_only: bool = False,
    workers: int | None = None,
    out: File | None = None,
) -> Results:
    """Play the games that `lfsim run` would, and store them. `settings` is its --set."""
    if isinstance(strategies, str | PathLike):
        raise InputError('Give the strategies as a list, such as ["tree-rush", "random"].')
    games, seed = (
        _whole("games", games, 1, MAX_GAMES),
        pick_seed() if seed is None else _whole("seed", seed, 0, MAX_SEED),
    )
    workers = None if workers is None else _whole("workers", workers, 1, MAX_WORKERS)
    in_force, lineup = load_rules(Path(rules) if rules else None, settings), parse_lineup(strategies)
    setups, names = run_setups(in_force, lineup, fixed_seats), [str(one) for one in strategies]
    given = {
        "games": games,
        "seed": seed,
        "rules": rules and str(rules),
        "fixed_seats": fixed_seats,
        "summary_only": summary_only,
    }
    arguments = "".join(
        f", {key}={value!r}" for key, value in (given | {"settings": settings}).items() if value or key == "seed"
    )
    # With the command's names for them, `lfsim run --resume` can finish what this call began.
    options = given | {"strategies": names, "settings": [f"{key}={value}" for key, value in (settings or {}).items()]}
    manifest = Manifest(
        "run",
        seed,
        games,
        in_force,
        lineup,
        {"fixed_seats": fixed_seats},
        summary_only,
        f"lfsim.run({names}{arguments})",
        options,
    )
    with Session(manifest, Execution(new_folder_name("run") if out is None else Path(out), workers)) as session:
        play_tables(session, setups)
    return Results([Run.of(session)])
