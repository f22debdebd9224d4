"""What a release wrote opens in every later one, and what it offered stays.

Never edit `formats/1`, and never remove a line of `public.txt`: a new format gets a folder of its
own, and a new name a line.
"""

import inspect
import json
import shutil
from enum import EnumType
from pathlib import Path
from typing import get_args, get_type_hints

import pytest
import typer
from pydantic import BaseModel

import tacitly
from tacitly.cli import app
from tacitly.integrations.server.guards import Rules
from tacitly.integrations.server.routes import make_app

HERE = Path(__file__).parent


@pytest.fixture
def _stored(tmp_path, monkeypatch):
    """The stored models name their encoder relative to the working folder."""
    monkeypatch.chdir(shutil.copytree(HERE / "formats" / "1", tmp_path / "1"))


@pytest.mark.usefixtures("_stored")
class TestFormat1:
    def test_a_document_opens_whole(self):
        record = json.loads(Path("document.jsonl").read_text())
        document = tacitly.Document.from_dict(record)
        assert document.to_dict().items() >= record.items()
        [table] = tacitly.read_corpus("document.csv").documents
        assert table.records() == document.records()

    @pytest.mark.parametrize("name", ["joint", "exported", "ctnet", "grn", "pair"])
    def test_a_model_answers_as_it_did(self, name):
        relation = tacitly.load(Path(name)).classify("The bus left late.", "Fog covered the bay.")
        expected = json.loads(Path("expected.json").read_text())[name]
        assert relation.probabilities == pytest.approx(expected, abs=0.01)

    def test_a_recipe_resumes_its_checkpoint(self, run):
        outcome = run("train", "recipe.toml", "--corpus", "corpus.jsonl", "--output", "unfinished")
        assert outcome.code == 0 and "Resuming from step 2" in outcome.err


def signature(name, function):
    """A line for each parameter, with its position if it has one, and whether it is required."""
    yield name
    for at, each in enumerate(inspect.signature(function).parameters.values()):
        position = f" at {at}" * (each.kind == each.POSITIONAL_OR_KEYWORD)
        if each.name != "self":
            yield f"{name}({each.name}){position}" + " optional" * (each.default is not each.empty)


def python_names():
    for name in tacitly.__all__:
        thing = getattr(tacitly, name)
        yield from signature(name, thing) if inspect.isfunction(thing) else [name]
        if inspect.isclass(thing):
            fields = thing.model_fields if issubclass(thing, BaseModel) else ()
            yield from (f"{name}.{field}" for field in fields)
            for member, value in vars(thing).items():
                if member == "__call__" or not member.startswith(("_", "model_")):
                    dotted = f"{name}.{member}"
                    yield from signature(dotted, value) if inspect.isfunction(value) else [dotted]


def choices(hint):
    if isinstance(hint, EnumType):
        return list(hint)
    return (
        [hint] if isinstance(hint, str) else [c for each in get_args(hint) for c in choices(each)]
    )


def flags(command, name):
    yield name
    hints = get_type_hints(command.callback) if command.callback else {}
    for parameter in command.params:
        for flag in parameter.opts:
            yield f"{name} {flag}"
            yield from (f"{name} {flag} {each}" for each in choices(hints.get(parameter.name)))
    for subname, subcommand in getattr(command, "commands", {}).items():
        yield from flags(subcommand, f"{name} {subname}")


def routes():
    for path, methods in make_app(None, Rules(None, 1, 1)).openapi()["paths"].items():
        for method, operation in methods.items():
            yield (route := f"{method.upper()} {path}")
            yield from (f"{route}?{each['name']}" for each in operation.get("parameters", ()))


def test_the_public_surface_only_grows():
    offered = {*python_names(), *flags(typer.main.get_command(app), "tacitly"), *routes()}
    promised = set((HERE / "public.txt").read_text().splitlines())
    assert sorted(promised - offered) == [], "These were promised, and must keep working."
    assert sorted(offered - promised) == [], "Add these to public.txt, or make them private."
