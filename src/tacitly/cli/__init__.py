"""The ``tacitly`` command. Commands import what they need when run, so that ``--help`` is quick."""

import io
import os
import sys
from typing import Annotated

import typer

from tacitly.cli import (
    classify,
    compare,
    corpus,
    distribute,
    evaluate,
    features,
    parse,
    reproduce,
    serve,
    train,
)
from tacitly.cli.console import fail, show_log
from tacitly.errors import TacitlyError
from tacitly.version import __version__

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
app.command()(parse.parse)
app.command()(classify.classify)
app.command()(features.features)
app.command()(distribute.distribute)
app.command()(serve.serve)
app.command()(train.train)
app.command()(evaluate.evaluate)
app.command()(compare.compare)
app.command()(reproduce.reproduce)
app.add_typer(corpus.app, name="corpus")


def _print_version(wanted: bool) -> None:
    if wanted:
        print(__version__)
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Find how the parts of an English text relate, above all where no connective says so."""


def main(arguments: list[str] | None = None) -> None:
    """Run a command, turning the faults that a user can mend into a message and exit status 1."""
    show_log()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # Not every terminal is Unicode.
    try:
        app(arguments, prog_name="tacitly")
    except TacitlyError as error:
        fail(str(error))
    except BrokenPipeError:
        _close_output()  # The reader, such as `head`, has had enough.
        sys.exit(141)
    except MemoryError:
        fail("out of memory. Give smaller documents, or use --model fast.")
    except OSError as error:
        _close_output()
        place = f"{error.filename}: " if error.filename else ""
        fail(f"{place}{error.strerror or error}. Mend that and run the command again.")


def _close_output() -> None:
    """Python must not try again at exit to write what could not be written."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
