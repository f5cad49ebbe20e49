"""The habits that `run --decisions` counted, as grids that each fit on a page."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import pandas as pd

from lfsim.analysis.measuring.habits import tables
from lfsim.analysis.reports.chart_kinds import Bars, HeatMap
from lfsim.analysis.reports.charts import Chart
from lfsim.analysis.reports.contents import (
    FEWEST_GAMES_FOR_FINDINGS,
    Contents,
    Exhibit,
    stacked,
    stacked_exhibit,
    suffix_of,
    within,
)
from lfsim.analysis.stats.samples import Group

_SECTION = "Habits"
_MOST_COLUMNS = 12
_MOST_CARDS = 15
# The rows of the summary that are findings.
_TOLD = {
    "stops, with no fragment": "usually stops at a bust chance of {bust_chance}, unless it holds a fragment.",
    "first tree": "most often plants the {tree} tree{ability} first.",
    "first card, if it can": "is keenest on the {card}{ability} as its first card.",
}
_grid = partial(HeatMap, "share", has_legend=False)


@dataclass(frozen=True)
class _Habit:
    count: Callable[[Group], pd.DataFrame]
    heading: str
    note: str
    title: str = ""  # of the grid of each strategy, whose name takes the braces
    grid: HeatMap | Bars | None = None
    cells: Callable[[pd.DataFrame], pd.DataFrame] = lambda rows: rows


def _turns(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.assign(turn="seat " + rows["seat"].astype(str) + rows["order"].map({1: ", 1st", 2: ", 2nd"}))


_HABITS = (
    _Habit(
        tables.habit_drawing,
        "When they stop drawing",
        "By the exact chance that one more card busts. After a bust, a player who does not stop spends a fragment.",
        "how often {} stops drawing (%)",
        _grid("bust_chance", "fragments", "Chance of a bust", "Fragments held"),
        lambda rows: rows[rows["choice"] == "stop"],
    ),
    _Habit(
        tables.habit_opening,
        "First-round actions",
        "Bonus actions are left out. A player who busted has no second action.",
        "what {} does in round 1, by seat (%)",
        _grid("action", "turn", "", "Seat, and its first or second action"),
        _turns,
    ),
    _Habit(
        tables.habit_trees,
        "The order of trees",
        "Of the players who planted that many, bonus actions included.",
        "the order in which {} plants its trees (%)",
        _grid("tree", "order", "", "Tree planted"),
    ),
    _Habit(
        tables.habit_cells,
        "Where trees are planted",
        "Columns are a to e and rows 1 to 3. The starting tree is on c2.",
        "where {} plants each tree in turn (%)",
        _grid("cell", "order", "Cell", "Tree planted"),
    ),
    _Habit(
        tables.habit_first_cards,
        "The first card taken",
        "Of the times that a card was face up and affordable when a player took its first card of the game.",
        "the cards that {} takes first, when it can",
        Bars("share", "card", "Taken first, of the times that it could be"),
        lambda rows: rows.head(_MOST_CARDS),
    ),
    _Habit(
        tables.habit_actions,
        "Actions round by round",
        "Bonus actions are left out. Late rounds show only slow games.",
        "how {} spends its actions, round by round (%)",
        _grid("action", "round", "", "Round"),
    ),
    _Habit(tables.habit_forced, "Decisions with one legal option", "Every table of habits counts these too."),
)


def _common(table: pd.DataFrame) -> pd.DataFrame:
    """Without the situations that too few games met."""
    most = table.groupby(["group", "strategy"])["games"].transform("max")
    return table[table["games"] >= (most // 2).clip(upper=FEWEST_GAMES_FOR_FINDINGS)]


def _rows_for(strategy: str, group: Group, table: pd.DataFrame) -> pd.DataFrame:
    return table[(table["group"] == group.label) & (table["strategy"] == strategy)]


def _charts(habit: _Habit, groups: Sequence[Group], table: pd.DataFrame) -> Iterator[Chart]:
    for group in groups:
        for number, strategy in enumerate(group.strategies, start=1):
            rows = habit.cells(_rows_for(strategy, group, table))
            if isinstance(grid := habit.grid, HeatMap):
                rows = rows[rows[grid.column].isin(rows[grid.column].unique()[:_MOST_COLUMNS])]
            if grid and len(rows):
                name = f"{habit.count.__name__}{suffix_of(group, groups)}_{number}"
                yield grid.chart(name, within(group, groups, habit.title.format(strategy)), rows)


def _usual(drawing: pd.DataFrame, *others: pd.DataFrame) -> Iterator[tuple[str, str, Any]]:
    """One strategy's commonest ways, from its rows of the first five tables."""
    opening, trees, cells, cards = others
    stops = drawing[(drawing["choice"] == "stop") & (drawing["bust_chance"] != tables.RISKS[tables.BUSTED])]
    for held, told in (("0", "no fragment"), ("1", "1 fragment")):
        for row in stops[(stops["fragments"] == held) & (stops["share"] > 0.5)].head(1).to_dict("records"):
            yield f"stops, with {told}", f"from {row['bust_chance']} risk", row
    for told, rows, column in (
        ("first action in seat 1", opening[(opening["seat"] == 1) & (opening["order"] == 1)], "action"),
        ("first tree", trees[trees["order"] == 1], "tree"),
        ("first cell", cells[cells["order"] == 1], "cell"),
        ("first card, if it can", cards.head(1), "card"),
    ):
        for row in rows.nlargest(1, "share").to_dict("records"):
            yield told, row[column], row


def _summary(exhibits: Sequence[Exhibit], group: Group) -> pd.DataFrame:
    rows = [
        {**row, "habit": habit, "usual": usual}
        for strategy in group.strategies
        for habit, usual, row in _usual(*(_rows_for(strategy, group, exhibit.shown) for exhibit in exhibits))
    ]
    return pd.DataFrame(rows, columns=["strategy", "habit", "usual", "decisions", "share", "low", "high"])


def _told(habit: str, row: dict[str, Any]) -> str:
    return _TOLD[habit].format(**row | {"ability": f" ({row['ability']})" if row.get("ability") else ""})


def _findings(exhibits: Sequence[Exhibit], groups: Sequence[Group], all_groups: Sequence[Group]) -> Iterator[str]:
    for group in (group for group in groups if group.finished.games >= FEWEST_GAMES_FOR_FINDINGS):
        for strategy in group.strategies:
            usual = _usual(*(_rows_for(strategy, group, exhibit.shown) for exhibit in exhibits))
            if told := [_told(habit, row) for habit, _, row in usual if habit in _TOLD]:
                yield within(group, all_groups, f"{strategy} {' It '.join(told)}")


def habits(all_groups: Sequence[Group]) -> Contents:
    if not (groups := list(filter(tables.has_habits, all_groups))):
        return Contents()
    exhibit = partial(stacked_exhibit, groups, _SECTION, make_shown=_common)
    exhibits = [exhibit(habit.count, habit.heading, partial(_charts, habit, groups), habit.note) for habit in _HABITS]
    summary = Exhibit(
        "habits",
        _SECTION,
        "Habits: what these players did, which need not be what wins",
        partial(stacked, groups, partial(_summary, exhibits[:5])),
        note="These tables describe choices, and do not judge them. Rare situations are only in the CSV files.",
        is_printed=True,
        is_open=True,
    )
    table = summary.table.drop(columns=["group", "players"]) if len(groups) == 1 else summary.table
    return Contents(
        list(_findings(exhibits[:5], groups, all_groups)), [summary, *exhibits], {"habits": table.to_dict("records")}
    )
