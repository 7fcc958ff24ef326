"""Starts the app where there are no threads."""

import asyncio
import contextlib
import gc
from collections.abc import Callable
from typing import Any

import anyio.to_thread

from chalknet import folders
from chalknet.publishing.inside import homework
from chalknet.publishing.inside.bridge import Bridge, Post
from chalknet.refusals import Refusal
from chalknet.web.app import create_app

_running = contextlib.AsyncExitStack()  # a worker is never asked to stop, so this is never closed


async def _in_turn(function: Callable[..., Any], *arguments: Any, **_options: Any) -> Any:
    """What a thread would do, done here. The page's messages, such as a pause, get in before it."""
    await asyncio.sleep(0)
    return function(*arguments)


async def start(post: Post) -> Bridge:
    loop = asyncio.get_running_loop()
    loop.run_in_executor = lambda _, *call: asyncio.ensure_future(_in_turn(*call))  # type: ignore[method-assign]
    anyio.to_thread.run_sync = _in_turn  # type: ignore[assignment]
    app = create_app(folders.home())
    await _running.enter_async_context(app.router.lifespan_context(app))
    app.state.hub.pool.workers = 2  # the page draws on another core, so play may have nearly all of this one
    with contextlib.suppress(Refusal):  # whoever next uses the store is told
        homework.put_in_store(app.state.hub.store.database)
    gc.freeze()  # what has been imported stays, and need not be walked by every collection
    gc.set_threshold(20_000, 20, 50)
    gc.enable()
    return Bridge(app, post)
