"""What a server's list of models tells, at no cost."""

import json
from typing import Any

from nuruk.llm.faults import Fault
from nuruk.llm.server import Server
from nuruk.llm.window import exchange, stopped


async def listed_models(server: Server) -> list[dict[str, Any]] | None:
    """None if the server has no list or keeps it from this key. Raises if it cannot be used at all."""
    async with server.connect() as client:
        answer = await exchange(server, client.get("/models", cast_to=bytes), reached=False)
    if isinstance(answer, Fault):
        if answer.status in (None, 401, 503):  # llama.cpp answers 503 while it loads
            raise stopped(server, answer.cause)
        return None
    try:
        return [{**entry, "id": entry["id"]} for entry in json.loads(answer)["data"]]
    except ValueError, LookupError, TypeError:
        return None


def unnamed_weights(listed: list[dict[str, Any]] | None) -> str | None:
    """The file behind a llama.cpp server, which serves its one model under any name."""
    if not listed or [entry.get("owned_by") for entry in listed] != ["llamacpp"]:
        return None
    return f"{listed[0]['id']} ({(listed[0].get('meta') or {}).get('size')} bytes)"


def require_model(server: Server, listed: list[dict[str, Any]] | None) -> None:
    names = [entry["id"] for entry in listed or []]
    # Ollama lists a model with its tag, and Gemini under a prefix.
    known = {server.model, f"{server.model}:latest", f"models/{server.model}"}.intersection(names)
    if listed is not None and not known and not unnamed_weights(listed):
        raise stopped(server, f"unknown model; the server has {', '.join(names[:10]) or 'none'}")
