"""``tacitly serve``."""

from typing import Annotated

import typer

from tacitly.cli import options


def serve(
    host: Annotated[
        str, typer.Option(help="0.0.0.0 lets other machines in: set a token then.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free one.")] = 8000,
    token: Annotated[
        str | None,
        typer.Option(envvar="TACITLY_TOKEN", help="What requests must give as a bearer token."),
    ] = None,
    max_queue: Annotated[
        int, typer.Option(min=1, help="Requests that may be under way. More get 503.")
    ] = 32,
    max_body: Annotated[
        int, typer.Option(min=1, metavar="BYTES", help="A larger request gets 413.")
    ] = 8_000_000,
    model: options.Model = None,
    device: options.Device = None,
    precision: options.Precision = "auto",
) -> None:
    """Serve a page to paste text into, and an HTTP API."""
    from tacitly.extras import require

    for library in ("fastapi", "uvicorn"):
        require(library, extra="serve", purpose="serving")
    from tacitly.integrations.server import running
    from tacitly.integrations.server.guards import Rules
    from tacitly.parser import load

    rules = Rules(token=token, max_queue=max_queue, max_body=max_body)
    with running.bind(host, port) as listener:  # Before the model, which is slow to load.
        running.run(load(model, device=device, precision=precision), listener, rules)
