"""Reading a score out of a model's reply."""

import re

from nuruk.llm.reasoning import strip_reasoning

_NUMBER = r"[-−]?(?:\d+(?:[.,]\d+)?|(?<![\w.])\.\d+)"
_SCALE = re.compile(
    rf"(?:/|out of)\s*(?P<after>{_NUMBER})\s*점?|(?P<before>{_NUMBER})\s*점\s*(?:만점에?|중)"
    r"|\b[01]\s*점?\s*(?:-|–|~|to|and|에서|부터)\s*(?P<range>10+|5)(?!\d)\s*점?",
    re.IGNORECASE,
)
_SCALE_MARK = "\0"
_CAPTION = r"score|rating|similarity|toxicity|answer|점수|유사도|유해성"
# Any other number is part of the prose, as in "sentence 2" or "7시".
_SCORE = re.compile(
    rf"^\W*?({_NUMBER})[.\s]*$"
    rf"|(?:(?:{_CAPTION})(?: is| of|[은는])?[\s:=()]*|{_SCALE_MARK}[\s,:)]*)({_NUMBER})"
    rf"(?![.,]?\d|\s*(?:%|[-–~]\s*\d|(?:or|to) \d))"
    rf"|(?<![\d.,~–−-])({_NUMBER})\s*(?:점|{_SCALE_MARK})",
    re.IGNORECASE | re.MULTILINE,
)


def parse_score(text: str | None, *, low: float = 0, high: float = 10) -> float | None:
    """The score in a reply. None if there is none, there are several, or it is not on the scale."""
    text = (strip_reasoning(text or "") or "").replace("*", "")
    if any(_value(scale[scale.lastgroup or 0]) != high for scale in _SCALE.finditer(text)):
        return None
    numbers = {_value("".join(groups)) for groups in _SCORE.findall(_SCALE.sub(_SCALE_MARK, text))}
    if len(numbers) != 1:
        return None
    (score,) = numbers
    return score if low <= score <= high else None


def _value(number: str) -> float:
    return float(number.replace(",", ".").replace("−", "-"))
