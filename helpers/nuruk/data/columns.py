"""Finding the header of a user's table, and its columns of texts and labels."""

import random
from collections import Counter
from typing import Any, NamedTuple

from nuruk import text
from nuruk.data.grids import Grid, Rows, as_text
from nuruk.errors import NurukError

_NAMES = {
    "text": "text sentence utterance query question document review message content comment title input "
    "문장 텍스트 발화 발화문 질문 질의 내용 본문 리뷰 댓글 제목 입력 문의 문의내용",
    "label": "label intent class category target topic sentiment tag "
    "라벨 레이블 의도 인텐트 분류 카테고리 범주 주제 유형 감정 클래스 정답",
}
_HEADER_WITHIN = 30
_SAMPLE_ROWS = 2000
_BLANKS = "".join(filter(str.isspace, map(chr, range(0x3001)))) + "\u200b\u200c\u2060\ufeff"


class Layout(NamedTuple):
    """`body` is the rows under the header. `header` is its number, unless both of its names were known."""

    names: list[str]
    text: int
    label: int
    body: Rows
    header: int | None = None


class NoTable(NurukError):
    """The grid holds nothing like texts with labels, as a sheet of notes does not."""


def tidy(cell: Any) -> str:
    return text.normalize((as_text(cell) or "").strip(_BLANKS))


def _named(names: list[str], role: str, chosen: str) -> list[int]:
    if chosen:
        exact = [at for at, name in enumerate(names) if name == tidy(chosen)]
        return exact or [at for at, name in enumerate(names) if name and _key(name) == _key(chosen)]
    usual = {name + ending for name in _NAMES[role].split() for ending in ("", "s")}
    return [at for at, name in enumerate(names) if _key(name) in usual]


def _key(name: str) -> str:
    return text.match_key(name) or name


def _column(rows: Rows, at: int) -> list[str]:
    return [value for _, cells in rows if at < len(cells) and (value := tidy(cells[at]))]


def _looks_like(values: list[str], role: str) -> bool:
    """Labels recur. Texts mostly do not, and hold words, where ids and dates hold digits."""
    distinct = set(values)
    if role == "label":
        return 2 <= len(distinct) <= len(values) / 2
    wordy = sum(sum(map(str.isalpha, value)) > 2 * sum(map(str.isdigit, value)) for value in values)
    return len(distinct) > len(values) / 2 and wordy > len(values) / 2


def _header(rows: Rows, chosen: dict[str, str]) -> tuple[list[str], Rows, int | None]:
    """Before the data, the row with the most known names, or else the first that is as full as most."""
    top = [[tidy(cell) for cell in cells] for _, cells in rows[:_HEADER_WITHIN]]
    filled = [sum(map(bool, cells)) for cells in top]
    if max(filled) < 2:
        raise NoTable("it has only one column; a text and a label are needed, side by side.")

    def is_data(at: int) -> bool:
        """A label recurs further down its column. A header does only where it is repeated whole."""
        below = [row for row in rows[at + 1 : _SAMPLE_ROWS] if row[1] != rows[at][1]]
        return any(cell in _column(below, column) for column, cell in enumerate(top[at]))

    usual = Counter(count for count in filled if count > 1).most_common(1)[0][0]
    # An index column has no name, so a header can be less full than the rows under it.
    full = [at for at, count in enumerate(filled) if count >= max(2, usual - 1)]
    data = next(filter(is_data, full), len(top))
    known = {
        at: sum(bool(_named(top[at], role, name)) for role, name in chosen.items())
        for at in range(len(top))
        if filled[at] > 1 and at <= data
    }
    named = [at for at, count in known.items() if count == 2]
    if named:
        return top[named[0]], rows[named[0] + 1 :], None
    if not (leading := [at for at in full if at < data]):
        return [""] * max(map(len, top)), rows[data:], None
    header = max(leading, key=known.__getitem__)
    return top[header], rows[header + 1 :], rows[header][0]


def find_layout(grid: Grid, text_column: str = "", label_column: str = "") -> Layout:
    """Columns go by the names given, then by usual names, then by what they hold. Blank names are numbers."""
    rows = [row for row in grid.rows if any(map(tidy, row[1]))]
    if not rows:
        raise NoTable("it has no rows.")
    chosen = {"text": text_column, "label": label_column}
    names, body, header = _header(rows, chosen) if grid.names is None else (grid.names, rows, None)
    if not body:
        raise NoTable("it has a header and no rows.")
    names = [tidy(name) or str(at) for at, name in enumerate(names, 1)]
    spread = random.Random(0).sample(body, min(len(body), _SAMPLE_ROWS))  # a file is often sorted by label
    used = [at for at in range(len(names)) if _column(spread, at)]
    listed = ", ".join(repr(names[at][:40]) for at in used[:30])
    found = {role: _named(names, role, name) for role, name in chosen.items()}
    for role, other in (("text", "label"), ("label", "text")):
        option = f"--{role}-column ({role}_column in Python)"
        if chosen[role] and not found[role]:
            raise NoTable(f"it has no column {chosen[role]!r}, only {listed}.")
        if not chosen[role]:
            found[role] = [at for at in found[role] if not (chosen[other] and at in found[other])]
        if len(found[role]) > 1:
            found[role] = [at for at in found[role] if at in used]
        free = [at for at in used if at not in found[other]]
        found[role] = found[role] or [at for at in free if _looks_like(_column(spread, at), role)]
        if len(found[role]) != 1:
            kind = NurukError if found[role] else NoTable
            raise kind(f"it is not clear which column holds the {role}s. Name one of {listed} with {option}.")
    if found["text"] == found["label"]:
        raise NurukError("the texts and the labels cannot be the same column.")
    return Layout(names, found["text"][0], found["label"][0], body, header)
