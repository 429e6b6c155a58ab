"""Reads the sheets of an .xlsx workbook.

openpyxl's usual loader makes an object for every cell of a merged range, and its read-only one says nothing of merges,
hidden rows or formulas without a value. So this uses the parser beneath both, which meets only the cells in the file.
"""

import datetime
import io
import re
import warnings
import zipfile
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.numbers import BUILTIN_FORMATS, BUILTIN_FORMATS_MAX_SIZE
from openpyxl.styles.stylesheet import apply_stylesheet
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

from simlab.cards.cells import as_text, spreadsheet_error, tidy
from simlab.cards.sheet import MOST_CELLS, MOST_COLUMNS, Line, Merged, Sheet, Unreadable, letter
from simlab.cards.text import MEGABYTE, read_bytes
from simlab.errors import SimlabError

MOST_BYTES = 100 * MEGABYTE
MOST_UNPACKED_BYTES = 10 * MEGABYTE
"""Of the parts that are read. Pictures never are."""
_BYTES_A_TAG = 20
"""The least that an XML tag counts for, as the time and memory of parsing go by tags."""

# Only control characters and the underscore: openpyxl has already undone the underscore's escape in most files.
_ESCAPE = re.compile(r"_x(00[01][0-9A-F]|005F)_")
_TRUE = ("1", "true")
_NO_VALUE = Unreadable(
    "The cell holds a formula, and the file doesn't hold its result. "
    "Open the workbook in Excel, LibreOffice or Google Sheets and save it again, or type the value. "
    "If the cell is meant as text, put an apostrophe before the =."
)


class _Archive(zipfile.ZipFile):
    """Refuses to unpack more than a workbook of cards can need."""

    unpacked = 0

    def open(self, name: Any, *args: Any, **kwargs: Any) -> Any:
        size = self.getinfo(name).file_size
        self._spend(size)
        with super().open(name) as part:
            # With no size, zipfile unpacks all that there is before it compares that with the size declared.
            content = part.read(size)
        self._spend(max(0, content.count(b"<") * _BYTES_A_TAG - size))
        return io.BytesIO(content)

    def _spend(self, size: int) -> None:
        self.unpacked += size
        if self.unpacked > MOST_UNPACKED_BYTES:
            raise SimlabError(
                f"{self.filename} unpacks to over {MOST_UNPACKED_BYTES // MEGABYTE} MB of cells, the limit. "
                "Copy the cards alone into a new workbook."
            )


class _Parser(WorkSheetParser):
    def parse_cell(self, element: Any) -> Any:
        cell = super().parse_cell(element)
        # A formula whose result is empty text has no value either, and has the type "str".
        if cell["value"] is None and cell["data_type"] != "str" and element.find(FORMULA_TAG) is not None:
            cell["value"] = _NO_VALUE
        return cell


class Workbook:
    """An open workbook. Each sheet is read when it is asked for."""

    def __init__(self, path: Path) -> None:
        self._path = path
        content = io.BytesIO(read_bytes(path, MOST_BYTES))
        if content.read(4) == b"\xd0\xcf\x11\xe0":
            raise SimlabError(f"{path} has a password, or is an old .xls file. Save it as .xlsx, with no password.")
        with self._reading():
            self._reader: Any = ExcelReader(content, read_only=True, data_only=True, keep_links=False)
            self._reader.archive = _Archive(content)
            self._reader.archive.filename = str(path)
            self._reader.read_manifest()
            self._reader.read_strings()
            self._reader.read_workbook()
            apply_stylesheet(self._reader.archive, self._reader.wb)
            found = self._reader.parser.find_sheets()
            self._parts = {sheet.name: (link.target, sheet.state) for sheet, link in found if "chart" not in link.Type}
        self.names: list[str] = list(self._parts)

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")  # They are about the formatting that saving would lose.
                yield
        except SimlabError:
            raise
        except Exception as error:  # A damaged file can fail anywhere in zipfile, the XML parser or openpyxl.
            raise SimlabError(
                f"{self._path} is damaged, or is not a workbook. Save it again as an Excel workbook (.xlsx)."
            ) from error

    def sheet(self, name: str) -> Sheet:
        part, state = self._parts[name]
        book, hidden, struck = self._reader.wb, set[int](), set[int]()
        sheet = Sheet(f"{self._path}, sheet {name}", marked={"hidden": hidden, "struck out": struck})
        if state != "visible":
            sheet.remarks.append("The sheet is hidden, and its cards are read all the same.")
        with self._reading(), self._reader.archive.open(part) as source:
            strings = self._reader.shared_strings
            parser = _Parser(source, strings, True, book.epoch, book._date_formats, book._timedelta_formats)
            for number, parsed in parser.parse():
                filled = [cell for cell in parsed if cell["value"] is not None]
                if cells := {cell["column"] - 1: text for cell in filled if (text := self._text(cell))}:
                    sheet.add(Line(number, cells))
                    if any(self._is_struck(cell) for cell in filled):
                        struck.add(number)
            hidden.update(int(float(n)) for n, row in parser.row_dimensions.items() if row.get("hidden") in _TRUE)
            if parser.merged_cells:
                _spread(sheet, parser.merged_cells.mergeCell)
        return sheet

    def _is_struck(self, cell: dict[str, Any]) -> bool:
        book = self._reader.wb
        return bool(cell["style_id"] and book._fonts[book._cell_styles[cell["style_id"]].fontId].strike)

    def _text(self, cell: dict[str, Any]) -> str:
        value = cell["value"]
        if isinstance(value, Unreadable):
            return value
        if cell["data_type"] == "e":
            return spreadsheet_error(value)
        if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
            return Unreadable(
                f"The spreadsheet took this cell for a date or time ({str(value).removesuffix(' 00:00:00')}). "
                "Format the cell as text or as a number, and type it again."
            )
        if isinstance(value, bool):
            return str(value).upper()
        if isinstance(value, str):
            return tidy(_ESCAPE.sub(lambda match: chr(int(match[1], 16)), value))
        if self._is_percentage(cell):
            return as_text(value * 100.0) + "%"
        return as_text(value)

    def _is_percentage(self, cell: dict[str, Any]) -> bool:
        return bool(cell["style_id"]) and "%" in _number_format(self._reader.wb, cell["style_id"])


def _number_format(book: Any, style: int) -> str:
    code = book._cell_styles[style].numFmtId
    if code < BUILTIN_FORMATS_MAX_SIZE:
        return BUILTIN_FORMATS.get(code, "")
    return str(book._number_formats[code - BUILTIN_FORMATS_MAX_SIZE])


def _spread(sheet: Sheet, merges: list[Any]) -> None:
    """Gives a merged cell's text to each row that it spans. Across columns, there is no telling which it is for."""
    lines = {line.number: line for line in sheet.lines}
    numbers, budget = sorted(lines), MOST_CELLS
    for merge in merges:
        top, first = merge.min_row, merge.min_col - 1
        if top not in lines or not (text := lines[top].cells.get(first)):
            continue
        spanned = numbers[bisect_left(numbers, top) : bisect_right(numbers, merge.max_row)]
        others = range(first + 1, min(merge.max_col, MOST_COLUMNS))
        budget -= len(spanned) * (1 + len(others))
        if budget < 0:
            raise SimlabError(f"{sheet.source} has over {MOST_CELLS:,} merged cells, the limit. Unmerge them.")
        across = Unreadable(f"The cell is merged with {letter(first)}{top}. Unmerge them, and fill in each column.")
        for number in spanned:
            lines[number].cells.update(dict.fromkeys(others, across))
            if number != top:
                lines[number].cells[first] = text if isinstance(text, Unreadable) else Merged(text)
