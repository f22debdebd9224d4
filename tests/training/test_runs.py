import json
import os
import subprocess
import sys

import fixtures
import pytest
import tiny

import tacitly
from tacitly import TacitlyError
from tacitly.senses import CLASSES

KILLED_AT_STEP_6 = """
import os, sys
from tacitly.cli import main
from tacitly.training import loop

loop._SECONDS_BETWEEN_CHECKPOINTS = 0
go = loop.Trainer.step
loop.Trainer.step = lambda self, batch: os._exit(9) if self.position.step == 6 else go(self, batch)
main(sys.argv[1:])
"""


@pytest.fixture
def train(files, tiny_corpus, tmp_path):
    def train(
        folder="model", recipe="ctnet", *, corpus=tiny_corpus, seed=None, steps=None, **changes
    ):
        settings = tiny.settings(recipe, files, **changes)
        return tacitly.train(
            recipe, corpus, tmp_path / folder, seed=seed, max_steps=steps, settings=settings
        )

    return train


def weights(folder):
    return (folder / "model.safetensors").read_bytes()


def curve(folder):
    return [json.loads(line) for line in (folder / "curve.jsonl").read_text().splitlines()]


def test_a_killed_run_resumes_to_the_weights_of_an_unbroken_one(files, tiny_corpus, tmp_path, run):
    settings = tiny.flags(tiny.settings("ctnet", files, model__dropout=0.3, training__epochs=3))
    command = ["train", "ctnet", "--corpus", tiny_corpus, *settings, "--output"]
    killed = subprocess.run([sys.executable, "-c", KILLED_AT_STEP_6, *command, tmp_path / "killed"])
    assert killed.returncode == 9
    with pytest.raises(TacitlyError, match="training is unfinished"):
        tacitly.load(tmp_path / "killed")
    assert "Resuming from step 6" in run(*command, tmp_path / "killed").err
    assert run(*command, tmp_path / "whole").out == f"{tmp_path / 'whole'}\n"
    assert weights(tmp_path / "killed") == weights(tmp_path / "whole")
    losses = [[point["loss"] for point in curve(tmp_path / name)] for name in ("killed", "whole")]
    assert losses[0] == losses[1] and len(losses[0]) == 3


@pytest.mark.parametrize("recipe", ["ctnet", "grn"])
def test_a_trial_is_a_model_and_carrying_on_gives_the_whole_runs_weights(train, recipe, caplog):
    folder = train(recipe=recipe, steps=1)
    assert "unfinished" in (folder / "README.md").read_text()
    assert tacitly.load(folder).classify("It rained.", "We left.").sense
    assert "weights of its last trial" in caplog.text
    assert weights(train(recipe=recipe)) == weights(train("whole", recipe))
    assert not (folder / "checkpoints").exists()


def test_a_run_resumes_after_its_vectors_have_moved(train, tmp_path):
    (tmp_path / "new").mkdir()
    path = tiny.glove(tmp_path / "glove.txt")
    train(recipe="ctnet-paper", steps=1, model__embedders__glove__path=str(path))
    path = path.rename(tmp_path / "new" / path.name)
    folder = train(recipe="ctnet-paper", model__embedders__glove__path=str(path))
    assert str(path) in (folder / "config.json").read_text()


def test_pooled_corpora_share_one_hierarchy(train, tiny_corpus, tmp_path):
    older = tacitly.read_corpus(tiny_corpus)
    first = next(each for each in older.documents if each.split == "train")
    first.relations[0].senses = ["Temporal.Synchrony"]
    newer = tacitly.read_corpus(tiny_corpus)
    for document in newer.documents:
        document.relations[0].senses = ["Temporal.Synchronous"]
    labels = json.loads((train(corpus=[older, newer]) / "config.json").read_text())["labels"]
    assert [name for name in labels["implicit"] if "Sync" in name] == ["Temporal.Synchronous"]


def test_the_seed_decides_the_weights(train):
    assert weights(train("a", seed=5)) == weights(train("b", seed=5)) != weights(train("c", seed=6))


def test_training_stops_early_and_keeps_the_best_epoch(train):
    folder = train(training__epochs=40, training__patience=2, training__learning_rate=0.01)
    scores = [point["macro_f1"] + point["accuracy_2"] for point in curve(folder)]
    best = scores.index(max(scores)) + 1
    assert len(scores) == best + 2
    assert weights(folder) == weights(
        train("b", training__epochs=best, training__learning_rate=0.01)
    )


def test_nothing_is_overwritten(train, tiny_corpus, tmp_path):
    finished = weights(train())
    assert weights(train()) == finished
    with pytest.raises(TacitlyError, match="another finished model"):
        train(seed=2)
    train("trial", steps=1)
    with pytest.raises(TacitlyError, match=r"unfinished run here had training.seed = 1"):
        train("trial", seed=2)
    with pytest.raises(TacitlyError, match=r"unfinished run here had no model.embedders.more"):
        train("trial", model__embedders__more__kind="characters")
    corpus = tacitly.read_corpus(tiny_corpus)
    for document in corpus.documents:
        document.relations[0].connective.text = "since"
    with pytest.raises(TacitlyError, match="unfinished run here had other data"):
        train("trial", corpus=corpus)
    notes = fixtures.write(tmp_path / "mine" / "checkpoints" / "notes.txt", "Keep me.")
    with pytest.raises(TacitlyError, match="holds other files"):
        train("mine")
    assert notes.read_text() == "Keep me."


def test_a_damaged_checkpoint_is_named(train):
    (train(steps=1) / "checkpoints" / "all.safetensors").write_bytes(b"broken")
    with pytest.raises(TacitlyError, match=r"all.safetensors: this checkpoint is damaged"):
        train()


@pytest.mark.parametrize("recipe", ["ctnet", "ctnet-hlstm", "grn", "default", "pair"])
def test_bfloat16_learns_as_float32_does(train, recipe):
    full, half = (
        curve(train(precision, recipe, training__precision=precision))[0]["loss"]
        for precision in ("float32", "bfloat16")
    )
    assert half == pytest.approx(full, rel=0.05)


def test_one_versus_rest_is_four_networks_used_as_one_model(train):
    folder = train(protocol__labels="one-vs-rest")
    assert {point["network"] for point in curve(folder)} == set(CLASSES)
    [relation] = tacitly.load(folder)("The bus left late. Fog covered the bay.").relations
    assert set(relation.binary) == set(relation.probabilities) == set(CLASSES)
    assert relation.sense == max(CLASSES, key=relation.binary.get)
    assert sum(relation.probabilities.values()) == pytest.approx(1, abs=1e-3)


def test_a_users_own_table_trains_a_model(train, tmp_path):
    rows = [
        f"It rained on day {n}.,We {word}.,{sense}"
        for n in range(15)
        for word, sense in (("left", "result"), ("sang", "Conjunction"))
    ]
    table = fixtures.write(tmp_path / "mine.csv", "\n".join(["arg1,arg2,sense", *rows]))
    parser = tacitly.load(train(corpus=table, training__epochs=8, training__learning_rate=0.01))
    assert parser.classify("It rained on day 3.", "We left.").sense == "Contingency.Cause.Result"
    assert parser.classify("It rained on day 3.", "We sang.").sense == "Expansion.Conjunction"


def test_chains_made_elsewhere_are_used_and_reported(train, tiny_corpus):
    with pytest.raises(TacitlyError, match="no 'chains' field"):
        train("none", "ctnet-paper", model__linker="given")
    corpus = tacitly.read_corpus(tiny_corpus)
    corpus.documents = [each.model_copy(update={"chains": []}) for each in corpus.documents]
    folder = train(recipe="ctnet-paper", corpus=corpus, model__linker="given")
    assert "Coreference linker: given" in (folder / "README.md").read_text()
    assert "|linker:given|" in tacitly.evaluate(corpus, model=tacitly.load(folder)).signature


OUTSIDE = """
import torch
import tacitly

class WordsSettings(tacitly.Settings):
    buckets: int = 64

class Words(tacitly.Network):
    settings_class = WordsSettings

    def __init__(self, settings, outputs):
        super().__init__(settings, outputs)
        self.scores = torch.nn.Embedding(settings.buckets, outputs["implicit"])

    def forward(self, passages):
        first_words = [passage.nodes[-1].words[0] for passage in passages]
        ids = [sum(word.encode()) % self.scores.num_embeddings for word in first_words]
        return {"implicit": self.scores(torch.tensor(ids, device=self.scores.weight.device))}
"""


def test_a_model_from_an_outside_package_trains_and_is_scored(
    tiny_corpus, tmp_path, monkeypatch, run
):
    site = tmp_path / "site"
    fixtures.write(site / "outside_idea.py", OUTSIDE)
    fixtures.write(site / "idea-1.dist-info" / "METADATA", "Name: idea\nVersion: 1\n")
    entry = "[tacitly.architectures]\nwords = outside_idea:Words\n"
    fixtures.write(site / "idea-1.dist-info" / "entry_points.txt", entry)
    text = 'architecture = "words"\nmodel.buckets = 97\n[training]\nlearning_rate = 1\npatience = 9'
    recipe, folder = fixtures.write(tmp_path / "words.toml", text), tmp_path / "model"
    with monkeypatch.context() as patch:
        patch.syspath_prepend(os.fspath(site))
        assert run("train", recipe, "--corpus", tiny_corpus, "--output", folder).code == 0
        report = run("evaluate", "--corpus", tiny_corpus, "--model", folder, "--format", "json")
        with pytest.raises(TacitlyError, match="a head for each of its `outputs`"):
            tacitly.train(
                recipe, tiny_corpus, tmp_path / "b", settings={"training.tasks.explicit": 1}
            )
    assert json.loads(report.out)["senses"][0]["accuracy"]["value"] == 1
    with pytest.raises(TacitlyError, match="once that package is installed"):
        tacitly.load(folder)
