import re
import shlex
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


def test_the_example_recipe_and_experiment_are_valid(tmp_path):
    recipe = fixtures.write(tmp_path / "mine.toml", blocks("training.md", "toml")[0])
    assert list(read_recipe(recipe).model["embedders"]) == ["encoder"]
    grid = fixtures.write(tmp_path / "grid.toml", blocks("experiments.md", "toml")[0])
    # Two rows with two label sets and one with one, on two folds.
    assert len(Plan(*read_experiment(grid, "quick"), {}).runs([], [], [])) == 10


def test_links_between_pages_lead_somewhere():
    for page in (ROOT / "README.md", *ROOT.glob("docs/*.md")):
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            assert target.exists(), (page, path)
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text()) if anchor else []
            slugs = [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]
            assert not anchor or anchor in slugs, (page, anchor)
