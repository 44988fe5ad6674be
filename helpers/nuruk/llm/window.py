"""A sliding window of requests to a server: each worker takes the next row as soon as its last is saved."""

import asyncio
import json
import math
import random
import time
from collections.abc import Awaitable, Iterator, Sequence
from dataclasses import replace

import openai

from nuruk.errors import NurukError
from nuruk.llm.faults import Fault, read_error, read_reply
from nuruk.llm.server import Server
from nuruk.llm.types import Deliver, Reply, Request, Sampling, failure

FIRST_BACKOFF = 0.25
MAX_BACKOFF = 30.0
MAX_PAUSE = 900.0  # a server that asks for longer has a daily limit, which is better told than waited for
PAUSES_PER_ATTEMPT = 4  # a 429 says nothing against the row, so it is forgiven more often
MAX_FAILURES_IN_A_ROW = 64
STOP_GRACE = 3.0


class Window:
    def __init__(self, server: Server, sampling: Sampling, deliver: Deliver) -> None:
        self.server, self.sampling, self.deliver = server, sampling, deliver
        self.paused_until = 0.0
        self.reached = False
        self.in_flight = 0
        self.failures_in_a_row = 0
        self.tokens_reserved = 0
        self.settled = asyncio.Event()

    async def run(self, requests: Sequence[Request]) -> None:
        rows = enumerate(requests)
        try:
            async with self.server.connect() as self.client, asyncio.TaskGroup() as workers:
                for _ in range(min(self.server.concurrency, len(requests))):
                    workers.create_task(self._work(rows))
        except ExceptionGroup as group:
            raise group.exceptions[0] from None

    async def _work(self, rows: Iterator[tuple[int, Request]]) -> None:
        for position, request in rows:
            self.deliver(position, await self._within_budget(request))

    async def _within_budget(self, request: Request) -> Reply:
        """Requests in flight hold the most that they could cost, so the budget is not overshot."""
        server = self.server
        if server.token_budget is None:
            return await self._persist(request)
        # No token is shorter than a byte; the JSON's own marks stand in for the chat template.
        most = len(json.dumps(request.messages, ensure_ascii=False).encode()) + self.sampling.max_new_tokens
        while server._tokens_spent + self.tokens_reserved + most > server.token_budget:
            if not self.tokens_reserved:
                return failure(f"the token budget of {server.token_budget:,} is spent")
            self.settled.clear()
            await self.settled.wait()
        self.tokens_reserved += most
        reply = await self._persist(request)
        self.tokens_reserved -= most
        unreported = most if reply.text is not None else 0
        server._tokens_spent += reply.prompt_tokens + reply.completion_tokens or unreported
        self.settled.set()
        return reply

    async def _persist(self, request: Request) -> Reply:
        tries = pauses = 0
        while tries < self.server.attempts and pauses < self.server.attempts * PAUSES_PER_ATTEMPT:
            await self._turn()
            limit_option = self.server._limit_option
            outcome = await self._ask(request, limit_option)
            if isinstance(outcome, Reply):
                self.failures_in_a_row = 0
                return outcome
            if outcome.remedy == "skip":
                return failure(outcome.cause)
            if outcome.remedy == "fail":
                break
            if outcome.remedy == "rename" and limit_option == "max_tokens":
                self.server._limit_option = "max_completion_tokens"
                continue
            if outcome.remedy in ("stop", "rename"):
                raise await self._stop(outcome.cause)
            backoff = min(MAX_BACKOFF, FIRST_BACKOFF * 2 ** (tries + pauses)) * random.uniform(0.75, 1.25)
            wait = backoff if outcome.wait is None else outcome.wait
            if wait > MAX_PAUSE:
                raise await self._stop(f"it asks for a wait of {wait / 60:.0f} minutes ({outcome.cause})")
            if outcome.remedy == "pause":
                pauses += 1
                self.paused_until = max(self.paused_until, time.monotonic() + wait)
            elif (tries := tries + 1) < self.server.attempts:
                await asyncio.sleep(wait)
        assert isinstance(outcome, Fault)
        self.failures_in_a_row += 1
        if self.failures_in_a_row >= MAX_FAILURES_IN_A_ROW:
            raise await self._stop(f"{MAX_FAILURES_IN_A_ROW} rows in a row failed ({outcome.cause})")
        return failure(outcome.cause)

    async def _stop(self, cause: str) -> NurukError:
        """Send no more, and give the requests in flight, which will be billed, a moment to be saved."""
        self.paused_until = math.inf
        deadline = time.monotonic() + STOP_GRACE
        while self.in_flight and time.monotonic() < deadline:
            await asyncio.sleep(0.05)
        return stopped(self.server, cause)

    async def _turn(self) -> None:
        """Wait out a pause, and keep to the requests a minute."""
        server = self.server
        while (wait := max(self.paused_until, server._next_start) - time.monotonic()) > 0:
            await asyncio.sleep(wait)
        if server.requests_per_minute:
            server._next_start = time.monotonic() + 60 / server.requests_per_minute

    async def _ask(self, request: Request, limit_option: str) -> Reply | Fault:
        # `n` is never sent, since some servers ignore it. `max_tokens` comes first, since those that do not
        # know it say so, while those that do not know `max_completion_tokens` stay silent.
        body = {
            "model": self.server.model,
            "messages": request.messages,
            "temperature": self.sampling.temperature,
            "top_p": self.sampling.top_p,
            "seed": request.seed,
            limit_option: self.sampling.max_new_tokens,
        }
        if self.sampling.stop:
            body["stop"] = list(self.sampling.stop)
        sent = self.client.post("/chat/completions", body=body, cast_to=bytes)
        self.in_flight += 1
        answer = await exchange(self.server, sent, reached=self.reached)
        self.in_flight -= 1
        self.reached = True
        outcome = (
            answer if isinstance(answer, Fault) else read_reply(answer, may_be_blank=bool(self.sampling.stop))
        )
        if isinstance(outcome, Reply) and outcome.completion_tokens > self.sampling.max_new_tokens + 1:
            return Fault("rename", f"the server ignores {limit_option}, so max_new_tokens cannot hold")
        return outcome


async def exchange(server: Server, sent: Awaitable[bytes], *, reached: bool) -> bytes | Fault:
    try:
        # The package's time-out is for each read, so a reply that trickles in would never trip it.
        async with asyncio.timeout(server.timeout):
            return _without_key(server, await sent)
    except openai.APIStatusError as error:
        body = _without_key(server, error.response.content).decode(errors="replace")
        fault = read_error(error.status_code, body, error.response.headers.get("retry-after"))
        return replace(fault, status=error.status_code)
    except (openai.APIConnectionError, TimeoutError) as error:
        kind = type(error.__cause__).__name__
        if kind.startswith("Connect"):
            # A server that answered before may be restarting.
            return Fault(
                "retry" if reached else "stop", f"cannot connect; is it listening? ({error.__cause__})"
            )
        timed_out = isinstance(error, openai.APITimeoutError | TimeoutError)
        return Fault(
            "retry", f"timed out after {server.timeout:g} s" if timed_out else "the connection dropped"
        )


def _without_key(server: Server, body: bytes) -> bytes:
    """Servers quote a key that they refuse. One too short to be a secret would match ordinary words."""
    key = server.key()
    return body.replace(key.encode(), b"[key]") if key and len(key) >= 8 else body


def stopped(server: Server, cause: str) -> NurukError:
    return NurukError(f"{server.model} at {server.base_url}: {cause}")
