"""The study's page, filled in from its tables."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd

from study.claims import CLAIMS


def rate(row: Any, column: str) -> str:
    return f"{row[column]:.1%} ({100 * row['low']:.1f} to {100 * row['high']:.1f})"


def effect(row: Any, column: str = "effect") -> str:
    scale, form = (1, "+.2f") if row.get("unit") == "rounds" else (100, "+.1f")
    low, high = (row.get(f"{column}_{end}", row[end]) for end in ("low", "high"))
    return f"{scale * row[column]:{form}}{' rounds' * (scale == 1)} ({scale * low:{form}} to {scale * high:{form}})"


def markdown(headings: Sequence[object], rows: Sequence[Sequence[object]]) -> str:
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def crossed(
    table: pd.DataFrame, down: list[str], across: str, column: str, form: Callable[[Any, str], str] = rate
) -> str:
    """One row for each value of `down`, one column for each of `across`, and the games behind a row's first cell."""
    heads, rows = list(table[across].unique()), []
    for keys, part in table.groupby(down, sort=False):
        cells = {row[across]: form(row, column) for row in part.to_dict("records")}
        rows.append([*keys, f"{part['games'].iloc[0]:,}", *(cells.get(head, "") for head in heads)])
    return markdown([*down, "games", *heads], rows)


def write_page(tables: dict[str, pd.DataFrame], path: Path, **facts: Any) -> None:
    claims = tables["claims"]

    def claim(number: int) -> str:
        rows = claims[claims["claim"] == number].to_dict("records")
        marks = {(True, True): "yes", (True, False): "no", (False, False): ""}
        tests = [[row["test"], f"{row['games']:,}", effect(row), marks[row["judged"], row["passes"]]] for row in rows]
        heading = f"### {number}. {CLAIMS[number - 1][0]}: **{rows[0]['verdict']}**"
        return f"{heading}\n\n{markdown(['test', 'games', 'effect', 'for the claim'], tests)}"

    verdicts = [
        (number, text, claims[claims["claim"] == number]["verdict"].iloc[0])
        for number, (text, _) in enumerate(CLAIMS, 1)
    ]
    pages = jinja2.Environment(undefined=jinja2.StrictUndefined, keep_trailing_newline=True, trim_blocks=True)
    template = pages.from_string(Path(__file__).with_name("page.md.jinja").read_text(encoding="utf-8"))
    helpers = {"claim": claim, "crossed": crossed, "markdown": markdown, "rate": rate, "effect": effect}
    path.write_text(template.render(**tables, **facts, **helpers, verdicts=verdicts), encoding="utf-8")
