"""The report of `train`: how strong the player became, and its learning curve."""

from collections.abc import Iterator

import pandas as pd

from lfsim.analysis.reports import palette
from lfsim.analysis.reports.chart_kinds import Curves
from lfsim.analysis.reports.charts import Chart
from lfsim.analysis.reports.contents import Contents, Exhibit
from lfsim.analysis.reports.phrases import percent, points
from lfsim.analysis.runs.stored_run import Run
from lfsim.analysis.stats.estimate import Estimate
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


def _drift(routes: pd.DataFrame) -> list[str]:
    """The largest move of a route's share in the second half of training, if chance could not explain it."""
    moves = []
    for (players, route), rows in routes.groupby(["players", "condition"]):
        half, end = (Estimate.of(rows.iloc[at], "share") for at in (len(rows) // 2, -1))
        moves.append((end - half, players, route))
    move, players, route = max(moves, key=lambda found: abs(found[0].value) - (found[0].high - found[0].low))
    if abs(move.value) <= move.high - move.low:
        return []
    return [f"It has not settled: with {players} players, {route} moved {points(move)} in the second half. Train on."]


def training_report(run: Run) -> Contents:
    if not (result := run.manifest.result):
        return Contents()
    curve, judged = pd.DataFrame(result["curve"]), pd.DataFrame(result["judged"])
    opponent = result["curve_opponent"]
    findings = [
        f"After {result['games']:,} games, one seat of it against {name} wins "
        + "; ".join(
            f"{percent(Estimate.of(row, 'win_rate'))} with {row['players']} players" for row in rows.to_dict("records")
        )
        + f", of {rows['games'].iloc[0]:,} fresh games at each size."
        for name, rows in judged.iloc[::-1].sort_values("players", kind="stable").groupby("opponent", sort=False)
    ]
    note = (
        "Entropy is how unsure its choices were while learning. "
        "Regret is the chance of winning that its favourite option lost, beside the best that it tried."
    )
    exhibits = [
        Exhibit("judged", "Training", "The result, on fresh games", judged.copy, is_printed=True, is_open=True),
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
    summary = {key: value for key, value in result.items() if key not in ("finished", "seconds")}
    return Contents(findings + _drift(_routes(curve)), exhibits, summary, title="Living Forest training report")
