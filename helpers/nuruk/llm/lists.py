"""Reading a list out of a model's reply."""

import json
import re

from nuruk.llm.reasoning import strip_reasoning
from nuruk.llm.types import Reply
from nuruk.text.characters import normalize

# At most three digits, and none straight after the dot: "2024. 3. 5." is a date and "3.5도" a number.
_NUMBERED = re.compile(
    r"(?:#+ )?(?P<bold>\*\*)?(?:(?:문장|예시|sentence|paraphrase|option) ?)?"
    r"(?:\d{1,3}(?:\.(?!\d)|\)|:(?!\d))|\(\d{1,3}\)|\[\d{1,3}\]|[①-⑳])\s*",
    re.IGNORECASE,
)
_BULLETED = re.compile(r"[-*+–](?:\s+|$|(?=[가-힣]))|[•·▪◦]\s*")
_WRAPPERS = [("**", "**"), ("__", "__"), *zip("*`\"'“‘「『", "*`\"'”’」』", strict=True)]
_RULE_OR_FENCE = re.compile(r"```.*|[-*_=]{3,}")
_BOLD_CAPTION = re.compile(r"\*\*[^*]+(?:\*\*:|:\*\*)\s*")
_QUOTED_WITH_COMMENT = re.compile(r'(["“][^"“”]+["”])\s*(?:,|\([^()]*\))')
_JSON_STRING = r'"(?:[^"\\\n]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*"'
_JSON_ARRAY = re.compile(rf"^(?:\{{\s*{_JSON_STRING}\s*:\s*)?\[((?:\s*{_JSON_STRING}\s*,?)+)", re.MULTILINE)
_COURTESY = re.compile(
    r"(?:물론(?:입니다|이죠|이에요)|(?:네, )?알겠습니다|sure|certainly|of course)[.!]?$"
    r"|도움이 되|(?:I )?hope (?:this|that|these) help|let me know if you",
    re.IGNORECASE,
)


def parse_list(reply: str | Reply | None, *, cut_off: bool = False) -> list[str]:
    """The items of a list, without marks, quotes, or remarks before and after.

    Given a whole `Reply`, or `cut_off=True`, an item that the token limit left unfinished is dropped.
    """
    if isinstance(reply, Reply):
        return parse_list(reply.text, cut_off=cut_off or reply.cut_off)
    text = normalize(strip_reasoning(reply or "") or "")
    raw = [line for line in text.split("\n") if not _RULE_OR_FENCE.fullmatch(line.strip())]
    if array := _JSON_ARRAY.search("\n".join(line.strip() for line in raw)):
        strings = (json.loads(string, strict=False) for string in re.findall(_JSON_STRING, array[1]))
        return [item for string in strings if (item := normalize(string).strip())]
    items = _marked_items(raw)
    if all(item is None for item in items):
        items = _unmarked_items([line.strip() for line in raw])
    if cut_off:  # only the last line can be unfinished, and it may be a remark
        items = items[:-1]
    return [bare for item in items if item and (bare := unwrapped(item))]


def _marked_items(lines: list[str]) -> list[str | None]:
    """Each line's item, or None for a line that is not one."""
    if any(re.match(r"\s*\d{1,3}\.[^\d\s*]", line) for line in lines):
        # In a list written "2.내일", the line "3.5일에는" is item 3.
        lines = [re.sub(r"^\s*\d{1,3}\.(?=\d)", r"\g<0> ", line) for line in lines]
    items: list[str | None] = []
    numbered_indent, in_notes = None, False
    for line in lines:
        body, indent = line.strip(), len(line) - len(line.lstrip())
        nested = numbered_indent is not None and indent > numbered_indent
        if _NUMBERED.match(body):
            numbered_indent, in_notes = indent, False
            items += map(_without_mark, _run_on_items(body))
        elif nested and body and _is_heading(items[-1]) and not _is_note(body):
            items[-1:] = [None, _without_mark(body)]
        elif _BULLETED.match(body) and not (nested or in_notes):
            items.append(_without_mark(body))
        else:
            in_notes |= numbered_indent is not None and body.rstrip("*").endswith(":")
            items.append(None)
    return items


def _is_heading(item: str | None) -> bool:
    return bool(item and re.fullmatch(r"\*\*[^*]*[^*.?!]\*\*:?|.*:", item))


def _is_note(line: str) -> bool:
    return bool(re.match(r"\(|[^:]{1,20}: ", _without_mark(line)))


def _run_on_items(line: str) -> list[str]:
    """Split "1. this 2. that", as models without line breaks write a list, but not a date like 2024. 2. 5."""
    first = re.match(r"(\d{1,3})([.)]) ", line)
    following = first and re.search(rf"(?<!\d\.) (?={int(first[1]) + 1}\{first[2]} \D)", line)
    return [line[: following.start()], *_run_on_items(line[following.end() :])] if following else [line]


def _without_mark(line: str) -> str:
    mark = _NUMBERED.match(line) or _BULLETED.match(line)
    if not mark:
        return line
    item = line[mark.end() :]
    if not mark.groupdict().get("bold"):
        return item
    return item.removeprefix("**") if item.startswith("**") else f"**{item}"  # "**1.** item" or "**1. item**"


def _unmarked_items(lines: list[str]) -> list[str | None]:
    """One item a line: the longest paragraph if any has several lines, since the others are remarks."""
    paragraphs: list[list[int]] = [[]]
    for number, line in enumerate(lines):
        if line and not line.rstrip("*").endswith((":", "：")) and not _COURTESY.match(line):
            paragraphs[-1].append(number)
        else:
            paragraphs.append([])
    longest = max(paragraphs, key=len)
    chosen = set(longest) if len(longest) > 1 else {number for part in paragraphs for number in part}
    return [line if number in chosen else None for number, line in enumerate(lines)]


def unwrapped(item: str) -> str:
    item = item.strip()
    if caption := _BOLD_CAPTION.match(item):
        return unwrapped(item[caption.end() :])
    if quoted := _QUOTED_WITH_COMMENT.fullmatch(item):
        return unwrapped(quoted[1])
    for opening, closing in _WRAPPERS:
        inner = item[len(opening) : -len(closing)]
        # In `"비" 말고 "눈"` the outer quotes are not a pair; in `'it's late'` they are.
        rivals = re.sub(r"(?<=[A-Za-z])['’](?=[A-Za-z])", "", inner)
        if inner and item.startswith(opening) and item.endswith(closing) and closing not in rivals:
            return unwrapped(inner)
    return item
