"""What the players chose, by situation. Each share's interval comes from its spread between games."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from lfsim.analysis.runs.habit_tally import ANY_CHOICE, BUSTED, GAMES, MOST_FRAGMENTS, PRODUCTS, SQUARES, TIMES
from lfsim.analysis.runs.tally import HABIT
from lfsim.analysis.stats.intervals import ratio_interval
from lfsim.analysis.stats.members import table_over_members
from lfsim.analysis.stats.samples import Group
from lfsim.simcore.terms import ACTION_NAMES, CELL_NAMES, DECISION_NAMES, DECLINE, DISCARD, DRAW, IGNORE, STOP, WORDS

RISKS = {0: "none", **{band: f"{10 * band - 9}–{10 * band}%" for band in range(1, BUSTED)}, BUSTED: "busted"}
_SITUATION = ["strategy", "first", "second"]
_FIGURES = ["times", "decisions", "games", "share", "low", "high"]


def has_habits(group: Group) -> bool:
    return any(HABIT + "forced" in sample.tally.counts for sample in group.samples)


def _shares(group: Group, habit: str, choices: Mapping[int, str]) -> pd.DataFrame:
    """A row for each strategy, situation that it met and choice, made or not."""
    return table_over_members(lambda part: _shares_in(part, habit, choices), group, ["share"], [*_SITUATION, "choice"])


def _shares_in(group: Group, habit: str, choices: Mapping[int, str]) -> pd.DataFrame:
    rows = [
        (group.strategies.index(sample.setup.labels[place]), *rest)
        for sample in group.samples
        for place, *rest in sample.tally.rows(HABIT + habit)
    ]
    counts = pd.DataFrame(rows, columns=[*_SITUATION, "choice", "sum", "count"], dtype="int64")
    sums = counts.groupby([*_SITUATION, "choice", "sum"])["count"].sum().unstack().reindex(columns=range(GAMES + 1))
    met = sums[sums.index.get_level_values("choice") == ANY_CHOICE]
    table = met.index.to_frame(index=False)[_SITUATION].merge(pd.DataFrame({"choice": list(choices)}), how="cross")
    made = sums.reindex(pd.MultiIndex.from_frame(table)).fillna(0).to_numpy(float).T
    whole = met.to_numpy(float).repeat(len(choices), axis=0).T
    share = made[TIMES] / whole[TIMES]
    low, high = ratio_interval(made[TIMES], whole[TIMES], made[SQUARES], made[PRODUCTS], whole[SQUARES])
    figures = (*(column.astype(np.int64) for column in (made[TIMES], whole[TIMES], whole[GAMES])), share, low, high)
    return table.assign(
        strategy=_named(table["strategy"], group.strategies),
        choice=table["choice"].map(choices),
        **dict(zip(_FIGURES, figures, strict=True)),
    )


def _named(numbers: pd.Series, names: Sequence[str]) -> pd.Series:
    return numbers.map(dict(enumerate(names)))


def _with(table: pd.DataFrame, **keys: pd.Series) -> pd.DataFrame:
    return table.assign(**keys)[["strategy", *keys, *_FIGURES]].reset_index(drop=True)


def _actions(group: Group) -> dict[int, str]:
    return dict(enumerate(ACTION_NAMES)) | ({DECLINE: "pass"} if group.rules.actions == "optional" else {})


def habit_drawing(group: Group) -> pd.DataFrame:
    words = (DRAW, STOP, DISCARD) if group.rules.fragment_effect == "discard" else (DRAW, STOP, DISCARD, IGNORE)
    table = _shares(group, "drawing", {word: WORDS[word] for word in words})
    is_open = np.where(table["choice"] == "draw", table["first"] != BUSTED, table["second"] > 0)
    table = table[is_open | (table["choice"] == "stop")]
    fragments = table["second"].astype(str).where(table["second"] < MOST_FRAGMENTS, f"{MOST_FRAGMENTS}+")
    return _with(table, bust_chance=table["first"].map(RISKS), fragments=fragments, choice=table["choice"])


def habit_opening(group: Group) -> pd.DataFrame:
    table = _shares(group, "opening", _actions(group))
    return _with(table, seat=table["first"] + 1, order=table["second"] + 1, action=table["choice"])


def habit_trees(group: Group) -> pd.DataFrame:
    abilities = {tree.name: tree.ability for tree in group.rules.trees}
    table = _shares(group, "trees", dict(enumerate(tree.name for tree in group.rules.trees)))
    return _with(table, order=table["first"] + 1, tree=table["choice"], ability=table["choice"].map(abilities))


def habit_cells(group: Group) -> pd.DataFrame:
    table = _shares(group, "cells", {cell: name for cell, name in enumerate(CELL_NAMES) if name != "c2"})
    return _with(table, order=table["first"] + 1, cell=table["choice"])


def habit_first_cards(group: Group) -> pd.DataFrame:
    table = _shares(group, "first_cards", {1: "taken"})
    table = table.assign(place=table["strategy"].map(group.strategies.index))
    table = table.sort_values(["place", "low"], ascending=[True, False], kind="stable")
    cards = _named(table["first"], [animal.name for animal in group.rules.animals])
    return _with(table, card=cards, ability=_named(table["first"], [animal.ability for animal in group.rules.animals]))


def habit_actions(group: Group) -> pd.DataFrame:
    table = _shares(group, "actions", _actions(group))
    return _with(table, round=table["first"], action=table["choice"])


def habit_forced(group: Group) -> pd.DataFrame:
    table = _shares(group, "forced", {1: "forced"})
    return _with(table, decision=_named(table["first"], DECISION_NAMES))
