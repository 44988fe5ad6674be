"""Words that a language model itself would put into a blank."""

from nuruk import models
from nuruk.score.cloze import read_blanks
from nuruk.steps import saved


@saved
def likely_words(model: models.Model, texts: list[str], count: int) -> list[str]:
    """Whole words, ranked by their mean logit at the blank, so that each suits all of the texts."""
    tokenizer = models.tokenizer(model)
    words: list[str] = []
    for token in read_blanks(model, texts, None).mean(0).argsort(descending=True).tolist():
        word = tokenizer.decode(token).strip()
        if word.isalpha() and tokenizer(f" {word}", add_special_tokens=False)["input_ids"] == [token]:
            words.append(word)
        if len(words) == count:
            break
    return words
