"""Win rates by strategy, seat and victory condition, and crossed."""

import pandas as pd

from lfsim.analysis.stats.intervals import Z95, with_interval
from lfsim.analysis.stats.members import covering_members
from lfsim.analysis.stats.samples import Group
from lfsim.simcore.terms import ROUTE_NAMES

_SUMS = ["games", "wins", *ROUTE_NAMES]


def _sums(group: Group, *keys: str) -> pd.DataFrame:
    order = {label: place for place, label in enumerate(group.strategies)}
    sums = group.seats.groupby(list(keys), as_index=False)[_SUMS].sum()
    ordered = sums.sort_values(list(keys), key=lambda key: key.map(order) if key.name == "strategy" else key)
    return ordered.reset_index(drop=True)


def _strategy_sums(group: Group) -> pd.DataFrame:
    """Wins and seats of each strategy, with what its intervals need: it may hold several seats of one game."""
    sums = _sums(group, "strategy").rename(columns={"games": "seats"})
    held = [
        [(count, sample.tally.games) for sample in group.samples if (count := sample.setup.labels.count(strategy))]
        for strategy in sums["strategy"]
    ]
    return sums.assign(
        games=[sum(games for _, games in line_ups) for line_ups in held],
        fewest=[min(count for count, _ in line_ups) for line_ups in held],
        effective=sums["seats"].astype(float) ** 2
        / [max(sum(count**2 * games for count, games in line_ups), 1) for line_ups in held],
    )


@covering_members("win_rate", by=["strategy"])
def by_strategy(group: Group, z: float = Z95) -> pd.DataFrame:
    sums = _strategy_sums(group)
    frame = sums[["strategy", "games", "seats", "wins"]].assign(win_rate=sums["wins"] / sums["seats"].clip(lower=1))
    return with_interval(frame, "win_rate", sums["effective"], sums["fewest"], z)


def _rates(sums: pd.DataFrame, *keys: str, z: float = Z95) -> pd.DataFrame:
    frame = sums[[*keys, "games", "wins"]].assign(win_rate=sums["wins"] / sums["games"].clip(lower=1))
    return with_interval(frame, "win_rate", z=z)


@covering_members("win_rate", by=["seat"])
def by_seat(group: Group, z: float = Z95) -> pd.DataFrame:
    return _rates(_sums(group, "seat"), "seat", z=z)


@covering_members("share", by=["condition"])
def by_condition(group: Group, z: float = Z95) -> pd.DataFrame:
    wins = group.seats[list(ROUTE_NAMES)].sum().to_numpy()
    frame = pd.DataFrame({"condition": ROUTE_NAMES, "games": group.games, "wins": wins})
    return with_interval(frame.assign(share=wins / max(group.games, 1)), "share", z=z)


def _split_by_condition(sums: pd.DataFrame) -> pd.DataFrame:
    split = sums.loc[sums.index.repeat(len(ROUTE_NAMES))].reset_index(drop=True)
    wins = sums[list(ROUTE_NAMES)].to_numpy().ravel()
    return split.assign(condition=ROUTE_NAMES * len(sums), all_wins=split["wins"], wins=wins)


@covering_members("win_rate", by=["strategy", "condition"])
def strategy_by_condition(group: Group) -> pd.DataFrame:
    split = _split_by_condition(_strategy_sums(group))
    frame = split[["strategy", "condition", "games", "seats", "wins"]]
    frame = frame.assign(win_rate=split["wins"] / split["seats"].clip(lower=1))
    return with_interval(frame, "win_rate", split["effective"], split["fewest"])


@covering_members("share", by=["strategy", "condition"])
def wins_by_condition(group: Group, z: float = Z95) -> pd.DataFrame:
    """How each strategy's wins divide among the conditions."""
    split = _split_by_condition(_strategy_sums(group)).query("all_wins > 0")
    frame = split[["strategy", "condition", "all_wins", "wins"]].assign(share=split["wins"] / split["all_wins"])
    return with_interval(frame, "share", frame["all_wins"], z=z)


@covering_members("win_rate", by=["strategy", "seat"])
def strategy_by_seat(group: Group) -> pd.DataFrame:
    return _rates(_sums(group, "strategy", "seat"), "strategy", "seat")


@covering_members("win_rate", by=["seat", "condition"])
def seat_by_condition(group: Group) -> pd.DataFrame:
    return _rates(_split_by_condition(_sums(group, "seat")), "seat", "condition")
