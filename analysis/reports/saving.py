"""Writing a report: a CSV for each table, a PNG and an SVG for each chart, and one page with all of it."""

import base64
import io
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from lfsim.analysis.reports.charts import Chart
from lfsim.analysis.reports.contents import Contents, Exhibit
from lfsim.analysis.reports.pages import render
from lfsim.analysis.runs.folders import is_litter
from lfsim.analysis.runs.manifest import MANIFEST
from lfsim.analysis.runs.output_ledger import LEDGER, OutputLedger
from lfsim.analysis.runs.stored_run import Run
from lfsim.simcore.errors import InputError
from lfsim.simcore.files import as_csv_text
from lfsim.simcore.messages import Argument

PAGE = "report.html"
TABLE_FOLDER = "tables"


def check_report_folder(folder: Path) -> None:
    """A report goes into a folder that is new, empty, or that an earlier report went into."""
    if folder.is_file():
        raise InputError(f"{folder} is a file, and is left as it is. Give ", Argument("out"), " a folder.")
    held = {path.name for path in folder.glob("*") if path.name != LEDGER and not is_litter(path)}
    has_our_page = held == {PAGE, TABLE_FOLDER} and b'content="lfsim"' in (folder / PAGE).read_bytes()[:500]
    has_ledger = MANIFEST not in held and (folder / LEDGER).exists() and (folder / TABLE_FOLDER).is_dir()
    if held and not has_ledger and not has_our_page:
        advice = "Give ", Argument("out"), " a new or empty folder."
        raise InputError(f"{folder} holds other files, and is left as it is. ", *advice)


def _write(written: OutputLedger, path: Path, data: bytes | str) -> Path:
    written.set_aside([path])
    # A report can be built again, so it need not wait for the disk.
    return written.write(path, data, durable=False)


def csv_of(table: pd.DataFrame) -> bytes:
    words = table.select_dtypes(exclude=["number", "bool"]).map(as_csv_text, na_action="ignore")
    safe = table.assign(**words).rename(columns=as_csv_text)
    text = safe.to_csv(index=False, float_format="%.10g", lineterminator="\n")
    # Without the mark, Excel misreads accents.
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")


def _save_chart(chart: Chart, written: OutputLedger, folder: Path) -> str:
    """Returns the chart as an address that holds its own picture."""
    from matplotlib import rc_context, style

    png, svg = io.BytesIO(), io.BytesIO()
    with style.context("default"), rc_context({"svg.hashsalt": "lfsim"}):
        figure = chart.figure()
        figure.savefig(png, format="png", dpi=150, metadata={"Software": None})
        figure.savefig(svg, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
    _write(written, folder / f"{chart.name}.png", png.getvalue())
    _write(written, folder / f"{chart.name}.svg", svg.getvalue())
    return f"data:image/svg+xml;base64,{base64.b64encode(svg.getvalue()).decode()}"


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
    sections: dict[str, list[Exhibit]] = {}
    pictures = {}
    written = OutputLedger(folder)
    for exhibit in (exhibit for exhibit in contents.exhibits if len(exhibit.shown)):
        sections.setdefault(exhibit.section, []).append(exhibit)
        for chart in exhibit.charts:
            if chart.name != exhibit.name:
                _write(written, folder / TABLE_FOLDER / f"{chart.name}.csv", csv_of(chart.data))
            pictures[chart.name] = _save_chart(chart, written, folder / TABLE_FOLDER)
    page = render("report.html", contents=contents, runs=runs, sections=sections, pictures=pictures)
    return _write(written, folder / PAGE, page)
