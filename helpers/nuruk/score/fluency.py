"""How surprising a text is to a left-to-right language model."""

from nuruk import forward, models
from nuruk.steps import saved


@saved
def perplexity(model: models.Model, texts: list[str]) -> list[float]:
    """Each text's perplexity a token, as the start of a document."""
    from torch.nn.functional import cross_entropy

    models.require_left_to_right(model, "Perplexity")
    network, tokenizer = models.resident(model, "generator"), models.tokenizer(model)
    start = models.start_token(model)
    encoded = tokenizer(texts, add_special_tokens=False)["input_ids"]
    rows = [{"input_ids": [start, *ids[:-1]], "labels": ids} for ids in encoded]
    losses = forward.read(
        network,
        tokenizer.pad_token_id,
        rows,
        reduce=lambda logits, labels: cross_entropy(logits, labels, reduction="none"),
    )
    return [loss.mean().exp().item() for loss in losses]
