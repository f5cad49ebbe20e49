"""Writing the study: its tables, its charts, its two pages, and its part of the project's README."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

import click
import jinja2
import pandas as pd
from matplotlib.figure import Figure

from lfsim import Estimate
from study import cards, figures, findings, guide, habits, headlines, ladder, rules, variants, wording
from study.headlines import cases
from study.lab import SEED, SIZES
from study.ladder import EXPERT, Ladder

Tables = dict[str, pd.DataFrame]
_README_PARTS = ("chart", "findings")


def _charts(tables: Tables, rungs: Ladder) -> Iterator[tuple[str, Figure]]:
    climb, others = ([cases(tables["ladder"], rung.name) for rung in side] for side in (rungs.climb, rungs.others))
    yield (
        "conditions",
        figures.balance("How games between experts are won, and from which seat", cases(tables["ladder"], EXPERT)),
    )
    yield "ladder_routes", figures.ladder("The routes' shares as skill rises", climb, others, of_routes=True)
    yield "ladder_seats", figures.ladder("The seats' win rates as skill rises", climb, others, of_routes=False)
    title = "Players that keep to one route, against each other"
    axis = "Win rate (%). The line is a fair share"
    yield (
        "routes",
        figures.by_size(title, axis, tables["tournament"], "strategy", "win_rate", {n: 1 / n for n in SIZES}),
    )
    trials = tables["habit_trials"]
    trials = trials[
        (trials["trial"] == habits.AMONG_EXPERTS) & (trials["measure"] != habits.ROUNDS) & (trials["habit"] != "none")
    ]
    title = "What one habit does to an expert among experts"
    axis = "Change in its win rate, in points"
    yield "habits", figures.by_size(title, axis, trials, "habit", "change", dict.fromkeys(SIZES, 0))
    if "fix" in tables:
        sides = cases(tables["readings"], rules.STANDARD), cases(tables["fix"], rules.FIXED)
        yield "fix", figures.balance("Before the fix (pale) and after it, with players retrained", *sides)


def _save_all(folder: Path, suffix: str, things: dict[str, Any], save: Callable[[Any, Path], object]) -> None:
    """The folder is the study's own, so what an earlier rebuild left there goes."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, thing in things.items():
        save(thing, folder / f"{name}{suffix}")
    for path in folder.glob(f"*{suffix}"):
        if path.stem not in things:
            path.unlink()


def _save_table(table: pd.DataFrame, path: Path) -> None:
    table.to_csv(path, index=False, float_format="%.5f", lineterminator="\n")


def filled(readme: str, parts: Mapping[str, str]) -> str:
    """The README with each part between its markers."""
    for part, told in parts.items():
        before, start, rest = readme.partition(f"<!-- study: {part} -->\n")
        _, end, after = rest.partition("<!-- study: end -->")
        if not end:
            raise click.ClickException(f"README.md needs the lines <!-- study: {part} --> and <!-- study: end -->.")
        readme = before + start + told + end + after
    return readme


def write_study(tables: Tables, rungs: Ladder, out: Path, readme: Path | None, **facts: Any) -> None:
    _save_all(out / "tables", ".csv", tables, _save_table)
    _save_all(out / "charts", ".png", dict(_charts(tables, rungs)), figures.save)
    pages = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("pages")),
        undefined=jinja2.StrictUndefined,
        keep_trailing_newline=True,
        trim_blocks=True,
    )
    for module in (cards, findings, guide, headlines, ladder, rules, wording):
        pages.globals |= {name: thing for name, thing in vars(module).items() if not name.startswith("_")}
    pages.globals |= {"of": Estimate.of, "HABITS": variants.HABITS, "UNINSURED_ODDS": variants.UNINSURED_ODDS}
    pages.globals |= facts | {"tables": tables, "rungs": rungs, "SEED": SEED, "judge": cases(tables["ladder"], EXPERT)}
    pages.filters |= {"rows": lambda table: table.to_dict("records"), "quoted": "“{}”".format, "coded": "`{}`".format}
    for name, page in (("README.md", "study"), ("guide.md", "guide")):
        (out / name).write_text(pages.get_template(f"{page}.md.jinja").render(), encoding="utf-8")
    parts = {part: pages.get_template(f"readme_{part}.md.jinja").render() for part in _README_PARTS}
    if readme:
        readme.write_text(filled(readme.read_text(encoding="utf-8"), parts), encoding="utf-8")
