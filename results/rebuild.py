"""Rebuild the balance study from fixed seeds: python results/rebuild.py"""

import tempfile
from pathlib import Path

import click
import pandas as pd
from study import claims, figures, goals, headlines
from study.lab import NAMED, SEED, SIZES, Lab
from study.writing import write_page

import lfsim

_QUICK_SCALE = 0.002


def _ladder(lab: Lab, charts: Path) -> dict[str, pd.DataFrame]:
    tournament = lab.experiment(lfsim.tournament, 12_000, *NAMED, "adaptive")
    figures.lfsims_own(tournament, "by_strategy", charts / "strategies.png", 4.6)
    return {
        name: tournament.table(name).drop(columns="group")
        for name in ("by_strategy", "matchups", "ratings", "equilibrium")
    }


def _cards(lab: Lab, charts: Path) -> dict[str, pd.DataFrame]:
    played = {players: lab.experiment(lfsim.cards, 9600, "adaptive", players=players) for players in SIZES}
    figures.lfsims_own(played[3], "animals_as_gifts", charts / "animals.png", 5.2)
    return {
        kind: pd.concat(
            [results.table(f"{kind}_as_gifts").assign(players=players) for players, results in played.items()],
            ignore_index=True,
        )
        for kind in ("animals", "trees")
    }


def _retuned(lab: Lab, best: pd.DataFrame) -> pd.DataFrame:
    """The best change at three players, once the players have adapted to it."""
    change = best.query("who == 'named' and players == 3")["change"].iloc[-1]
    tuning = {"retune": True, "tune_games": max(lab.games(300_000), 8000)}
    key, _, value = change.partition("=")
    sweep = lab.experiment(lfsim.sweep, 24_000, vary=f"{key}=12,{value}", **tuning).table("sweep_evenness")
    return sweep.assign(change=["none", change]).drop(columns=key)


@click.command(help=__doc__)
@click.option("--quick", is_flag=True, help="Play a few games of everything, only to see that it runs. Needs --out.")
@click.option("--out", type=Path, help="The folder to write to. By default, results/ itself.")
def main(quick: bool, out: Path | None) -> None:
    if quick and not out:
        raise click.UsageError("--quick would overwrite the study with noise. Add --out DIR.")
    out = out or Path(__file__).parent
    charts = out / "charts"
    for folder in (charts, out / "tables"):
        folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as runs:
        lab = Lab(Path(runs), _QUICK_SCALE if quick else 1)
        click.echo("Headlines, tournament and cards", err=True)
        tables = {"headlines": headlines.headlines(lab), **_ladder(lab, charts), **_cards(lab, charts)}
        click.echo("Claims", err=True)
        tables |= {"claims": claims.claims(lab), "gambles": claims.gambles(lab), "seats": claims.seats_apart(lab)}
        click.echo("Goals", err=True)
        tables["goals"] = goals.goal_changes(lab)
        tables["best_goals"] = goals.best_changes(lab, tables["goals"])
        tables["retuned"] = _retuned(lab, tables["best_goals"])
    tables["survival"] = headlines.survival(tables["headlines"])
    for name, table in tables.items():
        table.to_csv(out / "tables" / f"{name}.csv", index=False, float_format="%.5f", lineterminator="\n")
    figures.conditions(tables["headlines"], charts / "conditions.png")
    figures.gambles(tables["gambles"], charts / "gambles.png")
    figures.goals(tables["goals"], charts / "goals.png")
    write_page(tables, out / "README.md", seed=SEED, games=lab.games_played)
    click.echo(f"Study: {out / 'README.md'}")


if __name__ == "__main__":
    main()
