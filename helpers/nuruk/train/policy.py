"""The policy of paper 5: a small MLP between a frozen language model and its output layer."""

import copy
from collections.abc import Iterator, Sequence

lazy import torch
lazy from torch import Tensor, nn

from nuruk import models
from nuruk.errors import NurukError
from nuruk.train import soft_q
from nuruk.train.loop import Recipe, optimise

_MLP_WIDTH = 2048
_TOP_K = 256
_STATE_SAMPLES = 32
_MAX_CLONING_STEPS = 1000


class Policy:
    """With a `language_prior` of 0 this is RLPrompt's policy, which starts out almost uniform.

    Otherwise it starts from that multiple of the language model's logits; the MLP learns what to add.
    """

    def __init__(self, model: models.Model, length: int, language_prior: float) -> None:
        models.require_left_to_right(model, "The policy")
        self.length, self.language_prior = length, language_prior
        self.tokenizer, self.start = models.tokenizer(model), models.start_token(model)
        self.frozen = models.load(model, "generator").float().requires_grad_(False)
        self.head = self.frozen.get_output_embeddings().weight
        self._states: dict[tuple[int, ...], Tensor] = {}
        width = self.head.shape[1]
        first, last = nn.Linear(width, _MLP_WIDTH), nn.Linear(_MLP_WIDTH, width)
        for layer in (last,) if language_prior else (first, last):
            nn.init.xavier_uniform_(layer.weight, gain=1e-4)
            nn.init.zeros_(layer.bias)
        self.mlp = nn.Sequential(first, nn.ReLU(), last).to(self.head.device)
        self.mlp_at_start = copy.deepcopy(self.mlp).requires_grad_(False)
        self.centre, self.spread = self.head.new_zeros(width), self.head.new_ones(width)
        if language_prior:
            # GPT-2's states share a few huge dimensions. Unless those are scaled away, the MLP cannot tell
            # states apart, and cloning "It was" yields "It was was".
            self.sample(_STATE_SAMPLES)
            typical = self.states(list(self._states))
            self.centre, self.spread = typical.mean(0), typical.std(0).clamp(min=1e-3)

    def states(self, beginnings: Sequence[tuple[int, ...]]) -> Tensor:
        """The frozen model's state after each beginning of a prompt."""
        for length in {len(tokens) for tokens in beginnings}:
            if new := [
                tokens for tokens in beginnings if len(tokens) == length and tokens not in self._states
            ]:
                ids = torch.tensor([[self.start, *tokens] for tokens in new], device=self.head.device)
                last = self.frozen.base_model(ids, use_cache=False).last_hidden_state[:, -1].clone()
                self._states.update(zip(new, last, strict=True))
        return torch.stack([self._states[tokens] for tokens in beginnings])

    def q_values(self, beginnings: Sequence[tuple[int, ...]]) -> tuple[Tensor, Tensor]:
        """Each next word's Q-value, and the part of it that is the prior."""
        distinct = list(dict.fromkeys(beginnings))
        states = self.states(distinct)
        scaled = (states - self.centre) / self.spread
        if self.language_prior:
            at_start = self.mlp_at_start(scaled)
            prior = soft_q.q_values(self.language_prior * states + at_start, self.head).log_softmax(-1)
            q = prior + soft_q.q_values(self.mlp(scaled) - at_start, self.head)
        else:
            q = soft_q.q_values(self.mlp(scaled), self.head)
            prior = q.new_zeros(q.shape)
        rows = [distinct.index(tokens) for tokens in beginnings]
        return q[rows], prior[rows]

    def sample(self, count: int) -> tuple[Tensor, Tensor, Tensor]:
        """Tokens, Q-values (prompts × positions × vocabulary) and each token's starting log-probability."""
        tokens = torch.zeros(count, 0, dtype=torch.long, device=self.head.device)
        values, priors = [], []
        for _ in range(self.length):
            q, prior = self.q_values(list(map(tuple, tokens.tolist())))
            allowed = q.detach().clone()
            allowed[:, self.tokenizer.all_special_ids] = -torch.inf
            best, words = allowed.topk(min(_TOP_K, q.shape[1]))
            chosen = words.gather(1, best.softmax(-1).multinomial(1))
            tokens = torch.cat([tokens, chosen], dim=1)
            values.append(q)
            priors.append(prior.gather(1, chosen))
        return tokens, torch.stack(values, dim=1), torch.cat(priors, dim=1)

    def clone(self, examples: Sequence[str], probability: float, learning_rate: float) -> None:
        """Imitate the examples until each of their tokens has `probability`."""
        encoded = self.tokenizer(list(examples), add_special_tokens=False)["input_ids"]
        shown = [(tuple(ids[:at]), token) for ids in encoded for at, token in enumerate(ids[: self.length])]
        if not shown:
            raise NurukError("The prompt to clone is empty.")
        beginnings, tokens = zip(*shown, strict=True)

        def losses() -> Iterator[list[Tensor]]:
            while True:
                q = self.q_values(beginnings)[0]
                wanted = q.new_tensor(tokens).long()
                # An easy token, pushed on while a hard one is learnt, would leave no room for its neighbours.
                unlearnt = soft_q.taken(q.softmax(-1), wanted) < probability
                if not unlearnt.any():
                    return
                yield [soft_q.cloning_loss(q[unlearnt], wanted[unlearnt])]

        recipe = Recipe(_MAX_CLONING_STEPS, learning_rate, max_grad_norm=5, constant_rate=True)
        optimise(self.mlp.parameters(), losses(), recipe, None)
        self.mlp_at_start.load_state_dict(self.mlp.state_dict())
