"""BLEU-1, ROUGE-1, ROUGE-2 and chrF, from 0 to 100, on tokens that keep Hangul and umlauts."""

from collections.abc import Sequence
from types import SimpleNamespace

import pandas as pd
lazy from rouge_score.rouge_scorer import RougeScorer
lazy from sacrebleu import BLEU, CHRF

from nuruk import text
from nuruk.errors import NurukError

BY_WORDS = "_words"


def overlap_rows(predictions: Sequence[str | None], references: Sequence[str], language: str) -> pd.DataFrame:
    """Each pair's ROUGE F-measures, and the counts that corpus BLEU is made of. No prediction scores 0."""
    if len(predictions) != len(references) or not len(references):
        raise NurukError(f"Got {len(predictions)} predictions and {len(references)} references.")
    # The package's own tokeniser keeps only a to z and digits.
    rouge = RougeScorer(["rouge1", "rouge2"], tokenizer=SimpleNamespace(tokenize=str.split))
    bleu = BLEU(max_ngram_order=1, tokenize="none", effective_order=True)
    rows = []
    for pair in zip(predictions, references, strict=True):
        ours, theirs = (" ".join(text.tokens(t, language)) if isinstance(t, str) else "" for t in pair)
        counts = bleu.sentence_score(ours, [theirs])
        scores = {name: 100 * score.fmeasure for name, score in rouge.score(theirs, ours).items()}
        rows.append(
            {**scores, "matches": counts.counts[0], "length": counts.sys_len, "wanted": counts.ref_len}
        )
    return pd.DataFrame(rows)


def answer_rows(predictions: Sequence[str | None], references: Sequence[str], language: str) -> pd.DataFrame:
    """`overlap_rows`, and `accuracy`: whether the answer is the reference, case and punctuation aside.

    Korean also gets each overlap column counted in words, with the ending "_words".
    """
    rows = overlap_rows(predictions, references, language)
    if language == "ko":
        rows = rows.join(overlap_rows(predictions, references, "en").add_suffix(BY_WORDS))
    pairs = zip(predictions, references, strict=True)
    return rows.assign(accuracy=[float(text.match_key(a or "") == text.match_key(b)) for a, b in pairs])


def bleu1(rows: pd.DataFrame, ending: str = "") -> float:
    matches, length, wanted = (int(rows[name + ending].sum()) for name in ("matches", "length", "wanted"))
    return min(100.0, BLEU.compute_bleu([matches], [length], length, wanted, max_ngram_order=1).score)


def chrf(translations: Sequence[str | None], references: Sequence[str]) -> float:
    """Corpus chrF, which counts runs of characters and so needs no tokeniser."""
    return CHRF().corpus_score([one or "" for one in translations], [list(references)]).score


def overlap_scores(
    predictions: Sequence[str | None], references: Sequence[str], language: str = "ko"
) -> dict[str, float]:
    """Corpus BLEU-1 and mean ROUGE. Korean is counted in morphemes, other languages in words."""
    rows = overlap_rows(predictions, references, language)
    return {"bleu1": bleu1(rows), "rouge1": float(rows.rouge1.mean()), "rouge2": float(rows.rouge2.mean())}
