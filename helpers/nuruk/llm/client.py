"""Generation as the caller sees it: prompts in, replies out in order, nothing asked for twice."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import pydantic

from nuruk import keys, models, progress, store
from nuruk.errors import NurukError
from nuruk.llm.local import Local
from nuruk.llm.reasoning import strip_reasoning
from nuruk.llm.server import Server
from nuruk.llm.types import Backend, Message, Prompt, Reply, Request, Sampling, as_messages, failure
from nuruk.text.characters import normalize

type Spec = str | Path | models.Model | Mapping[str, Any]
MAX_FAILED_SHARE = 0.05

# Counts for each model since the notebook's start; they go into its run file.
totals: dict[str, Counter[str]] = {}


@dataclass
class LLM:
    backend: Backend
    last_counts: Counter[str] = field(default_factory=Counter, repr=False)

    @property
    def name(self) -> str:
        return self.backend.name

    def generate(
        self,
        prompts: Sequence[Prompt],
        *,
        max_new_tokens: int = 64,
        temperature: float = 0.7,
        seed: int = 0,
        top_p: float = 1.0,
        top_k: int = 0,
        no_repeat_ngram_size: int = 0,
        stop: str | Sequence[str] = (),
    ) -> list[Reply]:
        """One reply a prompt, in order. A repeated prompt is sampled anew, unless the temperature is 0."""
        if isinstance(prompts, str):
            raise NurukError("prompts must be a list; put a single prompt in brackets.")
        stops = (stop,) if isinstance(stop, str) else tuple(stop)
        sampling = Sampling(
            max_new_tokens, float(temperature), float(top_p), top_k, no_repeat_ngram_size, stops
        )
        conversations = [as_messages(prompt, row) for row, prompt in enumerate(prompts)]
        row_keys = _row_keys(self.backend, conversations, sampling, seed)
        kept = store.current()
        replies = {key: _recall(kept, key, max_new_tokens) for key in row_keys}
        missing = {key: asked for key, asked in zip(row_keys, conversations, strict=True) if not replies[key]}
        waiting = list(missing)
        counts = self.last_counts = Counter(done=0, reused=0, failed=0, prompt_tokens=0, completion_tokens=0)
        rows_of = Counter(row_keys)
        counts["reused"] = len(row_keys) - sum(rows_of[key] for key in waiting)

        def deliver(position: int, reply: Reply) -> None:
            key = waiting[position]
            counts.update(prompt_tokens=reply.prompt_tokens, completion_tokens=reply.completion_tokens)
            replies[key] = reply = _remember(kept, key, max_new_tokens, _cleaned(reply, stops))
            counts["failed" if reply.text is None else "done"] += rows_of[key]
            bar.update()

        # Seeds fit 31 bits, the range that every server accepts.
        requests = [Request(messages, int(key[:8], 16) >> 1) for key, messages in missing.items()]
        try:
            with progress.bar(self.name, len(requests)) as bar:
                if requests:
                    self.backend.run(requests, sampling, deliver)
        finally:
            totals.setdefault(self.name, Counter()).update(counts)
            progress.say(_closing_count(self.name, counts))
        return [replies[key] or failure("no reply") for key in row_keys]


def load(
    model: Spec,
    *,
    base_url: str | None = None,
    adapter: str | Path | None = None,
    four_bit: bool = False,
    **server_options: Any,
) -> LLM:
    """A local model (a hub id or a folder) or, with `base_url`, a model on that server.

    A mapping of these arguments also works, which is how a notebook parameter names a server. See `Server`
    for `server_options`.
    """
    if isinstance(model, Mapping):
        if "model" not in model:
            raise NurukError("An LLM given as a mapping needs a `model` entry.")
        given = {"base_url": base_url, "adapter": adapter, "four_bit": four_bit}
        return load(
            **{**given, **model, **{name: value for name, value in given.items() if value}, **server_options}
        )
    if base_url is None:
        if server_options:
            raise NurukError(f"A local model does not take {', '.join(server_options)}; is base_url missing?")
        if not isinstance(model, models.Model):
            model = models.resolve(model, adapter=adapter, four_bit=four_bit)
        return LLM(Local(model))
    if adapter or four_bit:
        raise NurukError("adapter and four_bit are for local models; a server loads its own weights.")
    try:
        return LLM(Server(model=str(model), base_url=base_url, **server_options))
    except pydantic.ValidationError as error:
        # Pydantic's own message quotes the value, which might be a key.
        faults = "; ".join(f"{fault['loc'][0]}: {fault['msg']}" for fault in error.errors())
        raise NurukError(f"Bad server option. {faults}.") from None


def texts_of(replies: Sequence[Reply]) -> list[str | None]:
    """The replies' texts, unless so many failed that results built on the rest would mislead."""
    errors = Counter(reply.error for reply in replies if reply.text is None)
    if errors.total() > MAX_FAILED_SHARE * len(replies):
        raise NurukError(
            f"{errors.total()} of {len(replies)} rows got no reply, most of them because of: "
            f"{errors.most_common(1)[0][0]}. The others are saved; run again to retry only these."
        )
    return [reply.text for reply in replies]


def _row_keys(backend: Backend, prompts: list[list[Message]], sampling: Sampling, seed: int) -> list[str]:
    """The limit is left out, because a reply that ended by itself is the same under any higher one."""
    options = {name: value for name, value in asdict(sampling).items() if name != "max_new_tokens"}
    shared = keys.digest("reply", backend.identity, options, seed if sampling.temperature else None)
    seen: Counter[str] = Counter()
    row_keys = []
    for messages in prompts:
        key = keys.digest(shared, messages)
        row_keys.append(keys.digest(key, seen[key]))
        seen[key] += bool(sampling.temperature)
    return row_keys


def _recall(kept: store.Store, key: str, limit: int) -> Reply | None:
    if exact := kept.get(f"{key}:{limit}"):
        return Reply(**exact)
    whole = kept.get(key)
    # A server that reports no token counts leaves only the limit to go by.
    if whole and (whole["reply"]["completion_tokens"] or whole["limit"]) <= limit:
        return Reply(**whole["reply"])
    return None


def _remember(kept: store.Store, key: str, limit: int, reply: Reply) -> Reply:
    if reply.text is None:
        return reply
    if reply.finish_reason == "stop":
        kept.add(key, {"limit": limit, "reply": asdict(reply)})
    # If another process got there first, its reply is the one that every rerun will see.
    if earlier := _recall(kept, key, limit):
        return earlier
    kept.add(f"{key}:{limit}", asdict(reply))
    return _recall(kept, key, limit) or reply


def _cleaned(reply: Reply, stops: tuple[str, ...]) -> Reply:
    if reply.text is None:
        return reply
    text = strip_reasoning(reply.text)
    if text is None:
        return failure("the model gave reasoning and no answer; raise max_new_tokens")
    if ends := [text.index(stop) for stop in stops if stop in text]:
        text, reply = text[: min(ends)], replace(reply, finish_reason="stop")
    return replace(reply, text=normalize(text).strip())


def _closing_count(name: str, counts: Counter[str]) -> str:
    return (
        f"{name}: {counts['done']:,} done, {counts['reused']:,} reused, {counts['failed']:,} failed; "
        f"{counts['prompt_tokens']:,} tokens in, {counts['completion_tokens']:,} out"
    )
