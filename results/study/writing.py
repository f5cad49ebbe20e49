"""Filling in the pages. A statement stands in a `check`, with what must be true of the data for it to hold."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import click
import jinja2

from lfsim import Estimate
from study import claims, fix_search, lab, reports, shares, trials, wording
from study.shares import Shares
from study.tables import Tables

_TEMPLATES = Path(__file__).with_name("pages")
PAGES = {"README.md": "study", "method.md": "method", "guide.md": "guide"}
README_PART = "findings"
_START, _END = "<!-- study: findings -->\n", "<!-- study: end -->"


class Unsupported(click.ClickException):
    def __init__(self, sentences: list[str]) -> None:
        listed = "".join(f"\n  {sentence}" for sentence in sentences)
        super().__init__(
            f"The data do not support these sentences. Rewrite each in study/pages, with its check.{listed}"
        )


def _names_for_pages(tables: Tables) -> dict[str, Any]:
    modules = (lab, shares, trials, claims)
    constants = {name: thing for module in modules for name, thing in vars(module).items() if name.isupper()}
    readers: dict[str, Callable[..., object]] = {
        "among": Shares,
        "wins": trials.wins,
        "cost": trials.cost,
        "outcomes": claims.outcomes,
        "search_winners": fix_search.winners,
        "spread": reports.spread,
        "audited": reports.audit_figure,
        "row": Tables.row,
    }
    bound = {name: partial(read, tables) for name, read in readers.items()}
    return constants | bound | {"tables": tables, "of": Estimate.of, "house_rocks": shares.house_rocks()}


def written(tables: Tables) -> dict[str, str]:
    """The text of each template, by its name."""
    unsupported = []

    def check(*conditions: object, caller: Callable[[], str]) -> str:
        if not all(conditions):
            unsupported.append(f"{template}.md.jinja: {' '.join(caller().split())}")
        return caller()

    pages = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES), undefined=jinja2.StrictUndefined, keep_trailing_newline=True
    )
    pages.globals |= _names_for_pages(tables) | {"check": check}
    pages.filters |= {name: getattr(wording, name) for name in ("percent", "points", "whole", "give_or_take")}
    pages.filters["records"] = lambda table: table.to_dict("records")
    texts = {}
    for template in (*PAGES.values(), README_PART):
        texts[template] = pages.get_template(f"{template}.md.jinja").render().lstrip()
    if unsupported:
        raise Unsupported(unsupported)
    return texts


def with_findings(readme: str, texts: Mapping[str, str]) -> str:
    before, start, rest = readme.partition(_START)
    _, end, after = rest.partition(_END)
    if not end:
        raise click.ClickException(f"README.md needs the lines {_START.strip()} and {_END}.")
    return before + start + texts[README_PART] + end + after
