"""The equations of paper 5. `q` is shaped prompts × positions × vocabulary, `tokens` prompts × positions."""

lazy from torch import Tensor


def taken(q: Tensor, tokens: Tensor) -> Tensor:
    return q.gather(-1, tokens[..., None])[..., 0]


def q_values(z: Tensor, output_layer: Tensor) -> Tensor:
    """Equation 3: one value a word, from the MLP's output. Their softmax is the policy, equation 2."""
    return z @ output_layer.T


def cloning_loss(q: Tensor, tokens: Tensor) -> Tensor:
    """Equation 6, negated: raise the example's Q-values against the log-sum-exp of all."""
    return -(taken(q, tokens) - q.logsumexp(-1)).mean()


def soft_q_loss(
    q: Tensor, tokens: Tensor, rewards: Tensor, beta: float = 1.0, token_rewards: Tensor | float = 0.0
) -> Tensor:
    """Equations 4 and 5: the target is the next state's soft value, and the reward at the last token."""
    values = beta * (q.detach() / beta).logsumexp(-1)
    targets = values.roll(-1, dims=1)
    targets[:, -1] = rewards
    return (taken(q, tokens) - (targets + token_rewards)).square().mean()


def gaps(probabilities: Tensor, labels: Tensor) -> Tensor:
    """The right label's probability less the best wrong one's; shaped prompts × sentences."""
    right = labels.expand(probabilities.shape[:2])
    return taken(probabilities, right) - probabilities.scatter(-1, right[..., None], -1.0).amax(-1)


def raw_rewards(gap: Tensor) -> Tensor:
    """RLPrompt's reward: a right answer weighs a little more than a wrong one."""
    return gap * (180 + 20 * (gap > 0))


def scaled_rewards(raw: Tensor) -> Tensor:
    """Z-scores among the prompts, sentence by sentence, so that a hard sentence counts like an easy one."""
    return 5 * ((raw - raw.mean(0)) / (raw.std(0, correction=0) + 1e-4)).mean(1)
