"""Listening, and handing the socket to uvicorn."""

import logging
import socket
from dataclasses import replace
from ipaddress import ip_address

import uvicorn

from tacitly.errors import TacitlyError
from tacitly.integrations.server.guards import Rules
from tacitly.integrations.server.routes import make_app
from tacitly.parser import Parser

logger = logging.getLogger("tacitly")


def bind(host: str, port: int) -> socket.socket:
    """Take the port. Connections are refused until uvicorn listens, so none waits for the model."""
    # Unless the protocol is named, asyncio leaves each reply to wait 40 ms for an acknowledgement.
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    listener = socket.socket(family, proto=socket.IPPROTO_TCP)
    try:
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind((host, port))
    except (OSError, UnicodeError, TypeError) as error:
        listener.close()
        cause = getattr(error, "strerror", error)
        raise TacitlyError(
            f"cannot listen on {host}:{port} ({cause}). Choose another --port or --host."
        ) from None
    return listener


def run(parser: Parser, listener: socket.socket, rules: Rules) -> None:
    """Serve until the process is told to stop."""
    host, port = listener.getsockname()[:2]
    loopback = ip_address(host).is_loopback
    if not (loopback or rules.token):
        logger.warning("Anyone who can reach this machine can use the server. Consider --token.")
    app = make_app(parser, replace(rules, local_only=loopback and not rules.token))
    listener.listen()
    address = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
    logger.info("Serving %s at %s, with the API's docs at %s/docs", parser.name, address, address)
    uvicorn.Server(uvicorn.Config(app, log_level="warning", ws="none")).run([listener])
