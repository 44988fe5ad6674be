"""Saving a long tuning as it goes, so that an interrupted one resumes where it was."""

import time
from typing import Any

lazy import torch

from nuruk import progress, steps, store
from nuruk.train.checkpoints import BestCheckpoint

SECONDS_BETWEEN_SAVES = 300
_SLOW_SAVE_SECONDS = 15


class Snapshots:
    """All that the next optimiser step depends on. They belong to the saved step that is running."""

    def __init__(self, optimiser: Any, best: BestCheckpoint | None) -> None:
        self.optimiser, self.best, self.key = optimiser, best, steps.running_key()
        self.trained = optimiser.param_groups[0]["params"]
        self.due = time.monotonic() + SECONDS_BETWEEN_SAVES

    def restore(self) -> list[float]:
        """Go back to the last snapshot, if there is one. Returns the losses of the steps before it."""
        if self.key is None:
            return []
        with store.current().unfinished(self.key) as file:
            if not file.exists():
                return []
            state = torch.load(file, map_location="cpu", weights_only=True)
        for parameter, weight in zip(self.trained, state["weights"], strict=True):
            parameter.detach().copy_(weight)
        self.optimiser.load_state_dict(state["optimiser"])
        torch.set_rng_state(state["random"])
        if state["cuda_random"] is not None and self.trained[0].is_cuda:
            torch.cuda.set_rng_state(state["cuda_random"])
        if self.best:
            self.best.record = state["best"]
        progress.say(f"Resuming after step {len(state['losses']):,}.")
        return state["losses"]

    def save_if_due(self, losses: list[float]) -> None:
        if self.key is None or (started := time.monotonic()) < self.due:
            return
        state = {
            "losses": losses,
            "weights": [parameter.detach() for parameter in self.trained],
            "optimiser": self.optimiser.state_dict(),
            "random": torch.get_rng_state(),
            "cuda_random": torch.cuda.get_rng_state() if self.trained[0].is_cuda else None,
            "best": self.best.record if self.best else None,
        }
        with store.current().unfinished(self.key) as file:
            torch.save(state, draft := file.with_suffix(".draft"))
            draft.replace(file)
        # A snapshot can be 10 GB, and saving should stay a small share of the time.
        slowness = max(1, (time.monotonic() - started) / _SLOW_SAVE_SECONDS)
        self.due = time.monotonic() + SECONDS_BETWEEN_SAVES * slowness
