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
from lfsim.analysis.runs.folders import is_litter
from lfsim.analysis.runs.manifest import MANIFEST
from lfsim.analysis.runs.output_ledger import LEDGER, OutputLedger
from lfsim.analysis.runs.stored_run import Run
from lfsim.simcore.errors import InputError
from lfsim.simcore.files import as_csv_text

PAGE, TABLE_FOLDER = "report.html", "tables"
_MOST_ROWS_SHOWN = 300


def check_report_folder(folder: Path) -> None:
    """A report goes into a folder that is new, empty, or that an earlier report went into."""
    if folder.is_file():
        raise InputError(f"{folder} is a file, and is left as it is. Give --out a folder.")
    held = (
        {path.name for path in folder.iterdir() if path.name != LEDGER and not is_litter(path)}
        if folder.is_dir()
        else set()
    )
    is_of_release_1 = held == {PAGE, TABLE_FOLDER} and b'content="lfsim"' in (folder / PAGE).read_bytes()[:500]
    is_ours = MANIFEST not in held and (folder / LEDGER).exists() and (folder / TABLE_FOLDER).is_dir()
    if held and not is_ours and not is_of_release_1:
        raise InputError(f"{folder} holds other files, and is left as it is. Give --out a new or empty folder.")


def _write(written: OutputLedger, path: Path, data: bytes | str) -> Path:
    written.set_aside([path])
    # A report can be built again, so it need not wait for the disk.
    return written.write(path, data, durable=False)


def csv_of(table: pd.DataFrame) -> bytes:
    texts = {
        name: table[name].map(as_csv_text, na_action="ignore")
        for name in table.select_dtypes(exclude=["number", "bool"])
    }
    text = (
        table.assign(**texts).rename(columns=as_csv_text).to_csv(index=False, float_format="%.10g", lineterminator="\n")
    )
    # Without the mark, Excel misreads accents.
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")


def pictures_of(chart: Chart) -> dict[str, bytes]:
    """By the file's suffix."""
    from matplotlib import rc_context, style

    with style.context("default"), rc_context({"svg.hashsalt": "lfsim"}):
        figure, png, svg = chart.figure(), io.BytesIO(), io.BytesIO()
        figure.savefig(png, format="png", dpi=150, metadata={"Software": None})
        figure.savefig(svg, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
    return {"png": png.getvalue(), "svg": svg.getvalue()}


def _save_chart(chart: Chart, written: OutputLedger, folder: Path) -> str:
    """Returns the chart as an address that holds its own picture."""
    pictures = pictures_of(chart)
    for suffix, picture in pictures.items():
        _write(written, folder / f"{chart.name}.{suffix}", picture)
    return f"data:image/svg+xml;base64,{base64.b64encode(pictures['svg']).decode()}"


def _clear(contents: Contents, written: OutputLedger, folder: Path) -> None:
    """Charts of fewer games must not stay beside tables of more."""
    written.remove([*folder.glob(f"{Path(PAGE).stem}*.html"), *(folder / TABLE_FOLDER).glob("*")])
    if (folder / PAGE).exists():
        names = [chart.name for exhibit in contents.exhibits for chart in exhibit.charts]
        charts = [folder / TABLE_FOLDER / f"{name}.{suffix}" for name in names for suffix in ("csv", "png", "svg")]
        written.set_aside([folder / PAGE, *charts])


def save_tables(contents: Contents, folder: Path) -> None:
    _clear(contents, written := OutputLedger(folder), folder)
    for exhibit in contents.exhibits:
        _write(written, folder / TABLE_FOLDER / f"{exhibit.name}.csv", csv_of(exhibit.table))


def save_page(contents: Contents, runs: Sequence[Run], folder: Path) -> Path:
    """The charts, beside the tables that `save_tables` wrote, and the page."""
    sections: dict[str, list[dict[str, Any]]] = {}
    written = OutputLedger(folder)
    for exhibit in (exhibit for exhibit in contents.exhibits if len(exhibit.shown)):
        for chart in exhibit.charts:
            if chart.name != exhibit.name:
                _write(written, folder / TABLE_FOLDER / f"{chart.name}.csv", csv_of(chart.data))
        headings, rows = exhibit.as_text(_MOST_ROWS_SHOWN)
        sections.setdefault(exhibit.section, []).append(
            {
                "exhibit": exhibit,
                "pictures": [
                    (chart.title, _save_chart(chart, written, folder / TABLE_FOLDER)) for chart in exhibit.charts
                ],
                "headings": headings,
                "rows": rows,
                "left_out": len(exhibit.shown) - len(rows),
            }
        )
    return _write(written, folder / PAGE, render("report.html", contents=contents, runs=runs, sections=sections))
