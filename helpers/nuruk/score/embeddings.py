"""What a frozen sentence encoder can tell about labelled texts."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
lazy import torch

from nuruk import batching, models, progress
from nuruk.score import classes
from nuruk.steps import saved_folder


@saved_folder
def _vectors(folder: Path, model: models.Model, texts: list[str]) -> None:
    network = models.resident(model, "classifier")
    rows = classes.encode(model, texts, models.window(model, network))
    vectors = torch.empty(len(rows), network.config.hidden_size)
    with torch.no_grad(), progress.bar("embedding", len(rows)) as bar:
        for part in batching.by_length([len(r["input_ids"]) for r in rows], batching.token_budget(network)):
            batch = [rows[index] for index in part]
            inputs = batching.collate(batch, models.tokenizer(model).pad_token_id, network.device)
            states = network.base_model(**inputs).last_hidden_state
            vectors[part] = (states * inputs["attention_mask"][..., None]).sum(1).cpu()
            bar.update(len(part))
    np.save(folder / "vectors.npy", torch.nn.functional.normalize(vectors).numpy())


def embed(model: models.Model, texts: Sequence[str]) -> np.ndarray:
    """The mean of each text's token states, at length 1."""
    return np.load(_vectors(model, list(texts)) / "vectors.npy").astype(float)


def novelty(model: models.Model, texts: Sequence[str], known: Sequence[str]) -> np.ndarray:
    """Each text's cosine distance from the nearest known one."""
    return 1 - (embed(model, texts) @ embed(model, known).T).max(1)


def rivals(model: models.Model, labelled: pd.DataFrame) -> dict[str, str]:
    """For each label, the other one whose texts lie closest."""
    centres = pd.DataFrame(embed(model, labelled.text)).groupby(labelled.label.to_numpy()).mean()
    centres = centres.div(np.linalg.norm(centres, axis=1), axis=0)
    return (centres @ centres.T).mask(np.eye(len(centres), dtype=bool), -np.inf).idxmax().to_dict()
