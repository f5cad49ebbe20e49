"""Rebuild the study from fixed seeds. Stopped, it goes on where it was."""

import logging
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
from study import charts
from study.contents import MEASUREMENTS, measured_in
from study.lab import HERE, Lab
from study.tables import Tables
from study.writing import PAGES, with_findings, written

import lfsim

_QUICK_SCALE = 0.002
_NAMES = [*charts.CHARTS, *MEASUREMENTS]


def _write(path: Path, text: str) -> None:
    path.write_text(text, encoding="utf-8", newline="\n")


def _save_all(folder: Path, suffix: str, things: dict[str, Any], save: Callable[[Path, Any], None]) -> None:
    """The folder is the study's own, so what an earlier rebuild left there goes."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, thing in things.items():
        save(folder / f"{name}{suffix}", thing)
    for path in folder.glob(f"*{suffix}"):
        if path.stem not in things:
            path.unlink()


def _rebuild(lab: Lab, tables: Tables, out: Path) -> None:
    for name in MEASUREMENTS:
        tables[name]
    # Nothing is written until every sentence has passed its check.
    texts = {} if lab.is_quick else written(tables)
    readme = HERE.parent / "README.md"
    findings = with_findings(readme.read_text(encoding="utf-8"), texts) if out == HERE else ""
    _save_all(out / "tables", ".csv", tables.texts, _write)
    for name, results in lab.reports.items():
        shutil.copyfile(results.report(), out / name)
    if not lab.is_quick:
        _save_all(out / "charts", ".png", {name: draw(tables) for name, draw in charts.CHARTS.items()}, charts.save)
        for name, template in PAGES.items():
            _write(out / name, texts[template])
    if out == HERE:
        _write(readme, findings)
        lab.store_retrained()
    click.echo(f"Study: {out}")


def _reproduce(name: str, lab: Lab, tables: Tables) -> None:
    """Play only what this chart or table needs, and set it beside the published one."""
    if name in charts.CHARTS:
        charts.save(file := lab.folder / f"{name}.png", charts.CHARTS[name](tables))
    else:
        click.echo(tables[name].to_string(index=False))
        _write(file := lab.folder / f"{name}.csv", tables.texts[name])
    click.echo(f"File: {file}")
    published = Tables.stored_in(HERE / "tables")
    if other := [table for table in tables.texts if not tables[table].equals(published[table])]:
        click.echo(f"These tables differ from the published ones: {', '.join(other)}.")
    else:
        click.echo("Every figure is the same as the published one.")


@click.command(help=__doc__)
@click.option("--only", type=click.Choice(_NAMES), help="Reproduce one chart or table, and change no page.")
@click.option("--quick", is_flag=True, help="Play a few games for each table, only to see that it runs. Needs --out.")
@click.option("--scale", default=1.0, type=click.FloatRange(0, 1000, min_open=True), help="Times the usual games.")
@click.option("--out", type=Path, help="The folder to write to. By default, results/ and the project's README.")
@click.option("--workers", type=click.IntRange(1), help="By default, one for each core.")
def main(only: str | None, quick: bool, scale: float, out: Path | None, workers: int | None) -> None:
    out = (out or HERE).resolve()
    if quick and (out == HERE or only):
        raise click.UsageError("--quick would overwrite the study with noise. Give --out DIR, and no --only.")
    runs = out / "runs" / "study"
    if out != HERE and out.exists() and any(out.iterdir()) and not runs.exists():
        raise click.UsageError(f"{out} holds other files, which the study would replace. Choose a new folder.")
    runs.mkdir(parents=True, exist_ok=True)
    # The pages say where a player meets strange rules. Hundreds of runs would each warn of it.
    logging.getLogger("lfsim").setLevel(logging.ERROR)
    lab = Lab(runs, HERE / "weights" / "retrained", _QUICK_SCALE if quick else scale, workers, quick)
    try:
        if only:
            _reproduce(only, lab, measured_in(lab))
        else:
            _rebuild(lab, measured_in(lab), out)
    except lfsim.InputError as error:
        raise click.ClickException(str(error)) from error


if __name__ == "__main__":
    main()
