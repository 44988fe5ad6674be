"""An OpenAI-compatible server on 127.0.0.1 whose faults the test chooses."""

import asyncio
import inspect
import threading
import time

from aiohttp import web


def completion(text, finish_reason="stop", tokens=1):
    choice = {"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": finish_reason}
    return web.json_response(
        {"choices": [choice], "usage": {"prompt_tokens": 5, "completion_tokens": tokens}}
    )


def error(status, message="refused", code=None, **headers):
    named = {name.replace("_", "-"): value for name, value in headers.items()}
    return web.json_response({"error": {"message": message, "code": code}}, status=status, headers=named)


def prompt_of(body):
    return body["messages"][-1]["content"]


def echo(body):
    return completion(prompt_of(body))


class MockServer:
    """`answer(body)` gives the response, or None to drop the connection. It may be a coroutine."""

    def __init__(self, answer=echo, *, record=True):
        self.answer, self.record = answer, record
        self.models = [{"id": "mock", "owned_by": "test"}]
        self.bodies, self.headers, self.times = [], [], []

    async def _chat(self, request):
        body = await request.json()
        if self.record:
            self.bodies.append(body)
            self.headers.append(dict(request.headers))
            self.times.append(time.monotonic())
        response = self.answer(body)
        response = await response if inspect.isawaitable(response) else response
        if response is None:
            request.transport.abort()
        return web.Response() if response is None else response

    async def _models(self, request):
        return web.json_response({"data": self.models})

    async def _start(self):
        app = web.Application()
        app.add_routes([web.post("/v1/chat/completions", self._chat), web.get("/v1/models", self._models)])
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1, handler_cancellation=True)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}/v1"

    def __enter__(self):
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        asyncio.run_coroutine_threadsafe(self._start(), self._loop).result()
        return self

    def __exit__(self, *_):
        asyncio.run_coroutine_threadsafe(self._runner.cleanup(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()
