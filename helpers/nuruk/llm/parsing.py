"""Reading what a model wrote."""

import json
import re

from nuruk.llm.reasoning import strip_reasoning
from nuruk.llm.types import Reply
from nuruk.text.characters import normalize

# At most three digits, and none straight after the dot: "2024. 3. 5." is a date and "3.5도" a number.
_NUMBERED = re.compile(r"(?:\*\*)?(?:\d{1,3}(?:\.(?!\d)|\)|:\s)|\(\d{1,3}\)|\[\d{1,3}\]|[①-⑳])\s*")
_BULLETED = re.compile(r"[-*+–](?:\s+|$|(?=[가-힣]))|[•·▪◦]\s*")
_WRAPPERS = [("**", "**"), ("__", "__"), *zip("*`\"'“‘「『", "*`\"'”’」』", strict=True)]
_RULE_OR_FENCE = re.compile(r"```.*|[-*_=]{3,}")
_NUMBER = r"[-−]?(?:\d+(?:[.,]\d+)?|(?<![\w.])\.\d+)"
_SCALE = re.compile(
    rf"(?:/|out of)\s*(?P<after>{_NUMBER})|(?P<before>{_NUMBER})\s*점\s*(?:만점|중)"
    rf"|(?:between\s+)?\b[01]\s*점?\s*(?:-|–|~|to|and|에서|부터)\s*(?P<range>10+|5)(?!\d)",
    re.IGNORECASE,
)


def parse_list(reply: str | Reply | None, *, cut_off: bool = False) -> list[str]:
    """The items of a list, without marks, quotes, or remarks before and after.

    Given a whole `Reply`, or `cut_off=True`, an item that the token limit left unfinished is dropped.
    """
    if isinstance(reply, Reply):
        reply, cut_off = reply.text, cut_off or reply.cut_off
    text = normalize(strip_reasoning(reply or "") or "")
    lines = [line.strip() for line in text.split("\n") if not _RULE_OR_FENCE.fullmatch(line.strip())]
    if (array := _json_items("\n".join(lines))) is not None:
        return array
    if any(re.match(r"\d{1,3}\.[^\d\s*]", line) for line in lines):
        # In a list written "2.내일", the line "3.5일에는" is item 3.
        lines = [re.sub(r"^\d{1,3}\.(?=\d)", r"\g<0> ", line) for line in lines]
    items = [_item(part) for line in lines for part in _run_on_items(line)]
    if all(item is None for item in items):
        items = _unmarked_items(lines)
    if cut_off:  # only the last line can be unfinished, and it may be a remark
        items = items[:-1]
    return [bare for item in items if item and (bare := _unwrapped(item))]


def _json_items(text: str) -> list[str] | None:
    """The whole strings of a JSON array, even one that breaks off."""
    string = r'"(?:[^"\\\n]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*"'
    array = re.search(rf"^\[((?:\s*{string}\s*,?)+)", text, re.MULTILINE)
    if not array:
        return None
    items = (normalize(json.loads(item, strict=False)).strip() for item in re.findall(string, array[1]))
    return [item for item in items if item]


def _run_on_items(line: str) -> list[str]:
    """Split "1. this 2. that", as models without line breaks write a list, but not a date like 2024. 2. 5."""
    first = re.match(r"(\d{1,3})([.)]) ", line)
    following = first and re.search(rf"(?<!\d\.) (?={int(first[1]) + 1}\{first[2]} \D)", line)
    return [line[: following.start()], *_run_on_items(line[following.end() :])] if following else [line]


def _item(line: str) -> str | None:
    mark = _NUMBERED.match(line) or _BULLETED.match(line)
    if not mark:
        return None
    item = line[mark.end() :]
    if mark[0].startswith("**"):  # "**1.** item" or "**1. item**"
        item = item.removeprefix("**") if item.startswith("**") else item.removesuffix("**")
    return item


def _unmarked_items(lines: list[str]) -> list[str | None]:
    """One item a line: the longest paragraph if any has several lines, since the others are remarks."""
    paragraphs: list[list[int]] = [[]]
    for number, line in enumerate(lines):
        if line and not line.rstrip("*").endswith((":", "：")):
            paragraphs[-1].append(number)
        else:
            paragraphs.append([])
    longest = max(paragraphs, key=len)
    chosen = set(longest) if len(longest) > 1 else {number for part in paragraphs for number in part}
    return [line if number in chosen else None for number, line in enumerate(lines)]


def _unwrapped(item: str) -> str:
    item = item.strip()
    for opening, closing in _WRAPPERS:
        inner = item[len(opening) : -len(closing)]
        # In `"비" 말고 "눈"` the outer quotes are not a pair; in `'it's late'` they are.
        rivals = re.sub(r"(?<=[A-Za-z])['’](?=[A-Za-z])", "", inner)
        if inner and item.startswith(opening) and item.endswith(closing) and closing not in rivals:
            return _unwrapped(inner)
    return item


def parse_score(text: str | None, *, low: float = 0, high: float = 10) -> float | None:
    """The score in a reply. None if there is none, there are several, or it is not on the scale."""
    text = (strip_reasoning(text or "") or "").strip().split("\n\n")[0]
    if any(_value(scale[scale.lastgroup or 0]) != high for scale in _SCALE.finditer(text)):
        return None
    numbers = {_value(number) for number in re.findall(rf"(?<![A-Za-z\d]){_NUMBER}", _SCALE.sub(" ", text))}
    if len(numbers) != 1 or "%" in text:
        return None
    (score,) = numbers
    return score if low <= score <= high else None


def _value(number: str) -> float:
    return float(number.replace(",", ".").replace("−", "-"))
