"""The report of `train`: how strong the player became, and its learning curve."""

from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd

from lfsim.analysis.measuring.compare.findings import among_finished, games_in
from lfsim.analysis.reports import palette
from lfsim.analysis.reports.chart_kinds import Curves
from lfsim.analysis.reports.charts import Chart
from lfsim.analysis.reports.contents import FEWEST_GAMES_FOR_FINDINGS, Contents, Exhibit
from lfsim.analysis.reports.phrases import change_told, percents
from lfsim.analysis.runs.stored_run import Run
from lfsim.analysis.stats.estimate import Estimate
from lfsim.analysis.stats.finished import as_finished
from lfsim.analysis.stats.intervals import z_for
from lfsim.simcore.messages import listed
from lfsim.simcore.terms import ROUTE_NAMES

_AXIS = "Thousands of games learned from"


def _with_axis(table: pd.DataFrame) -> pd.DataFrame:
    return table.assign(thousands=table["trained_games"] / 1000, size=table["players"].map("{} players".format))


def _strength_charts(opponent: str, table: pd.DataFrame) -> list[Chart]:
    table = _with_axis(table)
    first, last = table[table["players"] == table["players"].min()].iloc[[0, -1]].to_dict("records")
    title = f"With {last['size']}, it goes from {first['win_rate']:.0%} to {last['win_rate']:.0%} against {opponent}"
    curves = Curves("win_rate", "thousands", "size", palette.greys(table["size"]), _AXIS, "Win rate")
    return [curves.chart("curve", title, table)]


def _routes(curve: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {"players": row["players"], "trained_games": row["trained_games"], "condition": route}
        | Estimate.of(row, route).columns("share")
        for row in curve.to_dict("records")
        for route in ROUTE_NAMES
    )


def _route_charts(table: pd.DataFrame) -> Iterator[Chart]:
    curves = Curves("share", "thousands", "condition", palette.CONDITIONS, _AXIS, "Share of its games")
    for players, rows in _with_axis(table).groupby("players"):
        top = rows[rows["trained_games"] == rows["trained_games"].max()].nlargest(1, "share").iloc[0]
        title = f"With {players} players, {top['condition']} ends up deciding {top['share']:.0%} of its own games"
        yield curves.chart(f"curve_conditions_{players}p", title, rows)


def _drift(curve: pd.DataFrame) -> list[str]:
    """The largest move of a route's share of finished games in the second half, if chance could not explain it."""
    moves = []
    for players, stages in curve.groupby("players"):
        ends = stages.iloc[[len(stages) // 2, -1]]
        wins = ends[list(ROUTE_NAMES)].mul(ends["games"], axis=0)
        for route in ROUTE_NAMES:
            was, now = map(Estimate.rate, wins[route], wins.sum(axis=1).round().astype(int))
            move = now - was
            moves.append((abs(move.value) - (move.high - move.low), players, route, was.value, now.value))
    beyond_chance, players, route, half, end = max(moves)
    if beyond_chance <= 0:
        return []
    change = change_told("conditions", route, half, end, "its own games")
    return [f"Its play has not settled, so train it for longer. With {players} players, {change} halfway through."]


def _strength(rows: Sequence[dict[str, Any]]) -> Iterator[str]:
    """The rows begin with those against the player that training started from."""
    by_opponent: dict[str, list[dict[str, Any]]] = {}
    for row in rows:
        by_opponent.setdefault(row["opponent"], []).append(row)
    start = by_opponent[rows[0]["opponent"]]
    sizes: dict[str, list[int]] = {"stronger": [], "weaker": []}
    for row in start:
        rate = Estimate.rate(row["among_finished"] * row["finished"], row["finished"], z_for(tests=len(start)))
        if rate.excludes(fair := 1 / row["players"]):
            sizes["stronger" if rate.value > fair else "weaker"].append(row["players"])
    told = [
        f"Training made the player {way}" + ("." if len(held) == len(start) else f" with {listed(held)} players.")
        for way, held in sizes.items()
        if held
    ]
    yield " ".join(told) or "Training did not clearly change the player's strength."
    for opponent, matches in by_opponent.items():
        rival = "its earlier self" if matches is start else opponent
        told = []
        for row in matches:
            rate_told, fair_told = percents(row["among_finished"], 1 / row["players"])
            against = "" if told else f" of {games_in(rows)} against {rival}"
            told.append(f"With {row['players']} players, it wins {rate_told}{against}; a fair share is {fair_told}.")
        yield " ".join(told)


def training_report(run: Run) -> Contents:
    if not (result := run.manifest.result):
        return Contents()
    curve = pd.DataFrame(result["curve"])
    rows = list(map(among_finished, result["judged"]))
    judged = pd.DataFrame(rows)
    opponent = result["curve_opponent"]
    findings = []
    if judged["finished"].min() >= FEWEST_GAMES_FOR_FINDINGS:
        findings = [*_strength(rows), *_drift(curve)]
    note = (
        "Entropy is how unsure its choices were while learning. "
        "Regret is the chance of winning that its favourite option lost, beside the best that it tried."
    )
    exhibits = [
        Exhibit(
            "judged",
            "Training",
            f"The result, on fresh {games_in(rows)}",
            judged.copy,
            is_printed=True,
            make_shown=as_finished,
            is_open=True,
        ),
        Exhibit(
            "curve",
            "Training",
            f"The learning curve, against {opponent}",
            curve[["players", "trained_games", "games", "win_rate", "low", "high", "entropy", "regret"]].copy,
            lambda table: _strength_charts(opponent, table),
            note,
            make_shown=lambda table: table.fillna({"entropy": 0, "regret": 0}).round({"entropy": 3, "regret": 4}),
        ),
        Exhibit("curve_conditions", "Training", "How its games against itself end", _routes(curve).copy, _route_charts),
    ]
    summary = {key: value for key, value in result.items() if key not in ("finished", "seconds")} | {"judged": rows}
    title = f"What did {result['games']:,} games of training achieve?"
    return Contents(findings, exhibits, summary, title=title)
