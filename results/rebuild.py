"""Rebuild the study from fixed seeds. Stopped, it goes on where it was."""

import logging
import shutil
from collections.abc import Callable
from pathlib import Path

import click
from study import advice, cards, claims, habits, routes, rules
from study.lab import Lab
from study.ladder import Ladder
from study.writing import Tables, write_study

import lfsim

_HERE = Path(__file__).resolve().parent
_FIX = Path("fix", "fix.toml")
_FIX_PAGE = Path("fix", "before-and-after.html")
_WEIGHTS = _HERE / "weights"
_QUICK_SCALE = 0.002


def _ladder(lab: Lab, rungs: Ladder) -> Tables:
    table = rungs.headlines(lab)
    return {"ladder": table, "spread": rungs.spread(table), "strengths": rungs.strengths(lab)}


def _fix(lab: Lab, out: Path) -> Tables:
    if not (fix := _HERE / _FIX).exists():
        (out / _FIX_PAGE).unlink(missing_ok=True)
        return {}
    if out != _HERE:
        shutil.copytree(fix.parent, out / _FIX.parent, dirs_exist_ok=True)
    return {"fix": rules.replay(lab, fix), "fix_changes": rules.before_and_after(lab, fix, out / _FIX_PAGE)}


def _measured(lab: Lab, rungs: Ladder, out: Path) -> Tables:
    tables: Tables = {}
    stages: dict[str, Callable[[], Tables]] = {
        "The ladder": lambda: _ladder(lab, rungs),
        "Routes": lambda: {"tournament": routes.tournament(lab), "commitment": routes.commitment(lab)},
        "Habits": lambda: {"habit_trials": habits.trials(lab), **habits.observed(lab)},
        "Other rules": lambda: {"readings": rules.readings(lab)},
        "Claims": lambda: {"claim_tests": claims.claim_tests(lab, tables)},
        "Cards and trees": lambda: cards.cards(lab),
        "The fix": lambda: _fix(lab, out),
    }
    for stage, measure in stages.items():
        click.echo(stage, err=True)
        lab.stage = stage
        tables |= measure()
    tables["claims"] = claims.verdicts(tables["claim_tests"])
    tables["advice"] = advice.advice(tables["habit_trials"], tables["commitment"])
    return tables


@click.command(help=__doc__)
@click.option("--quick", is_flag=True, help="Play a few games of everything, only to see that it runs. Needs --out.")
@click.option("--scale", default=1.0, type=click.FloatRange(0, 1000, min_open=True), help="Times the usual games.")
@click.option("--out", type=Path, help="The folder to write to. By default, results/ and the project's README.")
@click.option("--workers", type=click.IntRange(1), help="By default, one for each core.")
def main(quick: bool, scale: float, out: Path | None, workers: int | None) -> None:
    out = (out or _HERE).resolve()
    fix = _HERE / _FIX
    if quick and out == _HERE:
        raise click.UsageError("--quick would overwrite the study with noise. Add --out DIR.")
    if out != _HERE and out.exists() and any(out.iterdir()) and not (out / "runs" / "study").exists():
        raise click.UsageError(f"{out} holds other files, which the study would replace. Choose a new folder.")
    if quick:
        # Every run would warn that its games are too few.
        logging.getLogger("lfsim").setLevel(logging.ERROR)
    try:
        lab = Lab(out / "runs" / "study", _WEIGHTS / "retrained", _QUICK_SCALE if quick else scale, workers, quick)
        rungs = Ladder(lab, _WEIGHTS)
        tables = _measured(lab, rungs, out)
    except lfsim.InputError as error:
        raise click.ClickException(str(error)) from error
    if out == _HERE:
        lab.store_retrained()
    inputs = [*rungs.files, fix] if fix.exists() else rungs.files
    write_study(
        tables,
        rungs,
        out,
        _HERE.parent / "README.md" if out == _HERE else None,
        costs=lab.costs,
        inputs=[file.relative_to(_HERE).as_posix() for file in inputs],
        fix_settings=rules.settings_in(fix) if fix.exists() else (),
        scale=lab.scale,
        is_quick=quick,
    )
    click.echo(f"Study: {out / 'README.md'}")


if __name__ == "__main__":
    main()
