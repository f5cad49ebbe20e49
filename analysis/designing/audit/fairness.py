"""An audit's questions about who wins: the seats, the routes, and skill."""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from statistics import NormalDist
from typing import Any

import pandas as pd

from lfsim.analysis.designing.audit.checks import FINE, PROBLEM, Answer, Check, worst_of_each
from lfsim.analysis.designing.audit.games import AuditGames
from lfsim.analysis.reports import palette
from lfsim.analysis.reports.chart_kinds import Bars
from lfsim.analysis.reports.charts import Chart
from lfsim.analysis.reports.contents import Exhibit
from lfsim.analysis.reports.phrases import in_points, percentage, percents, share_told
from lfsim.analysis.stats import wins
from lfsim.analysis.stats.estimate import Estimate
from lfsim.analysis.stats.intervals import Z95
from lfsim.analysis.stats.samples import Group
from lfsim.simcore.messages import listed

SEAT_LEEWAY, ROUTE_RANGE, LEVELS_APART, SKILL_EDGE = 0.04, (0.20, 0.47), 0.15, 0.05
_POWER = NormalDist().inv_cdf(0.8)


def games_to_show(share: float, fair: float) -> int:
    """How many it takes to tell a share from the fair one, at the 95% level, four times in five. To two digits."""
    spread = Z95 * math.sqrt(fair * (1 - fair)) + _POWER * math.sqrt(share * (1 - share))
    return int(float(f"{math.ceil((spread / max(abs(share - fair), 0.001)) ** 2):.2g}"))


def among(size: int, level: str) -> str:
    return f"Among {size} {level} bots"


def _table(games: AuditGames, make_table: Any) -> pd.DataFrame:
    frames = (
        make_table(group.finished).assign(players=size, group=f"{size} players", level=group.label)
        for size in games.sizes
        for group in games.groups(size)
    )
    table = pd.concat(frames, ignore_index=True).drop(columns="wins")
    return table[list(dict.fromkeys(["group", "players", "level", *table.columns]))]


def _charts(name: str, bars: Bars, title: str, table: pd.DataFrame) -> Iterator[Chart]:
    for size, rows in table.groupby("players"):
        yield bars.chart(f"{name}_{size}p", f"{title}, with {size} players", rows)


def _elsewhere(checks: Sequence[Check], worst: Check, table: pd.DataFrame) -> str:
    """The sizes of table at which any level has a problem, and those at which none has."""
    verdicts = table.assign(verdict=[check.verdict for check in checks[: len(table)]]).groupby("players")["verdict"]
    bad, good = ([size for size, own in verdicts if test(own)] for test in (_has_problem, _is_fine))
    told = f" There is a problem with {listed(bad)} players." if len(bad) > 1 else ""
    return told + (f" With {listed(good)} players, all is within the limit." if good and worst.verdict != FINE else "")


def _has_problem(verdicts: pd.Series) -> bool:
    return bool((verdicts == PROBLEM).any())


def _is_fine(verdicts: pd.Series) -> bool:
    return bool((verdicts == FINE).all())


def seats(games: AuditGames) -> Answer:
    table = _table(games, wins.by_seat)
    checks = []
    for row in table.to_dict("records"):
        fair, where = 1 / row["players"], among(row["players"], row["level"])
        share, due = percents(row["win_rate"], fair)
        text = f"{where}, {share_told('seats', row['seat'], share, 'games')}. A fair share is {due}."
        limits = fair - SEAT_LEEWAY, fair + SEAT_LEEWAY, SEAT_LEEWAY
        subject = f"seat {row['seat']}"
        checks.append(
            Check("seats", subject, f"{where}: {subject}'s wins", Estimate.of(row, "win_rate"), *limits, text, 2)
        )
    worst = worst_of_each(checks)[0]
    text = (
        "The seats are fair at every level. The furthest off is this. " if worst.verdict == FINE else ""
    ) + worst.text
    size, seat, level = table.iloc[checks.index(worst)][["players", "seat", "level"]]
    if level != games.judge:
        judged = table[(table["players"] == size) & (table["seat"] == seat)].iloc[-1]
        text += f" {among(size, games.judge)}, it wins {percentage(judged['win_rate'])}."
    bars = Bars("win_rate", "seat", "Share of the wins", "level", palette.of_strategies(games.levels), fair_share=True)
    exhibit = Exhibit("seats", "", "Wins by seat", table.copy, partial(_charts, "seats", bars, "Wins by seat"))
    limit = f"No seat may be more than {in_points(SEAT_LEEWAY)} from its fair share, at any level of skill."
    return Answer(
        "Are the seats fair, for beginners too?", checks, text + _elsewhere(checks, worst, table), limit, [exhibit]
    )


def _beginners_game(table: pd.DataFrame, levels: Sequence[str]) -> Iterator[Check]:
    for (size, route), rows in table.groupby(["players", "condition"], sort=False):
        weak, strong = (Estimate.of(rows.iloc[at], "share") for at in (0, -1))
        theirs, judges = percents(weak.value, strong.value)
        text = f"{among(size, levels[0])}, {share_told('conditions', route, theirs, 'games')}. "
        text += f"{among(size, levels[-1])}, it decides {judges}."
        figure = f"With {size} players: wins by {route} for {levels[0]}, less those for {levels[-1]}"
        yield Check(
            "routes", route, figure, weak - strong, -LEVELS_APART, LEVELS_APART, LEVELS_APART, text, 1, "points"
        )


def routes(games: AuditGames) -> Answer:
    table = _table(games, wins.by_condition)
    checks = []
    for row in table.to_dict("records"):
        where, route = among(row["players"], row["level"]), row["condition"]
        text = f"{where}, {share_told('conditions', route, percentage(row['share']), 'games')}."
        checks.append(
            Check("routes", route, f"{where}: wins by {route}", Estimate.of(row, "share"), *ROUTE_RANGE, 0.1, text, 1.5)
        )
    worst = worst_of_each(checks)[0]
    text = (
        "Every route is in play at every level. The furthest off is this. " if worst.verdict == FINE else ""
    ) + worst.text
    gaps = list(_beginners_game(table, games.levels))
    if (widest := worst_of_each(gaps)[0]).verdict == PROBLEM:
        text = f"{'' if widest.text.startswith(text) else text} Beginners play another game. {widest.text}".strip()
    text += _elsewhere(checks, worst, table)
    bars = Bars("share", "level", "Share of the wins", "condition", palette.CONDITIONS)
    exhibit = Exhibit("routes", "", "Wins by route", table.copy, partial(_charts, "routes", bars, "Wins by route"))
    limit = f"Each goal must decide {ROUTE_RANGE[0]:.0%} to {ROUTE_RANGE[1]:.0%} of games, at any "
    limit += f"level of skill. The weakest and the strongest level may be {in_points(LEVELS_APART)} apart."
    return Answer("Are the routes fair, for beginners too?", checks + gaps, text, limit, [exhibit])


def skill(games: AuditGames) -> Answer:
    rows, checks = [], []
    for sample in games.matches:
        (higher, lower, *_), size = sample.setup.labels, sample.setup.players
        rate = Estimate.of(wins.by_strategy(Group("", [sample]).finished).iloc[0], "win_rate")
        needed = games_to_show(rate.value, 1 / size) if rate.low > 1 / size else None
        rows.append(
            {
                "group": "",
                "players": size,
                "match": sample.setup.label,
                **rate.columns("win_rate"),
                "games_to_show": needed,
            }
        )
        text = f"With {size} players, {higher} wins {percentage(rate.value)} of its games against {lower}."
        checks.append(
            Check("skill", higher, f"{sample.setup.label}: wins", rate, 1 / size + SKILL_EDGE, 1, SKILL_EDGE, text, 2)
        )
    table = pd.DataFrame(rows).astype({"games_to_show": "Int64"})
    text = worst_of_each(checks)[0].text
    if all(check.verdict == FINE for check in checks):
        least, most = (percentage(rate) for rate in table["win_rate"].agg(["min", "max"]))
        text = f"With {size} players, each level wins {least if least == most else f'{least} to {most}'} of its games "
        text += f"against the one below. It takes about {table['games_to_show'].max():,} games to show one such step."
    bars = Bars("win_rate", "match", "The better player's share of the wins", fair_share=True)
    title = f"Each level against the one below, with {size} players"
    exhibit = Exhibit("skill", "", "Skill", table.copy, lambda shown: [bars.chart("skill", title, shown)])
    limit = f"Each level must win {in_points(SKILL_EDGE)} more than its fair share against the one below. "
    limit += f"From the weakest to the strongest, the bots are {listed(games.levels)}. "
    limit += "The levels were spaced on the printed game, at 70% heads-up, so this shows what a change does to skill."
    return Answer("Does skill matter?", checks, text, limit, [exhibit])
