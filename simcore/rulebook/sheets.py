"""Component tables as CSV and Excel files."""

import csv
import io
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import astuple
from itertools import islice
from pathlib import Path
from typing import Any

from lfsim.simcore.errors import InputError, suggestion
from lfsim.simcore.files import as_csv_text, decode, fold_key, from_csv_text, read_bytes
from lfsim.simcore.rulebook.components import COLUMNS, KINDS, check_components, parse_value

MAX_ROWS, MAX_COLUMNS, MAX_UNPACKED_BYTES = 10_000, 200, 50_000_000
_TOTALS = ("total", "totals", "sum", "subtotal", "grand_total", "average")
Grid = list[list[str]]


def _csv_grids(data: bytes, path: Path) -> Iterator[Grid]:
    text = decode(data, path)
    for separator in ",;\t|":
        try:
            rows = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
            yield [[from_csv_text(cell.strip()) for cell in row] for row in islice(rows, MAX_ROWS + 1)]
        except csv.Error as error:
            raise InputError(f"{path} is not a readable CSV file: {error}. Check its quotes.") from None


def _cell_text(value: object, formula: object) -> str:
    # A formula that was never calculated has no value, and must not pass for a blank.
    return str(formula or "").strip() if value is None else str(value).strip()


def _excel_grids(data: bytes, path: Path, table: str) -> list[Grid]:
    import openpyxl

    def cells(sheet: Any) -> Any:
        sheet.reset_dimensions()
        return islice(sheet.iter_rows(max_col=MAX_COLUMNS, values_only=True), MAX_ROWS + 1)

    try:
        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist()) > MAX_UNPACKED_BYTES:
            raise ValueError(f"it unpacks to more than {MAX_UNPACKED_BYTES // 1_000_000} MB")
        with warnings.catch_warnings(action="ignore"):
            values, formulas = (
                openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=only) for only in (True, False)
            )
            sheets = [sheet for sheet in values.worksheets if fold_key(sheet.title) == table] or values.worksheets
            return [
                [list(map(_cell_text, *rows)) for rows in zip(cells(sheet), cells(formulas[sheet.title]), strict=True)]
                for sheet in sheets
            ]
    except Exception as error:
        raise InputError(f"{path} is not a readable .xlsx file ({error}). Save it as .xlsx or CSV.") from None


def _find_header(grids: list[Grid], table: str, path: Path) -> tuple[Grid, int]:
    """The row that names most columns, under whichever separator or on whichever sheet that is."""
    wanted = set(COLUMNS[table])
    best = []
    for grid in filter(None, grids):
        named = [len(wanted.intersection(fold_key(cell) for cell in row if cell)) for row in grid[:100]]
        best.append((max(named), named.index(max(named)), grid))
    best.sort(key=lambda found: -found[0])
    if not best or best[0][0] < 2:
        raise InputError(f"{path} has no header row. One row must name the columns: {', '.join(COLUMNS[table])}.")
    if len(best) > 1 and best[1][0] == len(wanted):
        raise InputError(f"{path} has several sheets of {table}. Name the one to use '{table}'.")
    return best[0][2], best[0][1]


def _column_positions(header: list[str], table: str, where: str) -> dict[str, int]:
    keys = [fold_key(cell) for cell in header]
    for column in COLUMNS[table]:
        if keys.count(column) > 1:
            raise InputError(f"{where}: two columns are called '{column}'. Rename or remove one.")
        if column not in keys:
            others = [key for key in keys if key and key not in COLUMNS[table]]
            near = suggestion(column, others)
            fix = "Add it." if not near.startswith("Did") else f"Is {near[13:-1]} a misspelling of it?"
            raise InputError(f"{where}: there is no column '{column}'. {fix}")
    return {column: keys.index(column) for column in COLUMNS[table]}


def read_components(table: str, path: Path) -> tuple[Any, ...]:
    """The animals or trees in a CSV or .xlsx file."""
    data = read_bytes(path)
    grids = _excel_grids(data, path, table) if data.startswith(b"PK\3\4") else list(_csv_grids(data, path))
    grid, top = _find_header(grids, table, path)
    if any(map(any, grid[MAX_ROWS:])) or (len(grid) > MAX_ROWS and not data.startswith(b"PK")):
        raise InputError(f"{path} has more than {MAX_ROWS:,} rows, the limit. Remove those not in use.")
    positions = _column_positions(grid[top], table, f"{path}, row {top + 1}")
    components, first_seen = [], dict[str, int]()
    for number, row in enumerate(grid[top + 1 :], start=top + 2):
        cells = {column: row[at] if at < len(row) else "" for column, at in positions.items()}
        if not any(cells.values()) or row == grid[top]:
            continue
        if any(row[len(grid[top]) :]):
            raise InputError(f"{path}, row {number}: more cells than the header has. Quote text with separators.")
        if len(row) <= max(positions.values()):
            raise InputError(f"{path}, row {number}: fewer cells than the header has. Complete or remove the row.")
        if fold_key(cells["name"]).strip(":") in _TOTALS:
            raise InputError(
                f"{path}, row {number}: '{cells['name']}' looks like a row of totals. Remove or rename it."
            )
        values = {}
        for column, cell in cells.items():
            try:
                values[column] = parse_value(column, cell)
            except ValueError as error:
                raise InputError(f"{path}, row {number}, column '{column}': {error}.") from None
        if (first := first_seen.setdefault(fold_key(values["name"]), number)) != number:
            raise InputError(
                f"{path}, row {number}, column 'name': '{values['name']}' is already on row {first}. Rename one."
            )
        components.append(KINDS[table](**values))
    check_components(table, components, path)
    return tuple(components)


def components_csv(table: str, components: Sequence[Any]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(COLUMNS[table])
    for component in components:
        cells = [("yes" if cell else "no") if isinstance(cell, bool) else cell for cell in astuple(component)]
        writer.writerow(map(as_csv_text, cells))
    # Without the mark, Excel misreads accents.
    return text.getvalue().encode("utf-8" if text.getvalue().isascii() else "utf-8-sig")
