"""Refusing what another site's page asks of the dashboard through a visitor's browser."""

from collections.abc import Awaitable, Callable, MutableMapping
from typing import Any

Message = MutableMapping[str, Any]
Send = Callable[[Message], Awaitable[None]]

_BEHIND_A_PROXY = {b"http://localhost", b"https://localhost"}


class SameOrigin:
    """ASGI middleware that lets a request pass only if its Origin, if any, is its Host.

    Streamlit's own check comes after it, and so never looks up this machine's public address.
    """

    def __init__(self, app: Callable[..., Awaitable[None]]) -> None:
        self._app = app

    async def __call__(self, scope: Message, receive: object, send: Send) -> None:
        headers = dict(scope.get("headers", []))
        origin = headers.get(b"origin")
        if origin in {None, *_BEHIND_A_PROXY} or _host_of(origin) == headers.get(b"host"):
            await self._app(scope, receive, send)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close"})
        else:
            await send({"type": "http.response.start", "status": 403, "headers": []})
            await send(
                {"type": "http.response.body", "body": b"This request is from another site."}
            )


def _host_of(origin: Any) -> bytes:
    return origin.partition(b"://")[2]
