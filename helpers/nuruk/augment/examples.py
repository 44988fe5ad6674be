"""Beyond paper 4: asking for new sentences of a label, not for paraphrases of one sentence."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from nuruk import llm, prompts
from nuruk.augment.paraphrase import list_candidates, numbered

_SHOWN = 4
_RIVALS_SHOWN = 2


@dataclass(frozen=True)
class ExampleWriter:
    """With `rivals`, each request also shows the label that its own is most easily confused with."""

    model: llm.LLM
    language: str = "en"
    rivals: Mapping[str, str] | None = None
    seed: int = 0

    def prompts_for(self, rows: pd.DataFrame, count: int) -> list[list[llm.Message]]:
        """One request a row, which shows it among others of its label."""
        wording, picker = prompts.load("paraphrase", self.language), random.Random(self.seed)

        def shown(part: str, label: str, texts: Sequence[str]) -> str:
            lines = "\n".join(f"- {line}" for line in texts)
            return wording[part].format(label=str(label).replace("_", " "), texts=lines)

        def request(
            label: str, texts: Sequence[str], rival: str, rival_texts: Sequence[str], count: int
        ) -> str:
            contrast = [shown("rival_texts", rival, rival_texts)] if self.rivals else []
            closing = wording["more_request"].format(label=str(label).replace("_", " "), count=count)
            return "\n".join([*contrast, shown("label_texts", label, texts), closing])

        def some(texts: list[str], most: int) -> list[str]:
            return picker.sample(texts, min(most, len(texts)))

        examples = [
            (request(s["label"], s["texts"], s["rival"], s["rival_texts"], len(more)), numbered(more))
            for s in wording["label_examples"]
            if (more := s["more"][:count])
        ]
        by_label = rows.groupby("label").text.agg(list)
        asked = []
        for row in rows.itertuples():
            others = some([line for line in by_label[row.label] if line != row.text], _SHOWN - 1)
            rival = self.rivals[row.label] if self.rivals else row.label
            asked.append(
                request(row.label, [*others, row.text], rival, some(by_label[rival], _RIVALS_SHOWN), count)
            )
        return [llm.few_shot(one, examples) for one in asked]

    def write(self, rows: pd.DataFrame, count: int) -> pd.DataFrame:
        return list_candidates(
            self.model, rows, self.prompts_for(rows, count), count, self.language, self.seed
        )
