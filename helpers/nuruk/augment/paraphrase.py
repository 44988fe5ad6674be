"""Paper 4: controlled paraphrases. A candidate keeps its original's `source`, `label` and `keywords`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from nuruk import llm, prompts

_TOKENS_A_SENTENCE = {"en": 24, "ko": 64}
_TOKENS_A_SCORE = 4


@dataclass(frozen=True)
class Paraphraser:
    model: llm.LLM
    language: str = "en"
    seed: int = 0

    def prompts_for(self, rows: pd.DataFrame, count: int) -> list[list[llm.Message]]:
        wording = prompts.load("paraphrase", self.language)

        def request(text: str, keywords: Sequence[str]) -> str:
            rule = "\n" + wording["keyword_rule"].format(keywords=", ".join(keywords)) if keywords else ""
            return wording["request"].format(count=count, text=text) + rule

        def numbered(shot: dict[str, Any]) -> str:
            return "\n".join(
                f"{number}. {line}" for number, line in enumerate(shot["paraphrases"][:count], 1)
            )

        examples = [(request(shot["text"], shot["keywords"]), numbered(shot)) for shot in wording["examples"]]
        return [llm.few_shot(request(row.text, row.keywords), examples) for row in rows.itertuples()]

    def rewrite(self, rows: pd.DataFrame, count: int) -> pd.DataFrame:
        """Up to `count` candidates for each row's `text`, which becomes their `parent`.

        A reply with no candidate leaves one row without text, so that the funnel counts it.
        """
        limit = count * _TOKENS_A_SENTENCE[self.language]
        replies = self.model.generate(
            self.prompts_for(rows, count), max_new_tokens=limit, temperature=0.9, seed=self.seed
        )
        llm.texts_of(replies)
        candidates = rows[["source", "label", "keywords"]].assign(
            parent=rows.text, model=self.model.name, text=[llm.parse_list(reply)[:count] for reply in replies]
        )
        return candidates.explode("text", ignore_index=True)

    def rate(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Add `similarity`, the model's 0 to 10 for `text` against `source`; missing if it gave none."""
        wording = prompts.load("paraphrase", self.language)
        ask = wording["judge_request"].format
        examples = [(ask(**shot), str(shot["score"])) for shot in wording["judge_examples"]]
        asked = [
            llm.few_shot(ask(source=row.source, text=row.text), examples, wording["judge_instruction"])
            for row in rows.itertuples()
        ]
        replies = self.model.generate(asked, max_new_tokens=_TOKENS_A_SCORE, temperature=0)
        scores = [llm.parse_score(answer) for answer in llm.texts_of(replies)]
        return rows.assign(similarity=pd.Series(scores, index=rows.index, dtype=float))


def best(candidates: pd.DataFrame, count: int, seed: int) -> pd.DataFrame:
    """Up to `count` rows: each source's best candidate, then its second best, and so on.

    Candidates without a `similarity` come last, and ties fall at random.
    """
    ranked = candidates.sample(frac=1, random_state=seed)
    if "similarity" in ranked:
        ranked = ranked.sort_values("similarity", ascending=False, kind="stable")
    turn = ranked.groupby("source").cumcount().to_numpy()
    return ranked.iloc[turn.argsort(kind="stable")[: max(0, count)]]
