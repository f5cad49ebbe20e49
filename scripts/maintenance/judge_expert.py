"""Measure the shipped networks on seeds that training never used, and note how far they differ.

Run it in a clone as `python -m lfsim.scripts.maintenance.judge_expert`. It rewrites the note beside `expert`'s weights.
"""

import json
import tempfile
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import Any

import click

from lfsim import run
from lfsim.analysis.reports.phrases import give_or_take, percent
from lfsim.analysis.results import Results
from lfsim.analysis.stats.estimate import Estimate
from lfsim.scripts.maintenance.relearn import SIZES, WEIGHTS
from lfsim.scripts.printing import say_table
from lfsim.simcore.files import write_atomically
from lfsim.simcore.terms import ROUTE_NAMES
from lfsim.strategies.learned import shipped
from lfsim.strategies.registry import NAMED

# So many times fewer games are played where a search is seated, and against a heuristic.
_SLOW, _LOPSIDED = 6, 4
_STRENGTH = ["player", "against", "games", "wins", "by its route"]


def _matches() -> list[list[str]]:
    members = [str(shipped.member_file(number)) for number in range(1, shipped.PANEL_MEMBERS + 1)]
    players = ["expert", "expert:breadth=0", *members]
    lineups = [[player, *["expert-1"] * (size - 1)] for player in players for size in SIZES]
    lineups += [["master", "expert-1"], ["master", "expert"]]
    lineups += [["expert", rival] for rival in ("adaptive", *NAMED, "search")]
    return lineups + [[f"expert:route={route}", rival] for route, rival in zip(ROUTE_NAMES, NAMED, strict=True)]


class _Judge:
    def __init__(self, folder: Path, seed: int, games: int) -> None:
        self.folder = folder
        self.seeds = count(seed)
        self.games = games

    def play(self, lineup: Sequence[Any]) -> Results:
        seed = next(self.seeds)
        fewer = _SLOW if {"search", "master"} & set(lineup) else _LOPSIDED if lineup[-1] in ("adaptive", *NAMED) else 1
        return run(lineup, games=self.games // fewer, seed=seed, summary_only=True, out=self.folder / str(seed))

    def strength(self, lineups: Sequence[Sequence[str]]) -> Iterator[list[str]]:
        for first, *rivals in lineups:
            results = self.play([first, *rivals])
            route = first.partition("route=")[2]
            rate = Estimate.of(own := results.summary["by_strategy"][0], "win_rate")
            shares = results.table("wins_by_condition").query("strategy == @first and condition == @route")
            by_route = percent(Estimate.of(shares.iloc[0], "share")) if route else ""
            yield [own["strategy"], ", ".join(rivals), f"{rate.games:,}", percent(rate), by_route]


def _shares(name: str, players: int, summary: dict[str, Any]) -> list[str]:
    routes = [give_or_take(Estimate.of(row, "share"), "%") for row in summary["by_condition"]]
    seats = [give_or_take(Estimate.of(row, "win_rate"), "%") for row in summary["by_seat"]]
    return [str(players), name, *routes, ", ".join(seats)]


def _gaps(players: int, expert: dict[str, Any], panel: dict[str, Any]) -> Iterator[dict[str, Any]]:
    for member in panel["members"]:
        for own, theirs in zip(expert["by_condition"], member["by_condition"], strict=True):
            gap = Estimate.of(theirs, "share") - Estimate.of(own, "share")
            yield {
                "players": players,
                "member": member["member"],
                "condition": own["condition"],
                **gap.columns("change"),
            }


@click.command(help=__doc__)
@click.option("--seed", default=9000, show_default=True, help="Each match has the next.")
@click.option("--games", default=12_000, show_default=True, type=click.IntRange(48))
def main(seed: int, games: int) -> None:
    if not WEIGHTS.exists():
        raise click.ClickException(f"There is no {WEIGHTS} here. Run this from the top folder of a clone.")
    rows: list[list[str]] = []
    gaps: list[dict[str, Any]] = []
    with tempfile.TemporaryDirectory() as folder:
        judge = _Judge(Path(folder), seed, games)
        for players in SIZES:
            expert, panel = (judge.play([name] * players).summary for name in ("expert", "panel"))
            rows += [_shares("expert", players, expert), _shares("panel", players, panel)]
            rows += [_shares(f"member {member['member']}", players, member) for member in panel["members"]]
            gaps += _gaps(players, expert, panel)
        say_table("Each in every seat", ["players", "who", *ROUTE_NAMES, "seats"], rows)
        say_table("Strength", _STRENGTH, list(judge.strength(_matches())))
    note = {"format": 1, "sha256": shipped.current().digest, "seed": seed, "members": gaps}
    write_atomically((shipped.FOLDER / shipped.CURRENT).with_suffix(".json"), json.dumps(note, indent=1) + "\n")


if __name__ == "__main__":
    main()
