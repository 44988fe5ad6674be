"""Words that a language model itself would put into a blank."""

from collections.abc import Iterable
from itertools import islice

from nuruk import models
from nuruk.score.cloze import read_blanks
from nuruk.steps import saved

_TOKENS_A_WORD = 8  # most of the likeliest tokens are pieces of words


def _whole_words(model: models.Model, ranked: Iterable[int], count: int) -> list[str]:
    tokenizer = models.tokenizer(model)
    words = (
        word
        for token in ranked
        if (word := tokenizer.decode(token).strip()).isalpha()
        and tokenizer(f" {word}", add_special_tokens=False)["input_ids"] == [token]
    )
    return list(islice(words, count))


@saved
def likely_words(model: models.Model, texts: list[str], count: int) -> list[str]:
    """Whole words, ranked by their mean logit at the blank, so that each suits all of the texts."""
    return _whole_words(
        model, read_blanks(model, texts, None).mean(0).argsort(descending=True).tolist(), count
    )


@saved
def likely_words_in_each(model: models.Model, texts: list[str], count: int) -> list[list[str]]:
    """Up to `count` whole words for the blank of each text."""
    ranked = read_blanks(
        model, texts, "suggesting", reduce=lambda logits, _: logits.topk(_TOKENS_A_WORD * count).indices
    )
    return [_whole_words(model, tokens, count) for tokens in ranked.tolist()]
