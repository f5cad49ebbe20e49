"""Sheets of components, as CSV and Excel files."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from lfsim.simcore.errors import InputError, warn
from lfsim.simcore.files import as_csv_text, decoded, fold_key, from_csv_text, read_bytes
from lfsim.simcore.messages import Argument, listed, plural, suggestion
from lfsim.simcore.rulebook.components import (
    COLUMNS,
    NEEDED_COLUMNS,
    READ_COLUMNS,
    check_components,
    parse_value,
    row_of,
)
from lfsim.simcore.rulebook.workbooks import MAX_COLUMNS, MAX_ROWS, Sheet, Uncalculated, read_workbook

_SYNONYMS = {"tag": "tags", "abilities": "ability"}
_MOST_NAMED = 8
TOTALS = ("total", "totals", "sum", "subtotal", "grand_total", "average")
# As spreadsheets show a failed formula, in any language: #REF!, #NAME?, #BEZUG!, #N/A, Err:502, ####.
_FAILED_FORMULA = re.compile(r"#[\w/¡¿ ]{2,20}[!?]|#(N/?[ADV]|Н/Д|#+)|Err:\d{3}", re.IGNORECASE)


def _check_quotes(row: list[str], separator: str, columns: int, where: str) -> None:
    """A note may span lines, but not lines that are rows of the sheet."""
    for line in (line for cell in row for line in cell.split("\n")[1:]):
        cells = [cell.strip(' "+-') for cell in line.split(separator, MAX_COLUMNS)]
        if len(cells) >= columns and any(cell.isdigit() or fold_key(cell) == "cost" for cell in cells):
            raise InputError(f"{where}: a quote is left open, and swallows the rows below. Close or remove it.")


def _csv_sheets(text: str, path: Path, columns: int) -> Iterator[Sheet]:
    """The text as each separator would divide it."""
    for separator in ",;\t|":
        try:
            rows = list(islice(csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True), MAX_ROWS + 1))
        except csv.Error as error:
            raise InputError(f"{path} is not a readable CSV file: {error}. Check its quotes.") from None
        for number, row in enumerate(rows, start=1):
            _check_quotes(row, separator, columns, f"{path}, row {number}")
        yield Sheet([[from_csv_text(cell.strip()) for cell in row] for row in rows], is_cut=len(rows) > MAX_ROWS)


def _header_of(sheet: Sheet, kind: str) -> tuple[int, int]:
    """The most needed columns that any row names, and the first row that does."""
    needed = set(NEEDED_COLUMNS[kind])
    named = [len(needed.intersection(map(fold_key, filter(None, row)))) for row in sheet.rows[:100]] or [0]
    return max(named), named.index(max(named))


def _choose_sheet(sheets: list[Sheet], kind: str, path: Path) -> Sheet:
    """Of those that the user can see, the one that names most columns."""
    whole = [sheet for sheet in sheets if _header_of(sheet, kind)[0] == len(NEEDED_COLUMNS[kind])]
    if whole and all(sheet.is_hidden for sheet in whole):
        raise InputError(f"{path}: only the hidden sheet '{whole[0].title}' has every column of {kind}. Unhide it.")
    shown = [sheet for sheet in sheets if not sheet.is_hidden]
    titled = [sheet for sheet in shown if fold_key(sheet.title) == kind]
    best = max(titled or shown, key=lambda sheet: _header_of(sheet, kind)[0], default=Sheet([]))
    if _header_of(best, kind)[0] < 2:
        raise InputError(f"{path} has no header row. One row must name the columns: {', '.join(NEEDED_COLUMNS[kind])}.")
    if others := [sheet for sheet in whole if sheet is not best and not sheet.is_hidden]:
        if not titled:
            raise InputError(f"{path} has several sheets of {kind}. Name the one to use '{kind}'.")
        warn(f"{path}: the sheet '{best.title}' is read, and '{others[0].title}' is not.")
    return best


def _column_positions(header: list[str], kind: str, where: str) -> dict[str, int]:
    keys = [_SYNONYMS.get(fold_key(cell), fold_key(cell)) for cell in header]
    for column in READ_COLUMNS[kind]:
        if keys.count(column) > 1:
            raise InputError(f"{where}: two columns are called '{column}'. Rename or remove one.")
        if column not in keys and column in NEEDED_COLUMNS[kind]:
            others = [key for key in keys if key and key not in READ_COLUMNS[kind]]
            nearest = suggestion(column, others).nearest
            fix = f"Is '{nearest}' a misspelling of it?" if nearest else "Add it."
            raise InputError(f"{where}: there is no column '{column}'. {fix}")
    return {column: keys.index(column) for column in READ_COLUMNS[kind] if column in keys}


def _warn_of_ignored(header: list[str], rows: list[list[str]], positions: dict[str, int], path: Path) -> None:
    """A column that is filled in may hold something that its author expects to be played."""
    filled = sorted({at for row in rows for at, cell in enumerate(row) if cell} - set(positions.values()))
    if filled:
        names = [f"'{header[at][:30]}'" if header[at] else f"number {at + 1}" for at in filled[:_MOST_NAMED]]
        if len(filled) > _MOST_NAMED:
            names.append(f"{len(filled) - _MOST_NAMED} more")
        ignored = f"{path}: lfsim ignores the {plural(len(filled), 'column')} {listed(names)}."
        absent = [column for column in ("tags", "ability") if column not in positions]
        meant = [nearest for at in filled if (nearest := suggestion(header[at], absent).nearest)]
        warn(ignored, f" Did you mean '{meant[0]}'?" if meant else " The games are played as if that were blank.")


def check_calculated(cell: str) -> None:
    """Raises ValueError for a formula that has no value."""
    if isinstance(cell, Uncalculated):
        raise ValueError(
            "no spreadsheet has calculated this formula yet. Open the file in one, recalculate it and save it"
        )
    if _FAILED_FORMULA.fullmatch(cell):
        raise ValueError(f"{cell[:40]} is a spreadsheet's error, not a value. Mend the cell")


def _value_of(column: str, cell: str, where: str) -> Any:
    try:
        check_calculated(cell)
        return parse_value(column, cell)
    except ValueError as error:
        ending = "" if str(error).endswith("?") else "."
        if column == "ability" and (isinstance(cell, Uncalculated) or _FAILED_FORMULA.fullmatch(cell)):
            ending += " A spreadsheet takes +1 water for a formula: type 1 water, or put ' first, as in '-1 sun."
        raise InputError(f"{where}, column '{column}': {error}{ending}") from None


def _is_heading(cells: dict[str, str], kind: str) -> bool:
    """Whether a text is merged across the needed columns alone."""
    texts = {cells[column] for column in NEEDED_COLUMNS[kind]}
    return len(texts) == 1 and texts != {""}


def _row_at(kind: str, values: dict[str, Any], where: str) -> Any:
    try:
        return row_of(kind, values, where)
    except ValueError as error:
        raise InputError(f"{where}, column 'ability': with repeat_action, {error}.") from None


def _components_on(sheet: Sheet, kind: str, path: Path) -> tuple[Any, ...]:
    if sheet.is_cut:
        raise InputError(f"{path} has more than {MAX_ROWS:,} rows, the limit. Remove those not in use.")
    top = _header_of(sheet, kind)[1]
    header = sheet.rows[top]
    positions = _column_positions(header, kind, f"{path}, row {top + 1}")
    last_needed = max(positions[column] for column in NEEDED_COLUMNS[kind])
    components = []
    first_seen = dict[str, int]()
    for number, row in enumerate(sheet.rows[top + 1 :], start=top + 2):
        where = f"{path}, row {number}"
        cells = {column: row[at] if at < len(row) else "" for column, at in positions.items()}
        # One text in every column is an empty row, or a heading merged across the sheet.
        if len(set(cells.values())) == 1 or _is_heading(cells, kind) or row == header:
            continue
        if any(row[len(header) :]):
            raise InputError(f"{where}: more cells than the header has. Quote text with separators.")
        if len(row) <= last_needed:
            raise InputError(f"{where}: fewer cells than the header has. Complete or remove the row.")
        if fold_key(cells["name"]).strip(":") in TOTALS:
            raise InputError(f"{where}: '{cells['name']}' looks like a row of totals. Remove or rename it.")
        values = {column: _value_of(column, cell, where) for column, cell in cells.items()}
        if (first := first_seen.setdefault(fold_key(values["name"]), number)) != number:
            raise InputError(f"{where}, column 'name': '{values['name']}' is already on row {first}. Rename one.")
        components.append(_row_at(kind, values, where))
    check_components(kind, components, path)
    _warn_of_ignored(header, [sheet.rows[number - 1] for number in first_seen.values()], positions, path)
    if hidden := sorted(sheet.hidden_rows.intersection(first_seen.values())):
        warn(f"{path}: hidden rows count too ({', '.join(map(str, hidden))}). Delete any that are not to be played.")
    return tuple(components)


def sheets_in(path: Path, encoding: str | None, headings: Sequence[str]) -> list[Sheet]:
    """Those of a workbook, each with its title; or a CSV file as each separator would divide it."""
    data = read_bytes(path)
    if data.startswith(b"PK\3\4"):
        return read_workbook(data, path, headings)
    return list(_csv_sheets(decoded(data, path, encoding)[0], path, len(headings) - 1))


def read_components(kind: str, path: Path, encoding: str | None = None) -> tuple[Any, ...]:
    """The animals or trees in a CSV or .xlsx file."""
    data = read_bytes(path)
    if data.startswith(b"PK\3\4"):
        return _components_on(_choose_sheet(read_workbook(data, path, READ_COLUMNS[kind]), kind, path), kind, path)
    text, found = decoded(data, path, encoding)
    components = _components_on(
        _choose_sheet(list(_csv_sheets(text, path, len(NEEDED_COLUMNS[kind]))), kind, path), kind, path
    )
    if found == "cp1252" and not encoding and (names := [row.name for row in components if not row.name.isascii()]):
        read_as = f"{path} is read as Windows-1252, so a name is '{names[0]}'."
        warn(read_as, " If that is wrong, give its ", Argument("encoding"), ".")
    return components


def components_csv(kind: str, components: Sequence[Any]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(COLUMNS[kind])
    for component in components:
        cells = {column: getattr(component, column) for column in COLUMNS[kind]}
        # Without its plus, an ability is no formula to a spreadsheet.
        cells["ability"] = component.ability.removeprefix("+")
        writer.writerow(map(as_csv_text, cells.values()))
    # Without the mark, Excel misreads accents.
    return text.getvalue().encode("utf-8" if text.getvalue().isascii() else "utf-8-sig")
