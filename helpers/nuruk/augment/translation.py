"""Paper 3: translating sentence by sentence, and putting the text back together as it was laid out."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from nuruk import llm, text

type Pieces = list[tuple[str, bool]]
MAX_NEW_TOKENS = 200
_MAX_WORDS = 60  # a longer sentence is translated in parts, so that none is cut
_LAYOUT = r"\s*\n\s*|\s*(?<!\w)_+(?!\w)\s*"  # line breaks, and the blanks in exam questions
PLAIN = re.compile(f"({_LAYOUT})")
CAPTIONED = re.compile(rf"(^[^:\n]{{1,40}}: |{_LAYOUT})", re.MULTILINE)  # speakers and infobox fields
TEMPLATE = re.compile(rf"((?:: *)?\{{\w+\}}|{_LAYOUT})")
_CAPTIONED_SOURCES = ("samsum", "wikibio")


def pieces(document: str, protected: re.Pattern[str] = PLAIN) -> Pieces:
    """The document as (piece, whether to translate it), in order."""
    found: Pieces = []
    for position, part in enumerate(protected.split(document)):
        if position % 2 or not any(map(str.isalpha, part)):
            found += [(part, False)] if part else []
            continue
        for number, sentence in enumerate(_short_sentences(part)):
            found += [(" ", False)] * bool(number) + [(sentence, any(map(str.isalpha, sentence)))]
    return found


def _short_sentences(paragraph: str) -> list[str]:
    sentences = (sentence.split() for sentence in text.sentences(paragraph))
    return [
        " ".join(words[at : at + _MAX_WORDS])
        for words in sentences
        for at in range(0, len(words), _MAX_WORDS)
    ]


def _rejoined(parts: Pieces, done: dict[str, str]) -> str | None:
    if all(piece in done for piece, wanted in parts if wanted):
        return "".join(done[piece] if wanted else piece for piece, wanted in parts)
    return None


@dataclass(frozen=True)
class Translator:
    """`request` is the prompt for one sentence, with {text} in it.

    One of several lines is for an LLM, which may go on with remarks or examples, so its reply is one line.
    """

    model: llm.LLM
    request: str

    def _sentences(self, documents: Sequence[Pieces]) -> dict[str, str]:
        """Each sentence's translation, but for those that failed or ran on."""
        sentences = list(dict.fromkeys(piece for parts in documents for piece, wanted in parts if wanted))
        asked = [self.request.format(text=sentence) for sentence in sentences]
        stop = "\n" if "\n" in self.request else ()
        replies = self.model.generate(asked, max_new_tokens=MAX_NEW_TOKENS, temperature=0, stop=stop)
        return {
            sentence: translated
            for sentence, translated, reply in zip(sentences, llm.texts_of(replies), replies, strict=True)
            if translated and not reply.cut_off
        }

    def documents(self, documents: Sequence[Pieces]) -> list[str | None]:
        """Translate documents that are in pieces. One is None if any of its sentences failed or ran on."""
        done = self._sentences(documents)
        return [_rejoined(parts, done) for parts in documents]

    def rows(self, rows: pd.DataFrame, labelled_sources: Sequence[str]) -> pd.DataFrame:
        """Translate each row's texts. Labels are left for a fixed table.

        Adds `whole`, and `sentences`: each English sentence with its translation.
        """
        cells: list[tuple[int, str, str]] = []
        records = rows.to_dict("records")
        for number, row in enumerate(records):
            cells.append((number, "text", row["text"]))
            if row["source"] not in labelled_sources:
                cells.append((number, "target", row["target"]))
            if isinstance(row.get("options"), list):
                cells.append((number, "question", row["question"]))
                cells += [(number, "options", option) for option in row["options"]]
                row["options"] = []
            row["whole"], row["sentences"] = True, []
        documents = [
            pieces(
                value, CAPTIONED if column == "text" and records[n]["source"] in _CAPTIONED_SOURCES else PLAIN
            )
            for n, column, value in cells
        ]
        done = self._sentences(documents)
        for (number, column, _), parts in zip(cells, documents, strict=True):
            row, translated = records[number], _rejoined(parts, done)
            row["sentences"] += [(piece, done[piece]) for piece, wanted in parts if wanted and piece in done]
            row[column] = [*row[column], translated] if column == "options" else translated
            row["whole"] &= translated is not None
        return pd.DataFrame(records, index=rows.index)

    def templates(self, templates: dict[str, list[str]]) -> dict[str, list[str]]:
        """Translate templates around their slots, leaving out any that fails or gains a brace."""
        originals = [(source, template) for source, own in templates.items() for template in own]
        translated = self.documents([pieces(template, TEMPLATE) for _, template in originals])
        result: dict[str, list[str]] = {source: [] for source in templates}
        for (source, original), template in zip(originals, translated, strict=True):
            if template and re.findall("[{}]", template) == re.findall("[{}]", original):
                result[source].append(template)
        return result
