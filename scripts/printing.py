"""Writing to the terminal."""

import json
import os
import shlex
import shutil
import subprocess
import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click

from lfsim.simcore.errors import visible

if TYPE_CHECKING:
    from lfsim.analysis.coaching.telling import Telling
    from lfsim.analysis.reports.contents import Contents

_MOST_COLUMNS = 100
_MOST_ROWS = 60


def say(text: str = "", bold: bool = False) -> None:
    shown = click.style(visible(text), bold=True) if bold else visible(text)
    click.echo(shown, file=click.get_current_context().meta.get("stdout"))


def tell(text: str) -> None:
    """Progress and warnings go to standard error."""
    click.echo(visible(text), err=True)


def say_json(document: Any, indent: int | None = 1) -> None:
    say(json.dumps(document, indent=indent, allow_nan=False))


def shell_line(words: Sequence[str]) -> str:
    """A command as it can be pasted into this system's shell."""
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def _width() -> int:
    return min(shutil.get_terminal_size((_MOST_COLUMNS, 0)).columns, _MOST_COLUMNS)


def say_wrapped(text: str, first: str = "") -> None:
    indents: dict[str, Any] = {"initial_indent": first, "subsequent_indent": " " * len(first)}
    say(textwrap.fill(text, _width(), break_on_hyphens=False, break_long_words=False, **indents))


def say_table(title: str, headings: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """Cells fold where the terminal is too narrow for them."""
    from rich.console import Console
    from rich.table import Table

    grid = Table(box=None, pad_edge=False)
    for heading, *cells in zip(headings, *rows, strict=True):
        are_numbers = all(cell.lstrip("+-")[:1].isdigit() for cell in cells if cell)
        grid.add_column(visible(heading), justify="right" if are_numbers else "left", overflow="fold")
    for row in rows:
        grid.add_row(*map(visible, row))
    say(f"\n{textwrap.fill(title, _width())}", bold=True)
    for line in Console(width=_width() - 2, markup=False, emoji=False).render_lines(grid):
        say(f"  {''.join(part.text for part in line)}".rstrip())


def say_parts(parts: "Telling") -> None:
    from lfsim.analysis.coaching.telling import Grid

    for part in parts:
        if isinstance(part, Grid):
            say_table(part.title, part.headings, part.rows)
        else:
            say_wrapped(part.text, part.lead)


def say_report(contents: "Contents", everything: bool = False) -> None:
    """The findings, then the main tables; or, with `everything`, all of them."""
    say("Findings", bold=True)
    for finding in contents.told:
        say_wrapped(finding, "  - ")
    say_wrapped(f"{contents.scope} Brackets in the tables are 95% intervals.", "  ")
    is_whole = True
    for exhibit in contents.exhibits:
        if not (everything or exhibit.is_printed):
            is_whole = False
        elif len(exhibit.shown):
            headings, rows = exhibit.as_text(None if everything else _MOST_ROWS)
            say_table(exhibit.heading, headings, rows)
            if left_out := len(exhibit.shown) - len(rows):
                is_whole = False
                say(f"  ... and {left_out:,} more rows")
            if exhibit.is_open and exhibit.note:
                say_wrapped(exhibit.note, "  ")
    say("" if is_whole else "\n--all prints the rest.")
