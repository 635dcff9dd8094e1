"""Reads a CSV file as an LMS or a spreadsheet saved it."""

import csv
import io
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from autograder.checker.errors import UserError

MAX_BYTES = 10 << 20


@dataclass(frozen=True)
class Table:
    headings: list[str]
    rows: list[tuple[int, list[str]]]  # each with the number of its last line


def read_table(path: Path, known: Callable[[list[str]], int]) -> Table | None:
    """Return None if no line is the headings. `known` counts the headings in a row, and is 0 for others."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise UserError(f"{path} is over {MAX_BYTES >> 20} MB, which is too large for a class's sheet.")
        lines = io.StringIO(path.read_text(encoding="utf-8-sig")).readlines()
    except UnicodeError:
        raise UserError(f'{path} is not UTF-8 text. Save it as "CSV UTF-8".') from None
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from None

    # The headings may stand below a title, and they show which separator the spreadsheet chose.
    for start in range(min(len(lines), 20)):
        readers = [
            csv.reader(lines[start:], delimiter=mark, skipinitialspace=True, strict=True) for mark in ",;\t|"
        ]
        headings, reader = max(((_first_row(r), r) for r in readers), key=lambda pair: known(pair[0]))
        if known(headings):
            try:
                return Table(headings, [(start + reader.line_num, row) for row in reader])
            except csv.Error as error:
                where = f"{path}, line {start + reader.line_num}"
                raise UserError(f"{where}: {error}. Check its quotes.") from None
    return None


def _first_row(reader: Iterator[list[str]]) -> list[str]:
    try:
        return next(reader, [])
    except csv.Error:
        return []
