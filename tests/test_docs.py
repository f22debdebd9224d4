import re
import shlex
import shutil
from pathlib import Path

import fixtures
import pytest
import tiny

from tacitly.experiments.experiment import read_experiment
from tacitly.experiments.plan import Plan
from tacitly.training.recipe import read_recipe

ROOT = Path(__file__).parents[1]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)


@pytest.mark.parametrize("block", blocks("pdtb.md", "sh"))
def test_two_commands_lead_from_the_ldc_folder_to_a_4_way_score(
    block, files, run, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    fixtures.pdtb2_folder(tmp_path / "pdtb_v2")
    tiny.glove(tmp_path / "glove.840B.300d.txt")
    tiny.elmo(tmp_path)
    train, evaluate = (shlex.split(line)[1:] for line in block.replace("\\\n", "").splitlines())
    # The page's own settings come last, so its paths are the ones that are read.
    assert run(*train[:2], *tiny.flags(tiny.settings(train[1], files)), *train[2:]).code == 0
    outcome = run(*evaluate)
    assert "corpus:pdtb2|split:ji|part:test|labels:4-way|gold:any|context:preceding" in outcome.out
    assert re.search(r"(?m)^Implicit +1 +16 +\d+\.\d", outcome.out)


PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
# The others' examples need a corpus, or hours.
RUNNABLE = {
    "README",
    "features",
    "integrations",
    "limits",
    "page",
    "performance",
    "text",
    "tutorial",
}


def commands(block):
    lines = (shlex.split(line, comments=True) for line in block.replace("\\\n", "").splitlines())
    return [words[1:] for words in lines if words[:1] in (["tacitly"], ["./run"])]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_a_pages_examples_run_or_at_least_name_real_options(page, run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "agg")
    shutil.copytree(ROOT / "examples", "examples")
    names = {}
    for language, block in re.findall(r"```(sh|python)\n(.*?)```", page.read_text(), re.DOTALL):
        if language == "python":
            code = compile(block, page.name, "exec")
            if page.stem in RUNNABLE:
                exec(code, names)
        for command in commands(block) if language == "sh" else ():
            real = command[0] in ("parse", "features") and command[1].startswith("examples")
            outcome = run(*command, *[] if real else ["--help"])
            assert outcome.code == 0, (command, outcome.err)
    if page.stem == "tutorial":
        means = names["means"]
        assert list(means[["temporal_rate", "contingency_rate"]].idxmax()) == [
            "story",
            "explanation",
        ]
        assert Path("rates.png").read_bytes().startswith(b"\x89PNG")


def test_the_example_recipe_and_experiment_are_valid(tmp_path):
    recipe = fixtures.write(tmp_path / "mine.toml", blocks("training.md", "toml")[0])
    assert list(read_recipe(recipe).model["embedders"]) == ["encoder"]
    grid = fixtures.write(tmp_path / "grid.toml", blocks("experiments.md", "toml")[0])
    # Two rows with two label sets and one with one, on two folds.
    assert len(Plan(*read_experiment(grid, "quick"), {}).runs([], [], [])) == 10


def test_links_between_pages_lead_somewhere():
    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            assert target.exists(), (page, path)
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text()) if anchor else []
            slugs = [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]
            assert not anchor or anchor in slugs, (page, anchor)
