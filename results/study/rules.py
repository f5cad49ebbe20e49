"""Other rules, each judged by a player who has trained under it: the disputed readings, higher goals, and the fix."""

import shutil
import tempfile
import tomllib
from pathlib import Path
from typing import Any

import pandas as pd

import lfsim
from study.headlines import SPECIALISTS, Case, cases, headlines, runs_of
from study.lab import ROUTES, SIZES, Lab
from study.ladder import MASTER, MASTER_GAMES

STANDARD = "standard"
HIGHER_GOALS = "goals of 14"
BY_LOT = "first by lot"
FIXED = "the fix"
READINGS = (STANDARD, "rulebook", "summary")
# Ends the name of a second training under the same rules, which shows the luck of the first.
AGAIN = ", again"
# The games to learn from, alike for all rules, and to judge by at each size. The fix and its control get more.
SHORT, LONG = (28_800, 9600), (28_800, 24_000)


def _retrained_headlines(lab: Lab, name: str, effort: tuple[int, int], **rules: Any) -> pd.DataFrame:
    player = lab.retrained(effort[0], name.endswith(AGAIN), **rules)
    return headlines(lab, name, player, effort[1], **rules).assign(trained_games=lab.training_games(effort[0]))


def readings(lab: Lab) -> pd.DataFrame:
    """The standard game's player trains further too, so that no difference comes of more training alone."""
    goals = {f"goal_{route}": 14 for route in ROUTES}
    tables = [
        _retrained_headlines(lab, STANDARD, LONG),
        _retrained_headlines(lab, STANDARD + AGAIN, LONG),
        *(_retrained_headlines(lab, name, SHORT, rules=name) for name in READINGS[1:]),
        *(_retrained_headlines(lab, name, SHORT, settings=goals) for name in (HIGHER_GOALS, HIGHER_GOALS + AGAIN)),
        headlines(lab, BY_LOT, lab.retrained(LONG[0]), SHORT[1], settings={"first_seat": "random"}),
    ]
    return pd.concat(tables, ignore_index=True).astype({"trained_games": "Int64"})


def twice(table: pd.DataFrame, name: str) -> list[list[Case]]:
    """The cases of both trainings under these rules."""
    return [cases(table, name), cases(table, name + AGAIN)]


def settings_in(fix: Path) -> list[str]:
    """As `--set` takes them."""
    settings = tomllib.loads(fix.read_text(encoding="utf-8"))
    told = {key: "/".join(map(str, value)) if isinstance(value, list) else value for key, value in settings.items()}
    return [f"{key}={value}" for key, value in told.items() if key != "format"]


def replay(lab: Lab, fix: Path) -> pd.DataFrame:
    """The fix on seeds, and by players, that the search for it never saw; and by stronger and weaker ones."""
    tables = [
        *(_retrained_headlines(lab, name, LONG, rules=fix) for name in (FIXED, FIXED + AGAIN)),
        headlines(lab, "master", MASTER, MASTER_GAMES, rules=fix),
        headlines(lab, SPECIALISTS, SPECIALISTS, LONG[1], rules=fix),
    ]
    return pd.concat(tables, ignore_index=True).astype({"trained_games": "Int64"})


def before_and_after(lab: Lab, fix: Path, page: Path) -> pd.DataFrame:
    """Write lfsim's own page on the games of `readings` and `replay`, and give its table of what changed."""
    folders = []
    names = []
    sides: dict[str, dict[str, Any]] = {"The standard game": {}, "The fix": {"rules": fix}}
    for name, rules in sides.items():
        player = lab.retrained(LONG[0], **rules)
        for players in SIZES[:1] if lab.is_quick else SIZES:
            folders += runs_of(lab, player, players, LONG[1], **rules)[0].folders
            names.append(name)
    with tempfile.TemporaryDirectory() as folder:
        report = lfsim.report(list(folders), name=names, out=folder)
        shutil.copyfile(report.summary["report"], page)
    return report.table("rule_changes").drop(columns="variant")
