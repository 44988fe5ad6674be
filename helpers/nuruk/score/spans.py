"""Keyword spans from a BIO tagger."""

from collections.abc import Sequence

from nuruk import batching, forward, models
from nuruk.steps import saved
from nuruk.text.words import Span

TAGS = ["O", "KB", "KI"]  # outside, keyword begin, keyword inside
OUTSIDE, BEGIN, INSIDE = range(3)


def encode(model: models.Model, texts: Sequence[str]) -> tuple[list[batching.Encoded], list[list[Span]]]:
    """Tokens, and the characters that each covers, less the space that some tokenisers count as a word's."""
    encoding = models.tokenizer(model)(list(texts), truncation=True, return_offsets_mapping=True)
    offsets = [
        [(end - len(text[start:end].lstrip()), end) for start, end in covered]
        for text, covered in zip(texts, encoding["offset_mapping"], strict=True)
    ]
    return batching.rows_of(encoding), offsets


def to_tags(offsets: Sequence[Span], spans: Sequence[Span]) -> list[int]:
    tags = [OUTSIDE if start < end else batching.IGNORED for start, end in offsets]
    for first, last in spans:
        covered = [at for at, (start, end) in enumerate(offsets) if start < last and end > first]
        for at in covered:
            tags[at] = BEGIN if at == covered[0] else INSIDE
    return tags


def to_spans(offsets: Sequence[Span], tags: Sequence[int]) -> list[Span]:
    spans: list[Span] = []
    previous = OUTSIDE
    for (start, end), tag in zip(offsets, tags, strict=True):
        if start == end:
            continue
        if tag == INSIDE and previous != OUTSIDE:
            spans[-1] = (spans[-1][0], end)
        elif tag != OUTSIDE:
            spans.append((start, end))
        previous = tag
    return spans


@saved
def tagged_spans(model: models.Model, texts: list[str]) -> list[list[Span]]:
    rows, offsets = encode(model, texts)
    rows = [{**row, "labels": [OUTSIDE] * len(row["input_ids"])} for row in rows]
    logits = forward.read(models.resident(model, "tagger"), models.tokenizer(model).pad_token_id, rows)
    return [to_spans(where, row.argmax(-1).tolist()) for where, row in zip(offsets, logits, strict=True)]
