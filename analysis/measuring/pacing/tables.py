"""How games run: their length, their scores round by round, and how they end."""

import pandas as pd

from lfsim.analysis.runs.tally import RISK_BANDS, WIN_PARTS
from lfsim.analysis.stats.intervals import Z95, mean_and_error, ratio_interval, with_interval
from lfsim.analysis.stats.members import ANY_NUMBER, covering_members
from lfsim.analysis.stats.samples import Group
from lfsim.simcore.terms import ROUTE_NAMES, STOCK_NAMES


@covering_members("mean", bounds=ANY_NUMBER)
def mean_rounds(group: Group, z: float = Z95) -> pd.DataFrame:
    rows = [(rounds, games) for sample in group.samples for rounds, _, games in sample.tally.rows("rounds")]
    mean, error = mean_and_error(*(sum(rounds**power * games for rounds, games in rows) for power in (1, 2, 0)))
    return pd.DataFrame([{"games": group.games, "mean": mean, "low": mean - z * error, "high": mean + z * error}])


def _distribution(counts: pd.DataFrame, key: str) -> pd.DataFrame:
    frame = counts.groupby(key, as_index=False)["games"].sum()
    total = frame["games"].sum()
    return with_interval(frame.assign(of=total, share=frame["games"] / max(total, 1)), "share", total)


@covering_members("share", by=["rounds"])
def game_length(group: Group) -> pd.DataFrame:
    return _distribution(group.section("rounds", "rounds", "winners"), "rounds")


@covering_members("share", by=["points_short"])
def margins(group: Group) -> pd.DataFrame:
    """The points that the winner's nearest rival lacked on its best route. 0 went to the tie-break."""
    return _distribution(group.section("margin", "points_short"), "points_short")


@covering_members("mean", by=["strategy", "score", "round"], bounds=ANY_NUMBER)
def scores_by_round(group: Group) -> pd.DataFrame:
    """Each strategy's mean scores at each victory check, over the games that got that far."""
    rows = []
    for sample in group.samples:
        lengths = [(rounds, games) for rounds, _, games in sample.tally.rows("rounds")]
        sums = {row[:4]: row[4] for row in sample.tally.rows("scores")}
        first = sample.setup.start and sample.setup.start.round
        for played in range((first or 1) - 1, max((rounds for rounds, _ in lengths), default=0)):
            games = sum(games for rounds, games in lengths if rounds > played)
            for place, label in enumerate(labels := sample.setup.labels):
                for route, name in enumerate(ROUTE_NAMES):
                    total, squares = (float(sums.get((played, place, route, power), 0)) for power in (0, 1))
                    rows.append((label, name, played + 1, games / labels.count(label), games, total, squares))
    frame = pd.DataFrame(rows, columns=["strategy", "score", "round", "games", "seats", "total", "squares"])
    frame = frame.groupby(["strategy", "score", "round"], as_index=False, sort=False).sum()
    # Seats of one game are not independent, so the error is that of one seat a game.
    per_game = frame["games"] / frame["seats"]
    mean, error = mean_and_error(frame["total"] * per_game, frame["squares"] * per_game, frame["games"])
    frame = frame[["strategy", "score", "round"]].assign(games=frame["games"].round().astype("int64"))
    return frame.assign(mean=mean, low=mean - Z95 * error, high=mean + Z95 * error)


@covering_members("share", by=["event"])
def endings(group: Group) -> pd.DataFrame:
    ran_out = group.section("ran_out", "stocks")
    led = group.section("midgame", "led", "won", "finished").query("led == 1 and finished == 1")
    rows = [
        ("mid-game leader lost", led.query("won == 0")["games"].sum(), led["games"].sum()),
        ("shared win", group.section("rounds", "rounds", "winners").query("winners > 1")["games"].sum(), group.games),
        ("unfinished", group.unfinished, group.games),
    ]
    for stock, name in enumerate(STOCK_NAMES):
        rows.append((f"ran out of {name}", ran_out["games"][ran_out["stocks"] & (1 << stock) > 0].sum(), group.games))
    frame = pd.DataFrame(rows, columns=["event", "games", "of"]).query("of > 0")
    return with_interval(frame.assign(share=frame["games"] / frame["of"]), "share", frame["of"])


@covering_members("win_rate", by=["measure", "count"])
def risk(group: Group) -> pd.DataFrame:
    """The win rate of seats by how often they busted, spent fragments and took varans."""
    rows = []
    counts = group.section("risk", "measure", "band", "parts", "seats").query("seats > 0")
    for (measure, band), cell in counts.groupby(["measure", "band"]):
        name, bands = list(RISK_BANDS.items())[measure]
        low, high = bands[band], bands[band + 1] - 1 if band + 1 < len(bands) else None
        label = f"{low} or more" if high is None else f"{low}" if high == low else f"{low} to {high}"
        wins, seats = cell["parts"] / WIN_PARTS, cell["seats"]
        won, seated, *squares = (cell["games"] @ term for term in (wins, seats, wins**2, wins * seats, seats**2))
        ends = ratio_interval(won, float(seated), *squares)
        rows.append((name.replace("_", " "), label, cell["games"].sum(), seated, won / seated, *map(float, ends)))
    return pd.DataFrame(rows, columns=["measure", "count", "games", "seats", "win_rate", "low", "high"])
