"""Writing a report: a CSV for each table, a PNG and an SVG for each chart, and one page with all of it."""

import base64
import io
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from lfsim.analysis.reports.charts import Chart
from lfsim.analysis.reports.contents import Contents
from lfsim.analysis.reports.pages import render
from lfsim.analysis.runs.stored_run import Run
from lfsim.simcore.errors import InputError
from lfsim.simcore.files import as_csv_text, write_atomically

PAGE, TABLES = "report.html", "tables"
_MOST_ROWS_SHOWN = 300


def check_report_folder(folder: Path) -> None:
    """A report goes into a folder that is new, empty, or holds just an earlier report."""
    if folder.is_file():
        raise InputError(f"{folder} is a file, and is left as it is. Give --out a folder.")
    held = {path.name for path in folder.iterdir()} if folder.is_dir() else set()
    is_ours = held == {PAGE, TABLES} and b'content="lfsim"' in (folder / PAGE).read_bytes()[:500]
    if held and not is_ours:
        raise InputError(f"{folder} holds other files, and is left as it is. Give --out a new or empty folder.")


def _write(path: Path, data: bytes | str) -> None:
    # A report can be built again, so it need not wait for the disk.
    write_atomically(path, data, durable=False)


def save_table(table: pd.DataFrame, path: Path) -> None:
    texts = {name: table[name].map(as_csv_text) for name in table.select_dtypes(exclude=["number", "bool"])}
    text = (
        table.assign(**texts).rename(columns=as_csv_text).to_csv(index=False, float_format="%.10g", lineterminator="\n")
    )
    # Without the mark, Excel misreads accents.
    _write(path, text.encode("utf-8" if text.isascii() else "utf-8-sig"))


def _save_chart(chart: Chart, folder: Path) -> str:
    """Returns the chart as an address that holds its own picture."""
    from matplotlib import rc_context, style

    with style.context("default"), rc_context({"svg.hashsalt": "lfsim"}):
        figure, png, svg = chart.figure(), io.BytesIO(), io.BytesIO()
        figure.savefig(png, format="png", dpi=150, metadata={"Software": None})
        figure.savefig(svg, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
    _write(folder / f"{chart.name}.png", png.getvalue())
    _write(folder / f"{chart.name}.svg", svg.getvalue())
    return f"data:image/svg+xml;base64,{base64.b64encode(svg.getvalue()).decode()}"


def _remove_charts(folder: Path) -> None:
    """Charts of fewer games must not stay beside tables of more."""
    for table in (folder / TABLES).glob("*.csv"):
        for path in (table.with_suffix(".png"), table.with_suffix(".svg")):
            path.unlink(missing_ok=True)
    (folder / PAGE).unlink(missing_ok=True)


def save_tables(contents: Contents, folder: Path) -> None:
    (folder / TABLES).mkdir(parents=True, exist_ok=True)
    _remove_charts(folder)
    for exhibit in contents.exhibits:
        save_table(exhibit.table, folder / TABLES / f"{exhibit.name}.csv")


def save_page(contents: Contents, runs: Sequence[Run], folder: Path) -> Path:
    """The charts, beside the tables that `save_tables` wrote, and the page."""
    sections: dict[str, list[dict[str, Any]]] = {}
    for exhibit in (exhibit for exhibit in contents.exhibits if len(exhibit.shown)):
        for chart in exhibit.charts:
            if chart.name != exhibit.name:
                save_table(chart.data, folder / TABLES / f"{chart.name}.csv")
        headings, rows = exhibit.as_text(_MOST_ROWS_SHOWN)
        sections.setdefault(exhibit.section, []).append(
            {
                "exhibit": exhibit,
                "pictures": [(chart.title, _save_chart(chart, folder / TABLES)) for chart in exhibit.charts],
                "headings": headings,
                "rows": rows,
                "left_out": len(exhibit.shown) - len(rows),
            }
        )
    _write(
        folder / PAGE,
        render("report.html", contents=contents, runs=runs, sections=sections),
    )
    return folder / PAGE
