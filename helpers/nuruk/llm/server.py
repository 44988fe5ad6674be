"""A model on an OpenAI-compatible server: its address, its key and its limits."""

import os
import re
from collections.abc import Sequence
from typing import Any
from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict, PositiveFloat, PositiveInt, PrivateAttr, field_validator
lazy import openai

from nuruk import keys, store
from nuruk.errors import NurukError
from nuruk.llm.background import run_to_end
from nuruk.llm.types import Deliver, Request, Sampling
lazy from nuruk.llm import listing
lazy from nuruk.llm.window import Window

_LOOPBACK = re.compile(r"localhost|127(\.\d+){3}|::1|0\.0\.0\.0")
_PROTOCOL_HEADERS = ("accept", "content-type", "user-agent")


class Server(BaseModel):
    model_config = ConfigDict(extra="forbid", hide_input_in_errors=True)

    model: str
    base_url: str
    api_key_env: str | None = None
    concurrency: PositiveInt = 16
    requests_per_minute: PositiveFloat | None = None
    token_budget: PositiveInt | None = None
    timeout: PositiveFloat = 120
    attempts: PositiveInt = 6

    # Learnt and counted while running, across calls.
    _limit_option: str = PrivateAttr("max_tokens")
    _tokens_spent: int = PrivateAttr(0)
    _next_start: float = PrivateAttr(0.0)

    @field_validator("base_url")
    @classmethod
    def _plain_address(cls, address: str) -> str:
        parts = urlsplit(address.strip())
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            raise ValueError("write it as http://127.0.0.1:8080/v1")
        if "@" in parts.netloc or parts.query or parts.fragment:
            raise ValueError("it may hold no password or query; name a key's variable in api_key_env")
        return parts.geturl().rstrip("/")

    @field_validator("api_key_env")
    @classmethod
    def _set_variable(cls, variable: str | None) -> str | None:
        if variable is not None and not os.environ.get(variable, "").strip():
            # Not quoted unless it looks like a name: it may be the key itself, pasted by mistake.
            named = variable if re.fullmatch(r"[A-Z]+(_[A-Z0-9]+)+", variable) else "that variable"
            raise ValueError(f"it names the environment variable that holds the key, and {named} is not set")
        return variable

    @property
    def name(self) -> str:
        return self.model

    @property
    def identity(self) -> Any:
        """No code version: replies were paid for, and depend only on what was sent and to which weights."""
        address = [self.base_url, self.model]
        # Remembered, so that a rerun needs no request unless the name says nothing about the weights.
        kept, goes_by_name = store.current(), keys.digest("goes by name", address)
        if kept.get(goes_by_name):
            return address
        if weights := listing.unnamed_weights(run_to_end(listing.listed_models(self))):
            return [*address, weights]
        kept.add(goes_by_name, True)
        return address

    @property
    def _is_openai(self) -> bool:
        parts = urlsplit(self.base_url)
        return (parts.scheme, parts.hostname) == ("https", "api.openai.com")

    def key(self) -> str | None:
        variable = self.api_key_env or ("OPENAI_API_KEY" if self._is_openai else None)
        if variable is None:
            return None
        key = os.environ.get(variable, "").strip()
        if not re.fullmatch(r"[!-~]+", key):
            raise NurukError(f"Set {variable} to the key for {self.base_url}: one word, in ASCII.")
        return key

    def connect(self) -> Any:
        # A proxy or a redirect would take the text somewhere that the user did not choose.
        local = _LOOPBACK.fullmatch(urlsplit(self.base_url).hostname or "")
        transport = openai.DefaultAsyncHttpxClient(trust_env=not local, follow_redirects=False)
        client = openai.AsyncOpenAI(
            base_url=self.base_url,
            api_key=self.key() or "none",
            timeout=openai.Timeout(self.timeout, connect=min(self.timeout, 3)),
            max_retries=0,
            http_client=transport,
        )
        if self._is_openai:
            return client
        # The package adds headers from OPENAI_* variables, which are meant for OpenAI alone.
        dropped = {
            name: openai.omit for name in client.default_headers if name.lower() not in _PROTOCOL_HEADERS
        }
        own = {"Authorization": f"Bearer {client.api_key}"}
        return client.with_options(default_headers={**dropped, **own})  # type: ignore[dict-item]

    def check(self) -> dict[str, str]:
        listed = run_to_end(listing.listed_models(self))
        listing.require_model(self, listed)
        return {self.model: listing.unnamed_weights(listed) or self.base_url}

    def run(self, requests: Sequence[Request], sampling: Sampling, deliver: Deliver) -> None:
        for option in ("top_k", "no_repeat_ngram_size"):
            if getattr(sampling, option):
                raise NurukError(f"{option} is not in the OpenAI protocol, so a server may ignore it; use 0.")
        run_to_end(Window(self, sampling, deliver).run(requests))
