"""Tune every built-in heuristic, with equal effort, for each number of players.

Run it as `python -m lfsim.scripts.retune`. It rewrites strategies/data/tuned.json.
"""

import json
import tempfile
from itertools import combinations, cycle, islice
from pathlib import Path

import click

from lfsim.analysis.experiments.tuning import Tuning, fields_of
from lfsim.analysis.runs.manifest import Manifest
from lfsim.analysis.runs.session import Means, Session
from lfsim.simcore.files import write_atomically
from lfsim.simcore.rulebook.rules import standard_rules
from lfsim.strategies.base import parameters_of
from lfsim.strategies.heuristic.players import TUNED_FILE
from lfsim.strategies.players import Player, parse_player
from lfsim.strategies.registry import NAMED

HEURISTICS = (*NAMED, "adaptive")


def _untuned(name: str) -> Player:
    player = parse_player(name)
    return player.with_values({key: one.default for key, one in parameters_of(player.strategy()).items()})


def _mixed_field(name: str, current: dict[str, Player], players: int) -> list[tuple[Player, ...]]:
    """Half the tables seat other heuristics, all different. The rest seat any of them, itself included."""
    # A table of random players keeps a strategy able to win when nobody feeds or blocks it.
    any_of_them = [*fields_of(list(current.values()), players), (parse_player("random"),) * (players - 1)]
    others = combinations([player for other, player in current.items() if other != name], players - 1)
    return [*islice(cycle(others), len(any_of_them)), *any_of_them]


def _tune_in_turn(session: Session, players: int, passes: int, games: int, batch: int) -> dict[str, Player]:
    """Each meets the others as they stand, so the last of HEURISTICS has the last word."""
    current = {name: _untuned(name) for name in HEURISTICS}
    for turn in range(passes):
        for name in HEURISTICS:
            fields, series = _mixed_field(name, current, players), f"{players}-{turn}-{name}"
            current[name] = Tuning(current[name], fields, standard_rules(), batch, series=series).search(session, games)
        click.echo(f"{players} players: pass {turn + 1} of {passes} done.", err=True)
    return current


@click.command(help=__doc__)
@click.option("--seed", default=2021, show_default=True)
@click.option("--passes", default=2, show_default=True, help="Times that each strategy is tuned.")
@click.option("--games", default=2_000_000, show_default=True, help="For each strategy, table size and pass.")
@click.option("--batch", default=600, show_default=True, help="Games for each candidate.")
@click.option("--players", multiple=True, default=[2, 3, 4], type=click.IntRange(2, 4))
@click.option("--workers", type=click.IntRange(1), help="By default, one for each core.")
@click.option("--out", default=TUNED_FILE, type=Path, help="The file to write.")
def main(seed: int, passes: int, games: int, batch: int, players: list[int], workers: int | None, out: Path) -> None:
    tuned = json.loads(TUNED_FILE.read_text(encoding="utf-8"))["parameters"]
    manifest = Manifest("tune", seed, games, standard_rules(), [])
    for size in players:
        with tempfile.TemporaryDirectory() as folder, Session(manifest, Means(Path(folder), workers)) as session:
            for name, player in _tune_in_turn(session, size, passes, games, batch).items():
                tuned.setdefault(name, {})[str(size)] = dict(player.values)
    made_by = {"seed": seed, "passes": passes, "games": games, "batch": batch}
    write_atomically(out, json.dumps({"format": 1, "made_by": made_by, "parameters": tuned}, indent=1) + "\n")


if __name__ == "__main__":
    main()
