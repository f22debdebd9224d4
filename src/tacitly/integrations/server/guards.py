"""What a request must pass before the model sees it."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from hmac import compare_digest
from typing import Any
from urllib.parse import urlsplit

from fastapi import HTTPException, Request, Response
from starlette.requests import ClientDisconnect

from tacitly.corpora.userfiles.records import load_object
from tacitly.document import json_line
from tacitly.errors import TacitlyError

_SECONDS_FOR_A_BODY = 60
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


@dataclass(frozen=True)
class Rules:
    token: str | None
    max_queue: int
    max_body: int
    local_only: bool = False
    """Refuse other host names, under which a web page could reach a server on loopback."""

    def __post_init__(self) -> None:
        if self.token is not None and not (
            self.token.isascii() and self.token.split() == [self.token]
        ):
            raise TacitlyError("the token is empty, or has spaces or accents. Choose another.")


class Gate:
    """Lets requests through to the model one at a time, which already uses every core."""

    def __init__(self, rules: Rules) -> None:
        self._rules, self._thread = rules, ThreadPoolExecutor(1)
        self.under_way = 0

    async def answer(self, request: Request, work: Callable[[dict[str, Any]], object]) -> Response:
        """Reply with what ``work`` makes of the request's record."""
        self._check_caller(request)
        if self.under_way >= self._rules.max_queue:
            raise HTTPException(503, "The server is busy. Try again soon.", {"Retry-After": "1"})
        self.under_way += 1
        try:
            body = await self._body(request)
            reply = await asyncio.wrap_future(self._thread.submit(_worked, work, body))
        finally:
            self.under_way -= 1
        return Response(reply, media_type="application/json")

    def _check_caller(self, request: Request) -> None:
        scheme, _, given = request.headers.get("authorization", "").partition(" ")
        if (token := self._rules.token) and not (
            scheme.lower() == "bearer" and compare_digest(given.strip().encode(), token.encode())
        ):
            detail = "Give the server's token, as `Authorization: Bearer TOKEN`."
            raise HTTPException(401, detail, {"WWW-Authenticate": "Bearer"})
        if self._rules.local_only and not all(map(_is_local, _names(request))):
            raise HTTPException(403, "Call this server as localhost, or start it with a token.")

    async def _body(self, request: Request) -> bytes:
        most, body = self._rules.max_body, bytearray()
        too_large = HTTPException(413, f"The limit is {most:,} bytes. Send the text in parts.")
        if int(request.headers.get("content-length", 0)) > most:
            raise too_large
        try:
            async with asyncio.timeout(_SECONDS_FOR_A_BODY):
                async for chunk in request.stream():
                    body += chunk
                    if len(body) > most:
                        raise too_large
        except (TimeoutError, ClientDisconnect):
            raise HTTPException(408, "The request did not arrive whole. Send it again.") from None
        return bytes(body)


def _worked(work: Callable[[dict[str, Any]], object], body: bytes) -> str:
    try:
        return json_line(work(load_object(body.decode("utf-8-sig"))))
    except UnicodeDecodeError:
        raise HTTPException(422, "The body is not UTF-8. Send JSON in UTF-8.") from None
    except TacitlyError as error:
        raise HTTPException(422, str(error).encode(errors="replace").decode()) from None


def _names(request: Request) -> list[str]:
    """The server's name in the request, and that of the page that sent it."""
    headers = request.headers
    return [f"//{headers.get('host', 'localhost')}", *headers.getlist("origin")]


def _is_local(address: str) -> bool:
    try:
        name = urlsplit(address).hostname or ""
    except ValueError:
        return False
    return name in _LOOPBACK or (name.startswith("127.") and name.replace(".", "").isdecimal())
