"""A user's file as rows of cells, each with its number in the file. No cell's type is guessed."""

import csv
import datetime
import io
import json
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

lazy import pyarrow
lazy from bs4 import UnicodeDammit
lazy from pyarrow import parquet
lazy from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from nuruk.errors import NurukError

MAX_BYTES = 200 * 10**6
MAX_ROWS = 500_000
_MAX_CELLS = 30 * 10**6
_MAX_UNPACKED_BYTES = 5 * MAX_BYTES
_ENCODINGS = ["utf-8", "cp949", "cp1252"]
_DELIMITERS = ",\t;|"
_SAMPLE_LINES = 200
_BLANK_SPACE = re.compile(r"\s*")

type Rows = list[tuple[int, list[Any]]]


class Grid(NamedTuple):
    """`names` are the columns' own, if the format has any. `unit` is what the rows' numbers count."""

    rows: Rows
    unit: str = "line"
    names: list[str] | None = None


def _within_limit(rows: float) -> None:
    if rows > MAX_ROWS:
        raise NurukError(f"it has more than {MAX_ROWS:,} rows, which is the limit; give a sample of it.")


def _text(file: Path) -> str:
    # A byte-order mark decides, or else the first that fits. Statistical guessers misread some good UTF-8.
    found = UnicodeDammit(file.read_bytes(), user_encodings=_ENCODINGS)
    content = found.unicode_markup or ""
    if found.original_encoding not in [*_ENCODINGS, "utf-16le", "utf-16be"]:
        raise NurukError("it is not text in UTF-8, UTF-16, CP949 or Windows-1252; save it as UTF-8.")
    if "\0" in content:
        line = content.count("\n", 0, content.index("\0")) + 1
        raise NurukError(f"it is not text: line {line} holds a NUL byte. Save it again, as UTF-8.")
    # The bytes of a Western "don’t" also spell "don뭪".
    if found.original_encoding == "cp949" and not re.search("(?<![A-Za-z])[^\0-\x7f]", content):
        raise NurukError("its bytes read both as CP949 and as Windows-1252; save it as UTF-8.")
    return content


def _records(content: str, delimiter: str, **options: Any) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(content, newline=None), delimiter=delimiter, **options)
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise NurukError(
            f"the quotes in line {line} do not pair up ({error}). "
            'Put the whole cell in quotes, and write a quote inside it as "".'
        ) from None


def _delimiter(content: str) -> str:
    """The one under which most rows have the same width, of two cells or more. Prose holds many commas."""

    def agreement(delimiter: str) -> tuple[int, bool]:
        rows = islice(_records(content[:100_000], delimiter, skipinitialspace=True), _SAMPLE_LINES)
        widths = Counter(len(cells) for _, cells in rows if len(cells) > 1)
        return max(widths.values(), default=0), delimiter != ","

    return max(_DELIMITERS, key=agreement)


def _delimited(file: Path) -> dict[str, Grid]:
    content = _text(file)
    delimiter = _delimiter(content)
    literal = delimiter == "\t" and _quotes_are_text(content)
    options = {"quoting": csv.QUOTE_NONE} if literal else {"strict": True, "skipinitialspace": True}
    rows: Rows = list(islice(_records(content, delimiter, **options), MAX_ROWS + 2))
    _within_limit(len(rows) - 1)
    return {"": Grid(rows)}


def _quotes_are_text(tab_separated: str) -> bool:
    """Many such files quote nothing. Then their quotes do not pair up, or a pair would swallow whole rows."""
    try:
        rows = _records(tab_separated, "\t", strict=True) if '"' in tab_separated else ()
        return any("\n" in cell and "\t" in cell for _, cells in rows for cell in cells)
    except NurukError:
        return True


def _json_values(content: str) -> Iterator[tuple[int, Any]]:
    """One value, or one after another: a .json file often holds lines. Numbers stay as they were typed."""
    decoder = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None, strict=False)
    line, counted, at = 1, 0, 0
    while (at := _BLANK_SPACE.match(content, at).end()) < len(content):  # type: ignore[union-attr]
        line, counted = line + content.count("\n", counted, at), at
        try:
            value, at = decoder.raw_decode(content, at)
        except json.JSONDecodeError as error:
            raise NurukError(f"it is not valid JSON at line {error.lineno}: {error.msg}.") from None
        except RecursionError:
            raise NurukError(f"the JSON at line {line} is nested too deeply.") from None
        yield line, value


def _from_objects(numbered: Iterable[tuple[int, Any]], unit: str) -> Grid:
    objects = list(numbered)
    _within_limit(len(objects))
    if odd := [number for number, value in objects if not isinstance(value, dict)]:
        raise NurukError(f'{unit} {odd[0]} is not an object such as {{"text": …, "label": …}}.')
    names = list({name: None for _, value in objects for name in value})
    if len(names) * len(objects) > _MAX_CELLS:
        raise NurukError(f"it has more than {_MAX_CELLS:,} cells, which is the limit.")
    return Grid([(number, [value.get(name) for name in names]) for number, value in objects], unit, names)


def _json(file: Path) -> dict[str, Grid]:
    values = list(islice(_json_values(_text(file)), MAX_ROWS + 1))
    whole = values[0][1] if len(values) == 1 else None
    if isinstance(whole, list):
        return {"": _from_objects(enumerate(whole, 1), "record")}
    if isinstance(whole, dict):
        lists = {name: one for name, one in whole.items() if one and isinstance(one, list)}
        if parts := {name: one for name, one in lists.items() if isinstance(one[0], dict)}:
            return {name: _from_objects(enumerate(one, 1), "record") for name, one in parts.items()}
        if whole and all(isinstance(column, list | dict) for column in whole.values()):
            return {"": _from_objects(enumerate(_by_row(whole), 1), "record")}
    return {"": _from_objects(values, "line")}


def _by_row(columns: dict[str, Any]) -> Iterable[dict[str, Any]]:
    """Pandas writes JSON a column at a time."""
    rows: dict[Any, dict[str, Any]] = {}
    for name, column in columns.items():
        for row, value in column.items() if isinstance(column, dict) else enumerate(column):
            rows.setdefault(row, {})[name] = value
    return rows.values()


def _parquet(file: Path) -> dict[str, Grid]:
    try:
        opened = parquet.ParquetFile(file)
        _within_limit(opened.metadata.num_rows)
        flat = [field.name for field in opened.schema_arrow if not pyarrow.types.is_nested(field.type)]
        return {"": _from_objects(enumerate(opened.read(flat).to_pylist(), 1), "row")}
    except pyarrow.ArrowException:
        raise NurukError("it is not a Parquet file, or it is damaged.") from None


def _check_workbook_size(file: Path) -> None:
    """A sheet is read whole, up to its farthest cell."""
    with zipfile.ZipFile(file) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > _MAX_UNPACKED_BYTES:
            raise NurukError(f"it unpacks to over {_MAX_UNPACKED_BYTES // 10**6:,} MB, which is the limit.")
        for name in filter(re.compile(r"xl/worksheets/[^/]+\.xml").fullmatch, archive.namelist()):
            corner = re.search(rb'<dimension ref="\w+:([A-Z]+)(\d+)"', archive.open(name).read(4096))
            width = sum((letter - 64) * 26**at for at, letter in enumerate(corner[1][::-1])) if corner else 0
            if corner and width * int(corner[2]) > _MAX_CELLS:
                raise NurukError(
                    f"a sheet reaches to cell {(corner[1] + corner[2]).decode()}, "
                    f"past the limit of {_MAX_CELLS:,} cells; copy the table to a new workbook."
                )


def _sheet(sheet: Any) -> Grid:
    _within_limit(sheet.height - 1)
    rows = sheet.to_python(skip_empty_area=False)
    # A label is often merged down beside all of its texts.
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or []:
        for row in rows[top + 1 : bottom + 1]:
            row[left : left + 1] = rows[top][left : left + 1]
    return Grid(list(enumerate(rows, 1)), "row")


def _workbook(file: Path) -> dict[str, Grid]:
    try:
        _check_workbook_size(file)
        with CalamineWorkbook.from_path(file) as book:
            shown = [
                sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible
            ]
            return {name: _sheet(book.get_sheet_by_name(name, load_merged_cells=True)) for name in shown}
    except zipfile.BadZipFile, zlib.error, EOFError, CalamineError:
        raise NurukError("the workbook is damaged, has a password, or is not xlsx; save it again.") from None


READERS: dict[str, Callable[[Path], dict[str, Grid]]] = {
    ".csv": _delimited,
    ".tsv": _delimited,
    ".txt": _delimited,
    ".xlsx": _workbook,
    ".json": _json,
    ".jsonl": _json,
    ".parquet": _parquet,
}


def read_grids(file: Path) -> dict[str, Grid]:
    """Each sheet of a workbook or list of a JSON file, by name; other files have one, without a name."""
    if file.suffix.lower() not in READERS:
        raise NurukError(f"only files that end in {', '.join(READERS)} are read; save it as one of them.")
    try:
        size = file.stat().st_size
        if not size:
            raise NurukError("it is empty.")
        if size > MAX_BYTES:
            raise NurukError(f"it is over {MAX_BYTES // 10**6} MB, which is the limit; give a sample of it.")
        return READERS[file.suffix.lower()](file)
    except OSError as error:
        raise NurukError(f"it cannot be read ({error.strerror or error}).") from None


def as_text(cell: Any) -> str | None:
    """A cell as a person would see it, or None for a list or an object."""
    if isinstance(cell, str):
        return cell
    if cell is None or cell != cell:
        return ""
    if isinstance(cell, list | dict | bytes):
        return None
    if isinstance(cell, bool):
        return str(cell).lower()
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))  # a workbook keeps every number as a float
    return cell.isoformat() if isinstance(cell, datetime.date | datetime.time) else str(cell)
