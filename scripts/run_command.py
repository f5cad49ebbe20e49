"""What every command that plays does around its own plan: open a run folder, show progress, and report."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from lfsim.analysis.reports.build import compose
from lfsim.analysis.reports.saving import save_page, save_tables
from lfsim.analysis.results import pick_seed
from lfsim.analysis.runs.folders import new_folder_name
from lfsim.analysis.runs.manifest import Manifest
from lfsim.analysis.runs.session import Execution, Session
from lfsim.analysis.runs.stored_run import Run
from lfsim.scripts import resuming
from lfsim.scripts.options import each_named
from lfsim.scripts.printing import say, say_json, say_report, tell
from lfsim.simcore.rulebook.rule_files import rules_from
from lfsim.strategies.loading.player_spec import Player, parse_lineup
from lfsim.strategies.registry import NAMED


def lineup_from(names: Sequence[str], default: Sequence[str] = NAMED) -> list[Player]:
    return parse_lineup(each_named(names) or default)


class _ProgressBar:
    """It appears with the first games, after any compiling, and only on a terminal."""

    def __init__(self, total: int, is_wanted: bool) -> None:
        self._total, self._planned, self._is_wanted = total, 0, is_wanted and sys.stderr.isatty()
        self._bar: Any = None

    def update(self, planned: int, played: int) -> None:
        self._planned += planned
        if self._is_wanted and played:
            from tqdm import tqdm

            self._bar = tqdm(unit=" games", unit_scale=True, leave=False) if self._bar is None else self._bar
            self._bar.total = max(self._total, self._planned)
            self._bar.update(played)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()


def report_on(runs: Sequence[Run], folder: Path, no_report: bool, as_json: bool, **more: Any) -> None:
    contents = compose(runs)
    for warning in contents.warnings:
        tell(f"Warning: {warning}")
    if not as_json:
        say_report(contents)
    save_tables(contents, folder)
    page = None if no_report else save_page(contents, runs, folder)
    if as_json:
        say_json(contents.summary | more | {"out": str(folder), "report": page and str(page)})
    else:
        say(f"Report: {page}" if page else f"Tables: {folder / 'tables'}")


class Sitting:
    def __init__(self) -> None:
        self._context = context = click.get_current_context()
        self._given = given = context.params
        self._command, self.rules, self.games = str(context.command.name), rules_from(given), given["games"]
        given["seed"] = pick_seed() if given["seed"] is None else given["seed"]
        given["out"] = given["out"] or str(new_folder_name(self._command))
        self.folder = resuming.run_folder(given["out"], self._command)
        self.extra: dict[str, Any] = {}  # for the JSON document

    @contextmanager
    def session(
        self, strategies: list[Player], settings: dict[str, Any], plan: str, total: int = 0
    ) -> Iterator[Session]:
        """Open the run folder, and report once the block has played. `plan` says how many games that is."""
        given, context = self._given, self._context
        typed, options = resuming.command_to_repeat(context), resuming.kept_options(context)
        manifest = Manifest(
            self._command,
            given["seed"],
            self.games,
            self.rules,
            strategies,
            settings,
            given["summary_only"],
            typed,
            options,
        )
        bar = _ProgressBar(0 if given["resume"] else total, is_wanted=not given["no_jit"])
        execution = Execution(
            self.folder, given["workers"], given["scheduler"], not given["no_jit"], given["resume"], bar.update
        )
        with Session(manifest, execution) as session:
            resuming.note_way_to_go_on(context)
            tell(f"Playing {plan}, with seed {manifest.seed}, under {self.rules.summary()}.")
            try:
                yield session
            finally:
                bar.close()
            if not given["as_json"]:
                say(f"Played in {session.play_seconds:.1f} s, with seed {manifest.seed}.")
            more = {"play_seconds": session.play_seconds, **self.extra}
            report_on([Run.of(session)], self.folder, given["no_report"], given["as_json"], **more)
