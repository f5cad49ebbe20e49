"""Measure the shipped weights on seeds that training never used, and note how far they had settled.

Run it in a clone as `python -m lfsim.scripts.maintenance.judge_expert`. It rewrites the note beside the weights.
"""

import json
import tempfile
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import Any

import click

from lfsim import run
from lfsim.analysis.reports.phrases import percent, points
from lfsim.analysis.results import Results
from lfsim.analysis.stats.estimate import Estimate
from lfsim.scripts.maintenance.relearn import SIZES, TRAININGS, WEIGHTS, stage_file
from lfsim.scripts.printing import say_table
from lfsim.simcore.files import write_atomically
from lfsim.simcore.terms import ROUTE_NAMES
from lfsim.strategies.learned import shipped
from lfsim.strategies.registry import NAMED

# So many times fewer games are played where a search is seated.
_SLOW = 24
# The training that gave the shipped weights, and the same from another seed.
_SHIPPED, _OTHER = "seed-1", "seed-2"
_HALFWAY = stage_file(WEIGHTS, _SHIPPED, TRAININGS[_SHIPPED].stages[-2])
_BEST_REPLY = WEIGHTS / "best-reply.npz"
# `expert` after more training at one size of table.
_FURTHER = {players: WEIGHTS / f"further-{players}p.npz" for players in SIZES}
_STRENGTH = ["player", "against", "games", "wins", "by its route"]


def _matches() -> list[list[str]]:
    lineups = [["expert", rival] for rival in ("adaptive", *NAMED, "search")]
    lineups += [["expert", *["adaptive"] * rivals] for rivals in (2, 3)] + [["master", "expert"]]
    lineups += [[f"expert:route={route}", rival] for route, rival in zip(ROUTE_NAMES, NAMED, strict=True)]
    if _BEST_REPLY.exists():
        lineups.append([str(_BEST_REPLY), "expert"])
    return lineups


class _Judge:
    def __init__(self, folder: Path, seed: int, games: int) -> None:
        self.folder = folder
        self.seeds = count(seed)
        self.games = games

    def play(self, lineup: Sequence[Any]) -> Results:
        seed = next(self.seeds)
        games = self.games // (_SLOW if {"search", "master"} & set(lineup) else 1)
        return run(lineup, games=games, seed=seed, summary_only=True, out=self.folder / str(seed))

    def strength(self, lineups: Sequence[Sequence[str]]) -> Iterator[list[str]]:
        for first, *rivals in lineups:
            results = self.play([first, *rivals])
            route = first.partition("route=")[2]
            rate = Estimate.of(results.summary["by_strategy"][0], "win_rate")
            own = results.table("wins_by_condition").query("strategy == @first and condition == @route")
            by_route = percent(Estimate.of(own.iloc[0], "share")) if route else ""
            yield [first, ", ".join(rivals), f"{rate.games:,}", percent(rate), by_route]

    def moves(self, before: Any, after: Any, sizes: Sequence[int] = SIZES) -> Iterator[dict[str, Any]]:
        for players in sizes:
            shares = (self.play([player] * players).summary["by_condition"] for player in (before, after))
            for was, now in zip(*shares, strict=True):
                change = Estimate.of(now, "share") - Estimate.of(was, "share")
                move = {"players": players, "condition": now["condition"], "share": now["share"]}
                yield move | change.columns("change")


def _say_moves(title: str, moves: Sequence[dict[str, Any]]) -> None:
    rows = [
        [str(move["players"]), move["condition"], f"{move['share']:.1%}", points(Estimate.of(move, "change"))]
        for move in moves
    ]
    say_table(title, ["players", "route", "share", "change"], rows)


@click.command(help=__doc__)
@click.option("--seed", default=9000, show_default=True, help="Each match has the next.")
@click.option("--games", default=24_000, show_default=True)
def main(seed: int, games: int) -> None:
    if not _HALFWAY.exists():
        raise click.ClickException(f"There is no {_HALFWAY} here. Run this from the top folder of a clone.")
    with tempfile.TemporaryDirectory() as folder:
        judge = _Judge(Path(folder), seed, games)
        say_table("Strength", _STRENGTH, list(judge.strength(_matches())))
        moves = list(judge.moves(_HALFWAY, "expert"))
        _say_moves("Over the last doubling of training", moves)
        note = {"format": 1, "sha256": shipped.current().digest, "seed": seed, "last_doubling": moves}
        trained = [known for known in TRAININGS[_OTHER].stages if stage_file(WEIGHTS, _OTHER, known).exists()]
        if trained:
            first, second = (stage_file(WEIGHTS, name, trained[-1]) for name in (_SHIPPED, _OTHER))
            gaps = list(judge.moves(first, second))
            _say_moves(f"Seed 2 against seed 1, after {trained[-1]:,} games", gaps)
            note |= {"other_seed_games": trained[-1], "other_seed": gaps}
        if further := {size: file for size, file in _FURTHER.items() if file.exists()}:
            moves = [move for size, file in further.items() for move in judge.moves("expert", file, [size])]
            _say_moves("With more training at one size of table", moves)
            note["further"] = moves
            lineups = [[str(file), *["expert"] * (size - 1)] for size, file in further.items()]
            say_table("Their strength", _STRENGTH, list(judge.strength(lineups)))
    write_atomically((shipped.FOLDER / shipped.CURRENT).with_suffix(".json"), json.dumps(note, indent=1) + "\n")


if __name__ == "__main__":
    main()
