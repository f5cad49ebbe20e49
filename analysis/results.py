"""Results: what run folders hold, as tables, charts and a summary."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from lfsim.analysis import notebook_display
from lfsim.analysis.arguments import File, ReportArguments, count, list_of, path, switch
from lfsim.analysis.composing import compose
from lfsim.analysis.game_rows import game_rows
from lfsim.analysis.python_calls import for_python, in_pythons_words, taking
from lfsim.analysis.reports.contents import Contents
from lfsim.analysis.reports.saving import check_report_folder, save_page, save_tables
from lfsim.analysis.runs.decision_sample import DECISION_FILE
from lfsim.analysis.runs.folders import new_folder_name
from lfsim.analysis.runs.stored_run import Run
from lfsim.simcore.errors import InputError, warn
from lfsim.simcore.messages import Argument, Message, Value, suggestion

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def _named(things: Iterable[Any], name: str, kind: str) -> Any:
    by_name = {thing.name: thing for thing in things}
    if not isinstance(name, str) or name not in by_name:
        raise InputError(f"These results have no {kind} ", Value(name), ". ", suggestion(str(name), by_name))
    return by_name[name]


class Results:
    """What one or more run folders hold. The functions that play give one, and so does `load`."""

    def __init__(
        self, runs: Sequence[Run], call_summary: dict[str, Any] | None = None, names: Sequence[str] = ()
    ) -> None:
        self._runs_as_opened = runs
        self._opened_in = Path.cwd()
        self._names = names
        self._call_summary = call_summary or {}  # what only the call that played or saved can tell

    @property
    def _runs(self) -> Sequence[Run]:
        """Their folders are found from wherever the caller has gone since."""
        if Path.cwd() == self._opened_in:
            return self._runs_as_opened
        return [replace(run, folder=self._opened_in / run.folder) for run in self._runs_as_opened]

    @cached_property
    def _contents(self) -> Contents:
        return compose(self._runs, self._names)

    def __getstate__(self) -> dict[str, Any]:
        # The contents hold local functions, and a copy can work them out again.
        return {name: value for name, value in vars(self).items() if name != "_contents"}

    def __fspath__(self) -> str:
        """The results of one run stand for its folder."""
        return str(run_in(self).folder)

    def __repr__(self) -> str:
        try:
            told = notebook_display.as_text(self._contents)
        except InputError as error:
            told = in_pythons_words(Message(error))
        return f"Results of {', '.join(map(str, self.folders))}\n{told}"

    def _repr_html_(self) -> str | None:
        try:
            return notebook_display.as_html(self._contents)
        except InputError:
            return None

    @property
    def folders(self) -> list[Path]:
        return [run.folder for run in self._runs]

    @property
    @for_python
    def summary(self) -> dict[str, Any]:
        """What the command prints as JSON: the main figures, the findings and any warnings."""
        return json.loads(json.dumps(self._contents.summary | self._call_summary))

    @property
    def table_names(self) -> list[str]:
        return [exhibit.name for exhibit in self._contents.exhibits]

    @property
    def chart_names(self) -> list[str]:
        return [chart.name for exhibit in self._contents.exhibits for chart in exhibit.charts]

    @for_python
    def table(self, name: str) -> pd.DataFrame:
        return _named(self._contents.exhibits, name, "table").table.copy()

    @for_python
    def chart(self, name: str, ax: "Axes | None" = None) -> "Axes":
        """Draw a chart on `ax`, or else in a new figure of pyplot's, and return the axes."""
        chart = _named((chart for exhibit in self._contents.exhibits for chart in exhibit.charts), name, "chart")
        if ax is None:
            from matplotlib import pyplot

            ax = pyplot.figure(figsize=(7, chart.height + 0.5), layout="constrained").add_subplot()
        elif not hasattr(ax, "figure") or ax.figure is ax:
            raise InputError(Argument("ax"), " must be matplotlib's Axes, not ", Value(ax), ".")
        chart.draw_on(ax)
        return ax

    @for_python
    def games(self) -> pd.DataFrame:
        """One row for each game and seat of a single run. Unlike the tables, these take memory with their number."""
        run, *others = self._runs
        if others or run.manifest.summary_only or not run.store.games_done:
            raise InputError(
                "Only a single run that was played without ", Argument("summary_only", True), " has rows of games."
            )
        if not run.is_stored:
            raise InputError(f"{run.folder} no longer holds these games. Play them again to get their rows.")
        if warnings := run.warnings():
            raise InputError(warnings[0])
        return game_rows(run)

    @for_python
    def decisions(self) -> pd.DataFrame:
        """One row for each decision of the games that a single run stored with `sample`."""
        if len(self._runs) > 1 or not (file := self.folders[0] / DECISION_FILE).exists():
            raise InputError("Only a single run that was played with ", Argument("sample"), " has rows of decisions.")
        return pd.read_parquet(file)

    @for_python
    def positions(
        self, games: int | None = None, *, file: File | None = None, options: bool = False
    ) -> dict[str, np.ndarray] | Path:
        """Each real choice in a single run's first `games`, as arrays with a row for each; or in a Parquet `file`."""
        from lfsim.analysis.position_rows import position_arrays, write_positions

        asked = (
            run_in(self),
            None if games is None else count(Argument("games"), games),
            switch(Argument("options"), options),
        )
        return position_arrays(*asked) if file is None else write_positions(*asked, Path(path(Argument("file"), file)))

    @for_python
    def report(self, out: File | None = None) -> Path:
        """Write the tables, charts and page, and return the page's path."""
        self._save(None if out is None else path(Argument("out"), out), with_page=True)
        return Path(self._call_summary["report"])

    def _report_folder(self, out: File | None) -> Path:
        """A single run's report goes into its own folder, unless another is named or that holds other games by now."""
        run, *others = self._runs
        if not others and (out is None or Path(out).resolve() == run.folder.resolve()) and run.is_stored:
            return run.folder
        folder = new_folder_name("report") if out is None else Path(out)
        check_report_folder(folder)
        return folder

    def _save(self, out: File | None, with_page: bool) -> None:
        folder = self._report_folder(out)
        save_tables(self._contents, folder)
        page = save_page(self._contents, self._runs, folder) if with_page else None
        self._call_summary |= {"out": str(folder), "report": page and str(page)}

    def _warned(self) -> "Results":
        for warning in self._contents.warnings:
            warn(warning)
        return self


def _runs_in(source: File) -> Sequence[Run]:
    return source._runs if isinstance(source, Results) else [Run.load(Path(path("A run's folder", source)))]


def run_in(source: File) -> Run:
    """The one run that a folder or some results hold."""
    run, *others = _runs_in(source)
    if others:
        raise InputError(f"These results hold {len(others) + 1} runs. Name one of their `folders`.")
    return run


def results_in(sources: File | Iterable[File], names: str | Iterable[str] = ()) -> Results:
    """Results may stand for folders. Given alone, they keep their names."""
    if not (sources := list_of(sources)):
        raise InputError("Name a run folder, or several.")
    own_names = sources[0]._names if len(sources) == 1 and isinstance(sources[0], Results) else ()
    runs = [run for source in sources for run in _runs_in(source)]
    return Results(runs, names=[str(name) for name in list_of(names)] or own_names)


@taking(ReportArguments)
def report(asked: ReportArguments) -> Results:
    """Open run folders as `load` does, and write their tables, charts and page."""
    results = results_in(asked.folder, asked.name)
    results._save(asked.out, with_page=not asked.no_report)
    return results._warned()


@for_python
def load(folder: File, *more: File) -> Results:
    """Open run folders of any command. Runs that belong together are pooled; others stand side by side."""
    return results_in([*list_of(folder), *more])
