"""Every table of the study, by the name of its file."""

from collections.abc import Callable

import click
import pandas as pd

from study import claims, fix_search, habits, reports, shares, strengths, trials
from study.lab import Lab
from study.tables import Tables, as_csv

_HABITS = ("habit_drawing", "habit_opening", "habit_trees", "habit_cells", "habit_first_cards", "habit_actions")
MEASUREMENTS: dict[str, Callable[[Lab, Tables], pd.DataFrame]] = {
    "printed": shares.printed,
    "fix_search": fix_search.fix_search,
    "house_rule": shares.house_rule,
    "retrained": shares.retrained,
    "other_rules": shares.other_rules,
    "trials": trials.trials,
    "claims": claims.claims,
    **{name: habits.observed(name) for name in _HABITS},
    "winners": habits.winners,
    "strengths": strengths.strengths,
    "tournament": strengths.tournament,
    **{f"audit_{name}": reports.audited(name) for name in ("checks", "finishes", "favourite", "usage")},
    "prices": reports.repriced("use.csv"),
    "price_effects": reports.repriced("before_after_3p.csv"),
    "positions": reports.positions,
    "masters": shares.masters,
}


def measured_in(lab: Lab) -> Tables:
    def text_of(name: str) -> str:
        click.echo(f"Measuring {name}.", err=True)
        return as_csv(MEASUREMENTS[name](lab, tables))

    tables = Tables(text_of)
    return tables
