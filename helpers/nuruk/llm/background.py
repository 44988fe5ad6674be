"""Running a coroutine from ordinary code, even inside Jupyter's own event loop."""

import asyncio
from collections.abc import Coroutine
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from typing import Any


def run_to_end[Result](work: Coroutine[Any, Any, Result]) -> Result:
    """Run `work` on a loop of its own. An interrupt cancels it and waits until it has let go."""
    handle: Future[tuple[asyncio.AbstractEventLoop, asyncio.Task[Result]]] = Future()

    async def main() -> Result:
        task = asyncio.ensure_future(work)
        handle.set_result((asyncio.get_running_loop(), task))
        return await task

    with ThreadPoolExecutor(1) as thread:
        running = thread.submit(asyncio.run, main())
        try:
            # Short waits, because Windows cannot interrupt a long one.
            while not wait([running], timeout=0.5).done:
                pass
        except BaseException:
            loop, task = handle.result()
            with suppress(RuntimeError):  # the loop closed in the meantime
                loop.call_soon_threadsafe(task.cancel)
            raise
    return running.result()
