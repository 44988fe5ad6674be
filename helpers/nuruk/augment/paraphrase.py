"""Paper 4: controlled paraphrases. A candidate keeps its original's `source`, `label` and `keywords`."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from nuruk import llm, prompts
from nuruk.augment.candidates import candidate_rows
from nuruk.dealing import in_turns
from nuruk.llm.lists import unwrapped

_TOKENS_A_LINE = {"en": 24, "ko": 64}
_SCORE_MARK = "|"
_ROOM_FOR_SCORES = 2  # with no example to follow, a model also adds remarks


def numbered(lines: Sequence[str]) -> str:
    return "\n".join(f"{number}. {line}" for number, line in enumerate(lines, 1))


def token_limit(lines: int, language: str) -> int:
    return lines * _TOKENS_A_LINE[language]


def list_candidates(
    model: llm.LLM,
    rows: pd.DataFrame,
    asked: Sequence[llm.Prompt],
    count: int,
    language: str,
    seed: int,
    room: int = 1,
) -> pd.DataFrame:
    """Up to `count` lines of each row's reply, with the row's `text` as their `parent`."""
    limit = room * token_limit(count, language)
    replies = model.generate(asked, max_new_tokens=limit, temperature=0.9, seed=seed)
    llm.texts_of(replies)
    lines = [llm.parse_list(reply)[:count] for reply in replies]
    return candidate_rows(rows, lines, parent=rows.text, model=model.name)


@dataclass(frozen=True)
class Paraphraser:
    """`self_scoring` is the paper's single prompt: no examples, and a score beside each line."""

    model: llm.LLM
    language: str = "en"
    seed: int = 0
    keyword_control: bool = True
    self_scoring: bool = False

    def prompts_for(self, rows: pd.DataFrame, count: int) -> list[list[llm.Message]]:
        wording = prompts.load("paraphrase", self.language)

        def request(text: str, keywords: Sequence[str], count: int) -> str:
            lines = [wording["request"].format(count=count, text=text)]
            if keywords and self.keyword_control:
                lines.append(wording["keyword_rule"].format(keywords=", ".join(keywords)))
            if self.self_scoring:
                lines.append(wording["score_rule"].format(mark=_SCORE_MARK))
            return "\n".join(lines)

        shots = [] if self.self_scoring else wording["examples"]
        examples = [
            (request(s["text"], s["keywords"], len(lines)), numbered(lines))
            for s in shots
            if (lines := s["paraphrases"][:count])
        ]
        return [llm.few_shot(request(row.text, row.keywords, count), examples) for row in rows.itertuples()]

    def rewrite(self, rows: pd.DataFrame, count: int) -> pd.DataFrame:
        room = _ROOM_FOR_SCORES if self.self_scoring else 1
        asked = self.prompts_for(rows, count)
        candidates = list_candidates(self.model, rows, asked, count, self.language, self.seed, room)
        if not self.self_scoring:
            return candidates
        lines = [_line_and_score(line) for line in candidates.text]
        scores = pd.Series([score for _, score in lines], dtype=float)
        return candidates.assign(text=[line for line, _ in lines], similarity=scores)

    def rate(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Add `similarity`, the model's 0 to 10 for `text` against `source`; missing if it gave none."""
        if self.self_scoring:
            return rows
        wording = prompts.load("paraphrase", self.language)
        ask = wording["judge_request"].format
        examples = [(ask(**shot), str(shot["score"])) for shot in wording["judge_examples"]]
        asked = [
            llm.few_shot(ask(source=row.source, text=row.text), examples, wording["judge_instruction"])
            for row in rows.itertuples()
        ]
        return rows.assign(similarity=pd.Series(llm.rate(self.model, asked), index=rows.index, dtype=float))


def _line_and_score(line: object) -> tuple[str | None, float | None]:
    if not isinstance(line, str):
        return None, None
    sentence, mark, score = line.rpartition(_SCORE_MARK)
    return (unwrapped(sentence), llm.parse_score(score)) if mark else (line, None)


def best(candidates: pd.DataFrame, count: int, seed: int) -> pd.DataFrame:
    """Up to `count` rows: each source's best candidate, then its second best, and so on.

    Candidates without a `similarity` come last, and ties fall at random.
    """
    ranked = candidates.sample(frac=1, random_state=seed)
    if "similarity" in ranked:
        ranked = ranked.sort_values("similarity", ascending=False, kind="stable")
    return in_turns(ranked, "source").head(max(0, count))
