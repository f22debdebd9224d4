import json

import fixtures
import pytest
import tiny
from scipy.stats import ttest_rel

from tacitly.experiments.experiment import read_experiment
from tacitly.experiments.plan import Plan

GRID = """
title = "Mine & yours"
seeds = [1, 2]
settings.model.embedders.encoder = false
settings.model.width = 8
settings.model.local_width = 4
settings.training.epochs = 2
settings.training.batch_size = 8
columns.F1 = { labels = "4-way" }

[tables.main]
reference = "Graph"
rows.Graph = { recipe = "ctnet", settings.model.rounds = 1, published.F1 = 53.11 }
rows.No_context = { recipe = "ctnet-no-context" }
rows.Cited = { published.F1 = 47.8 }

[tables.again]
rows.Same = { recipe = "ctnet", settings.model.rounds = 1 }
"""


@pytest.fixture
def reproduce(run, tiny_corpus, tmp_path):
    def reproduce(*arguments, output="out", corpus=tiny_corpus, grid=GRID):
        path = fixtures.write(tmp_path / "grid.toml", grid)
        return run("reproduce", path, "--corpus", corpus, "--output", tmp_path / output, *arguments)

    return reproduce


def figures(folder):
    table = json.loads((folder / "tables.json").read_text())["tables"][0]
    return {row["name"]: row["figures"].get("F1") for row in table["rows"]}


def test_a_grid_gives_tables_that_agree_with_its_predictions(reproduce, run, tiny_corpus, tmp_path):
    outcome, out = reproduce(), tmp_path / "out"
    assert "4 runs to do: about 0 h" in outcome.err  # The second table reuses the first's runs.
    assert outcome.out == (out / "tables.md").read_text()
    assert "Coreference linker: built-in" in outcome.out and "published" not in outcome.out
    assert r"No\_context & " in (out / "tables.tex").read_text()
    assert (out / "table-main-between.png").read_bytes().startswith(b"\x89PNG")
    graph, baseline = figures(out).values()
    for seed in (1, 2):
        [path] = out.glob(f"runs/ctnet-no-context-*/test-seed-{seed}/predictions.jsonl")
        report = run("evaluate", "--corpus", tiny_corpus, "--predictions", path, "--format", "json")
        score = json.loads(report.out)["senses"][0]["macro_f1"]["value"]
        assert baseline["runs"][f"own/{seed}"] == pytest.approx(100 * score)
    scores = [list(each["runs"].values()) for each in (graph, baseline)]
    assert baseline["mean"] == pytest.approx(sum(scores[1]) / 2)
    assert (baseline["test"], graph["p"]) == ("t-test", None)
    assert baseline["difference"] == pytest.approx(baseline["mean"] - graph["mean"])
    assert baseline["p"] == pytest.approx(ttest_rel(*scores).pvalue)
    again = reproduce()
    assert (again.out, "Training" in again.err) == (outcome.out, False)


def test_runs_made_apart_merge_into_the_same_tables(reproduce, tmp_path):
    assert "1 runs to do" in reproduce("--row", "Graph", "--seed", "2", "--estimate-only").out
    reproduce("--seed", "1", output="a")
    assert figures(tmp_path / "a")["No_context"]["test"] == "bootstrap"
    reproduce("--seed", "2", "--table", "main", output="b")
    merged = reproduce("--merge", tmp_path / "a", "--merge", tmp_path / "b", "--report-only")
    assert merged.out == reproduce(output="whole").out
    assert len(list(tmp_path.glob("out/runs/*/*/predictions.jsonl"))) == 4
    other = fixtures.pdtb3_folder(tmp_path / "pdtb3")
    assert (
        "ran on another corpus"
        in reproduce("--merge", tmp_path / "a", output="c", corpus=other).err
    )
    assert not (tmp_path / "c").exists()


def test_folds_run_on_pdtb2_beside_the_published_figures(reproduce, tmp_path):
    grid = 'splits = ["ji", "lin"]\n' + GRID
    corpus = fixtures.pdtb2_folder(tmp_path / "pdtb2")
    outcome = reproduce("--row", "Graph", "--seed", "1", corpus=corpus, grid=grid)
    assert set(figures(tmp_path / "out")["Graph"]["runs"]) == {"ji/1", "lin/1"}
    assert "n=2, published 53.11 |" in outcome.out
    assert "| Cited | published 47.80 |" in outcome.out


@pytest.mark.parametrize(("name", "row"), [("ctnet", "H-LSTM"), ("grn", "Word. LSTM")])
def test_a_papers_row_runs_with_the_papers_embeddings(name, row, files, run, tmp_path):
    corpus = fixtures.pdtb2_folder(tmp_path / "pdtb2")
    settings = tiny.flags(tiny.settings(f"{name}-paper", files))
    options = ["--row", row, "--seed", 1, "--max-steps", 2, "--output", tmp_path / "out"]
    outcome = run("reproduce", name, "--corpus", corpus, *options, *settings)
    [line, _] = [line for line in outcome.out.splitlines() if line.startswith(f"| {row} |")]
    assert line.count("published") >= 4 and "| - |" not in line
    assert "This is a trial" in outcome.out and not (tmp_path / "out" / "tables.md").exists()
    assert ("WordNet synonym edge" in outcome.out) == (name == "ctnet")


@pytest.mark.parametrize(
    ("name", "preset", "runs"),
    [
        ("ctnet", None, 5 * 17),
        ("grn", None, 5 * 10),
        ("ctnet", "reduced", 23),
        ("grn", "reduced", 10),
    ],
)
def test_the_shipped_experiments_hold_every_row_once(name, preset, runs, files):
    settings = {} if preset else tiny.settings(f"{name}-paper", files)
    assert len(Plan(*read_experiment(name, preset), settings).runs([], [], [])) == runs


def test_a_corpus_that_cannot_be_scored_is_refused_before_training(reproduce, tmp_path):
    rows = [f"It rained {n}.,We left.,result,{part}" for n, part in enumerate(["train", "dev"] * 9)]
    for last, message in (
        ("note", "test would be what was trained on"),
        ("split", "no part 'test'"),
    ):
        table = fixtures.write(tmp_path / "a.csv", "\n".join([f"arg1,arg2,sense,{last}", *rows]))
        assert message in reproduce(corpus=table).err
    assert not (tmp_path / "out").exists()


def test_systems_differ_by_their_files_content_and_keep_their_own_split(tmp_path):
    def system(folder, width):
        (tmp_path / folder).mkdir()
        path = tiny.glove(tmp_path / folder / "vectors.txt", width)
        settings = {"model.words.path": str(path), "protocol.split": "fu"}
        return Plan(*read_experiment("grn", None), settings).runs([], ["Word. LSTM"], [1])[0][0]

    first, copy, other = system("a", 4), system("b", 4), system("c", 5)
    assert first.key == copy.key != other.key
    assert first.recipe.protocol.split == "fu"


@pytest.mark.parametrize(
    ("arguments", "grid", "message"),
    [
        (["--row", "Grap"], GRID, "Did you mean 'Graph'"),
        (["--preset", "small"], GRID, "no preset 'small'"),
        ([], GRID.replace('reference = "Graph"', 'reference = "X"'), "tables.main.reference"),
        ([], GRID.replace("published.F1", "published.F2"), "no column 'F2'"),
        (["--merge", "nowhere"], GRID, "nowhere: no finished run"),
    ],
)
def test_a_bad_experiment_is_explained(reproduce, arguments, grid, message):
    outcome = reproduce(*arguments, grid=grid)
    assert outcome.code == 1 and message in outcome.err
