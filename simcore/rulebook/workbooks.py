"""The cells of an Excel workbook, as its author sees them."""

import io
import warnings
import zipfile
from collections.abc import Collection
from dataclasses import dataclass, field
from itertools import islice, product
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from lfsim.simcore.errors import InputError
from lfsim.simcore.files import fold_key

MAX_ROWS, MAX_COLUMNS, MAX_CELLS, MAX_UNPACKED_BYTES = 10_000, 200, 10_000_000, 50_000_000
_YES = ("1", "true")


class Uncalculated(str):
    """A formula whose result the file does not hold."""


@dataclass(frozen=True)
class Sheet:
    rows: list[list[str]]
    is_cut: bool = False  # it goes on below MAX_ROWS
    title: str = ""
    is_hidden: bool = False
    hidden_rows: set[int] = field(default_factory=set)  # counted from 1


class _Workbook:
    """openpyxl streams a sheet's values, but then leaves out merges and hidden rows. They are read from its XML."""

    def __init__(self, data: bytes, headings: Collection[str]) -> None:
        import openpyxl

        self.headings = headings
        self.cells = 0
        self.archive = zipfile.ZipFile(io.BytesIO(data))
        if sum(part.file_size for part in self.archive.infolist()) > MAX_UNPACKED_BYTES:
            raise ValueError(f"it unpacks to more than {MAX_UNPACKED_BYTES // 1_000_000} MB")
        self.values, self.formulas = (
            openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=only) for only in (True, False)
        )
        # A program that cannot calculate asks for it to be done on opening, and stores 0 as each result.
        settings = ElementTree.fromstring(self.archive.read("xl/workbook.xml")).find("{*}calcPr")
        self.awaits_calculation = settings is not None and settings.get("fullCalcOnLoad") in _YES

    def _count(self, cells: int) -> None:
        self.cells += cells
        if self.cells > MAX_CELLS:
            raise ValueError(f"it spans more than {MAX_CELLS:,} cells")

    def _text(self, cell: Any, formula: Any) -> str:
        # A result of empty text is stored as no value too, but with the type of text.
        is_missing = cell.data_type == "n" and (cell.value is None or (cell.value == 0 and self.awaits_calculation))
        if is_missing and formula.data_type == "f":
            return Uncalculated(f"={cell.coordinate}")
        # Excel stores the carriage return of a pasted line break under this name.
        return "" if cell.value is None else str(cell.value).replace("_x000D_", "").strip()

    def _spread(self, rows: list[list[str]], merged: str) -> None:
        """A merged cell holds its value in every cell that it covers. A heading stays over its first column."""
        from openpyxl.utils import range_boundaries

        left, top, right, bottom = range_boundaries(merged)
        if top > len(rows) or left > MAX_COLUMNS:
            return
        text = rows[top - 1][left - 1]
        down = range(top - 1, min(bottom, len(rows)))
        across = range(left - 1, left if fold_key(text) in self.headings else min(right, MAX_COLUMNS))
        self._count(len(down) * len(across))
        for row, column in product(down, across):
            rows[row][column] = text

    def sheet(self, values: Any) -> Sheet:
        formulas = self.formulas[values.title]
        for source in (values, formulas):
            source.reset_dimensions()
        pairs = zip(values.iter_rows(max_col=MAX_COLUMNS), formulas.iter_rows(max_col=MAX_COLUMNS), strict=True)
        rows = [list(map(self._text, *pair)) for pair in islice(pairs, MAX_ROWS)]
        self._count(len(rows) * MAX_COLUMNS)
        hidden = set()
        is_cut = False
        number = 0
        for _, element in ElementTree.iterparse(self.archive.open(values._worksheet_path)):
            if element.tag.endswith("}mergeCell"):
                self._spread(rows, element.attrib["ref"])
            elif element.tag.endswith("}row"):
                number = int(element.get("r", number + 1))
                is_cut = is_cut or (number > MAX_ROWS and any(element.itertext()))
                if element.get("hidden") in _YES:
                    hidden.add(number)
                element.clear()
        return Sheet(rows, is_cut, values.title, values.sheet_state != "visible", hidden)


def read_workbook(data: bytes, path: Path, headings: Collection[str]) -> list[Sheet]:
    try:
        with warnings.catch_warnings(action="ignore"):
            book = _Workbook(data, headings)
            return [book.sheet(values) for values in book.values.worksheets]
    except Exception as error:
        raise InputError(f"{path} is not a readable .xlsx file ({error}). Save it as .xlsx or CSV.") from None
