"""Putting other words in place of keywords."""

from nuruk.text.characters import normalize
from nuruk.text.keywords import keyword_spans
from nuruk.text.particles import fill


def replaced(sentence: str, replacements: dict[str, str]) -> str:
    """Each keyword replaced wherever it stands, and the Korean particle after it made to agree."""
    sentence = normalize(sentence)
    spans = [(*span, new) for old, new in replacements.items() for span in keyword_spans(sentence, old)]
    literals, values, reached = [], [], 0
    for start, end, new in sorted(spans, key=lambda span: (span[0], -span[1])):
        if start >= reached:
            literals.append(sentence[reached:start])
            values.append(new)
            reached = end
    escaped = (part.replace("{", "{{").replace("}", "}}") for part in [*literals, sentence[reached:]])
    return fill("{}".join(escaped), *values)
