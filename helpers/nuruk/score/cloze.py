"""Classifying with a language model: which label word fills the blank?"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
lazy import torch
lazy from torch import Tensor

from nuruk import batching, forward, models
from nuruk.errors import NurukError
from nuruk.steps import saved, saved_folder

BLANK = "\0"


@dataclass(frozen=True)
class Cloze:
    """`verbalizers` holds one word a label, in the labels' order.

    A left-to-right model reads the template up to {mask}; a masked one reads all of it.
    """

    model: models.Model
    verbalizers: Sequence[str]
    template: str = "{sentence} {prompt} {mask} ."

    def text(self, sentence: str, prompt: str, word: str = BLANK) -> str:
        return self.template.format(sentence=sentence.replace(BLANK, " "), prompt=prompt, mask=word)

    def texts(self, prompt: str, sentences: Sequence[str]) -> list[str]:
        return [self.text(sentence, prompt.replace(BLANK, " ")) for sentence in sentences]

    def check(self, labels: Sequence[Any]) -> None:
        if len(labels) != len(self.verbalizers):
            raise NurukError(
                f"There are {len(self.verbalizers)} verbalizers for {len(labels)} labels. "
                f"Give one word for each of these, in this order: {', '.join(map(str, labels))}."
            )


def token_of(model: models.Model, word: str) -> int:
    tokenizer = models.tokenizer(model)
    tokens = tokenizer(f" {word.strip()}", add_special_tokens=False)["input_ids"]
    if len(tokens) != 1:
        pieces = " + ".join(tokenizer.decode(token).strip() or "␣" for token in tokens)
        raise NurukError(
            f"The verbalizer {word!r} is {len(tokens)} tokens of {model.name} ({pieces}), not one."
        )
    if tokens[0] in tokenizer.all_special_ids:
        raise NurukError(f"The verbalizer {word!r} is not in the vocabulary of {model.name}.")
    return tokens[0]


def read_blanks(model: models.Model, texts: Sequence[str], description: str | None, **options: Any) -> Tensor:
    """The logits at the `BLANK` of each text. `options` are those of `forward.read`."""
    network, tokenizer = models.resident(model, models.language_head(model)), models.tokenizer(model)
    if network.can_generate():
        before = tokenizer([text.partition(BLANK)[0].rstrip(" ") for text in texts], verbose=False)
        rows = [{"input_ids": ids or [models.start_token(model)]} for ids in before["input_ids"]]
        places = [len(row["input_ids"]) - 1 for row in rows]
    else:
        mask = tokenizer.mask_token
        masked = [text.replace(mask, " ").replace(BLANK, mask) for text in texts]
        rows = batching.rows_of(tokenizer(masked, verbose=False))
        places = [row["input_ids"].index(tokenizer.mask_token_id) for row in rows]
    window = models.window(model, network)
    for row, place, text in zip(rows, places, texts, strict=True):
        if len(row["input_ids"]) > window:
            raise NurukError(f"{model.name} reads {window} tokens, and this text is longer: {text[:60]!r}…")
        row["labels"] = [0 if at == place else batching.IGNORED for at in range(len(row["input_ids"]))]
    return torch.cat(forward.read(network, tokenizer.pad_token_id, rows, description, **options))


@saved
def _word_logits(task: Cloze, prompt: str, sentences: list[str]) -> list[list[float]]:
    words = [token_of(task.model, word) for word in task.verbalizers]
    if len(set(words)) < len(words):
        raise NurukError(f"Two of the verbalizers {', '.join(task.verbalizers)} are the same token.")
    return (
        read_blanks(task.model, task.texts(prompt, sentences), "scoring", words=words)
        .double()
        .round(decimals=6)
        .tolist()
    )


@saved_folder
def _states(folder: Path, model: models.Model, texts: list[str]) -> None:
    head = models.resident(model, models.language_head(model)).get_output_embeddings()
    seen: list[Tensor] = []
    with head.register_forward_hook(lambda _, given, __: seen.append(given[0].flatten(0, -2).float())):
        states = read_blanks(model, texts, "scoring", words=[0], reduce=lambda *_: seen.pop())
    np.save(folder / "states.npy", states.numpy())


def blank_states(task: Cloze, prompt: str, sentences: Sequence[str]) -> np.ndarray:
    """For each sentence, the vector from which the model's output layer would fill the blank."""
    return np.load(_states(task.model, task.texts(prompt, sentences)) / "states.npy").astype(float)


def label_logits(task: Cloze, prompts: Sequence[str], sentences: Sequence[str]) -> np.ndarray:
    """Shaped prompts × sentences × verbalizers. Each prompt is saved by itself, so none is scored twice."""
    return np.array([_word_logits(task, prompt, list(sentences)) for prompt in prompts])


def label_probabilities(task: Cloze, prompts: Sequence[str], sentences: Sequence[str]) -> np.ndarray:
    logits = label_logits(task, prompts, sentences)
    weights = np.exp(logits - logits.max(-1, keepdims=True))
    return weights / weights.sum(-1, keepdims=True)


def log_loss(probabilities: np.ndarray, labels: Sequence[int] | np.ndarray) -> np.ndarray:
    """Each prompt's mean over the sentences."""
    return -np.log(probabilities[:, np.arange(len(labels)), labels]).mean(1)
