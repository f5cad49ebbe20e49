"""Tune every built-in heuristic, with equal effort, for each number of players.

Run it as `python -m lfsim.scripts.maintenance.retune`. It rewrites strategies/data/tuned.json.
"""

import json
import tempfile
from itertools import combinations, cycle, islice
from pathlib import Path

import click

from lfsim.analysis.runs.manifest import Manifest
from lfsim.analysis.runs.session import Execution, Session
from lfsim.analysis.runs.setups import Setup
from lfsim.analysis.stats.samples import Sample
from lfsim.analysis.training.tune.tuning import Tuning, fields_of
from lfsim.simcore.files import write_atomically
from lfsim.simcore.rulebook.rules import standard_rules
from lfsim.strategies.base import parameters_of
from lfsim.strategies.heuristic.builtins import TUNED_FILE
from lfsim.strategies.loading.player_spec import Player, parse_player
from lfsim.strategies.registry import NAMED

HEURISTICS = (*NAMED, "adaptive")
# Heads-up, a further pass half as long then mends the weakest matchup.
_MIXED_PASSES = 2
_GAMES_TO_FIND_THE_HARDEST = 6000
Field = dict[str, Player]
Rivals = list[tuple[Player, ...]]


def _untuned(name: str) -> Player:
    player = parse_player(name)
    return player.with_values({key: declared.default for key, declared in parameters_of(player.strategy()).items()})


def _others(name: str, current: Field, players: int) -> Rivals:
    return list(combinations([player for other, player in current.items() if other != name], players - 1))


def _mixed_field(name: str, current: Field, players: int) -> Rivals:
    """Half the fields seat other heuristics, all different. The rest seat any of them, itself included."""
    # A field of random players keeps a strategy able to win when nobody feeds or blocks it.
    any_of_them = [*fields_of(list(current.values()), players), (parse_player("random"),) * (players - 1)]
    return [*islice(cycle(_others(name, current, players)), len(any_of_them)), *any_of_them]


def _hard_field(session: Session, name: str, current: Field) -> Rivals:
    """Heads-up: half the fields seat the other heuristic that it does worst against. The rest seat each in turn."""
    others = _others(name, current, 2)
    setups = [Setup("", standard_rules(), (current[name], *rivals), f"hardest/2/{name}") for rivals in others]
    tallies = session.trial(f"hardest-{name}", setups, _GAMES_TO_FIND_THE_HARDEST)
    wins = [sample.wins_of(name) for sample in map(Sample, setups, tallies)]
    return [others[wins.index(min(wins))]] * len(others) + others


def _tune_each(session: Session, current: Field, players: int, turn: int, games: int, batch: int) -> None:
    """One pass. Each meets the others as they stand, so the last of HEURISTICS has the last word."""
    for name in HEURISTICS:
        is_mending = turn == _MIXED_PASSES
        fields = _hard_field(session, name, current) if is_mending else _mixed_field(name, current, players)
        tuning = Tuning(current[name], fields, standard_rules(), batch, series=f"{players}-{turn}-{name}")
        current[name] = tuning.search(session, games // 2 if is_mending else games)
    click.echo(f"{players} players: pass {turn + 1} done.", err=True)


@click.command(help=__doc__)
@click.option("--seed", default=2021, show_default=True)
@click.option("--games", default=2_000_000, show_default=True, help="For each strategy, table size and pass.")
@click.option("--batch", default=600, show_default=True, help="Games for each candidate.")
@click.option("--players", multiple=True, default=[2, 3, 4], type=click.IntRange(2, 4))
@click.option("--workers", type=click.IntRange(1), help="By default, one for each core.")
@click.option("--out", default=TUNED_FILE, type=Path, help="The file to write.")
def main(seed: int, games: int, batch: int, players: list[int], workers: int | None, out: Path) -> None:
    tuned = json.loads(TUNED_FILE.read_text(encoding="utf-8"))["parameters"]
    manifest = Manifest("tune", seed, games, standard_rules(), [])
    for size in players:
        with tempfile.TemporaryDirectory() as folder, Session(manifest, Execution(Path(folder), workers)) as session:
            current = {name: _untuned(name) for name in HEURISTICS}
            for turn in range(_MIXED_PASSES + 1 if size == 2 else _MIXED_PASSES):
                _tune_each(session, current, size, turn, games, batch)
        for name, player in current.items():
            tuned.setdefault(name, {})[str(size)] = dict(player.values)
    made_by = {"seed": seed, "games": games, "batch": batch}
    write_atomically(out, json.dumps({"format": 1, "made_by": made_by, "parameters": tuned}, indent=1) + "\n")


if __name__ == "__main__":
    main()
