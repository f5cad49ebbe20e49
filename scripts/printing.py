"""Writing to the terminal."""

import json
import shutil
import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from lfsim.analysis.reports.contents import Contents


def say(text: str = "") -> None:
    click.echo(text, file=click.get_current_context().meta.get("stdout"))


def tell(text: str) -> None:
    """Progress and warnings go to standard error."""
    click.echo(text, err=True)


def say_json(document: Any, indent: int | None = 1) -> None:
    say(json.dumps(document, indent=indent, allow_nan=False))


def say_wrapped(text: str, first: str = "") -> None:
    width, rest = min(shutil.get_terminal_size().columns, 110), " " * len(first)
    say(
        textwrap.fill(
            text, width, initial_indent=first, subsequent_indent=rest, break_on_hyphens=False, break_long_words=False
        )
    )


def say_table(title: str, headings: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    columns = list(zip(headings, *rows, strict=True))
    widths = [max(map(len, column)) for column in columns]
    are_numbers = [all(cell.lstrip("+-")[:1].isdigit() for cell in column[1:]) for column in columns]
    say(f"\n{click.style(title, bold=True)}")
    for row in (headings, *rows):
        cells = zip(row, widths, are_numbers, strict=True)
        say(
            "  " + "  ".join(cell.rjust(width) if right else cell.ljust(width) for cell, width, right in cells).rstrip()
        )


def say_report(contents: "Contents", everything: bool = False) -> None:
    """The findings, then the main tables; or, with `everything`, all of them."""
    from lfsim.analysis.reports.phrases import readable

    say(f"{click.style('Findings', bold=True)} (brackets are 95% intervals)")
    for finding in contents.findings or ["None: these games show no difference that chance could not explain."]:
        say_wrapped(finding, "  - ")
    say_wrapped(contents.scope, "  ")
    for exhibit in contents.exhibits:
        if everything or exhibit.is_printed:
            say_table(exhibit.heading, *readable(exhibit.table))
    say()
