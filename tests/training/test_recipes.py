from pathlib import Path

import pytest
import tiny
from safetensors.torch import load_file

import tacitly
from tacitly import TacitlyError
from tacitly.training.recipe import read_recipe

SHIPPED = {path.stem for path in Path(tacitly.__file__).parent.glob("training/recipes/*")}
RECIPES = sorted(SHIPPED - {"fast", "adapt", "default-signals"})  # Those start from another model.


@pytest.mark.parametrize("recipe", RECIPES)
def test_each_recipe_overfits_a_tiny_corpus(recipe, files, tiny_corpus, tmp_path):
    corpus = tacitly.read_corpus(tiny_corpus)
    train = [each for each in corpus.documents if each.split == "train"][:4]
    for each in train:
        each.relations = [relation for relation in each.relations if relation.type != "EntRel"]
    corpus.documents = train + [each.model_copy(update={"split": "dev"}) for each in train]
    schedule = {"epochs": 30, "patience": 30, "decay": 1.0, "warmup": 0.0, "batch_size": 10}
    schedule |= {"downsample": False} if recipe.startswith("grn") else {"learning_rate": 0.01}
    settings = tiny.settings(recipe, files, training=schedule)
    if recipe.startswith("grn-"):
        settings["protocol.labels"] = "4-way"  # One network; `grn` itself trains the four.
    folder = tacitly.train(recipe, corpus, tmp_path, settings=settings)
    parser = tacitly.load(folder, precision="float32")
    scores = tacitly.evaluate(corpus, model=parser, part="train").scores()
    assert (scores.relations, scores.accuracy.value, scores.macro_f1.value) == (16, 1, 1)


def test_ctnet_paper_has_the_papers_size_and_takes_a_step(tiny_corpus, tmp_path):
    settings = {
        "model.embedders.glove.path": str(tiny.glove(tmp_path / "glove.txt", width=300)),
        "model.embedders.elmo": tiny.elmo(tmp_path / "elmo", projection=512),
        "training.batch_size": 4,
    }

    def weights_after(steps):
        tacitly.train(
            "ctnet-paper", tiny_corpus, tmp_path / "m", max_steps=steps, settings=settings
        )
        return load_file(tmp_path / "m" / "model.safetensors")

    first, second = weights_after(1), weights_after(2)
    assert 13e6 < sum(each.numel() for each in first.values()) < 17e6
    assert first["networks.all.reduce.weight"].shape == (512, 150 + 300 + 1024)
    updating = [name for name in first if "token" in name]
    assert updating and all((first[name] != second[name]).any() for name in updating)


def test_a_recipe_extends_another_and_settings_come_last(tmp_path):
    (tmp_path / "base.toml").write_text('extends = "ctnet"\nmodel.width = 32\nmodel.rounds = 2')
    text = 'extends = "base.toml"\r\n[model.embedders]\r\nencoder = false\r\n'
    (tmp_path / "mine.toml").write_text(text, encoding="utf-16", newline="")
    recipe = read_recipe(tmp_path / "mine.toml", {"model.rounds": 4})
    assert (recipe.model["width"], recipe.model["rounds"]) == (32, 4)
    assert list(recipe.model["embedders"]) == ["characters"]
    assert recipe.training.tasks.explicit == 0.5


def test_another_encoder_does_not_inherit_the_revision():
    assert read_recipe("grn").model["words"]["revision"]
    assert read_recipe("grn", {"model.words.name": "a/b"}).model["words"]["revision"] is None
    assert read_recipe("grn-char-cnn").model["words"] is None


def test_an_embedder_of_another_kind_replaces_the_old_whatever_the_order_of_settings():
    settings = {"model.words.path": "glove.txt", "model.words.kind": "vectors"}
    assert read_recipe("grn", settings).model["words"] == {"kind": "vectors", "path": "glove.txt"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("architecture = ctnet", r"not valid TOML.*line 1"),
        ('format = 2\narchitecture = "ctnet"', "recipe format 1, not 2. Upgrade"),
        ('architecture = "ctnett"', "Did you mean 'ctnet'"),
        ('extends = "ctnett"', "Did you mean 'ctnet'"),
        ('extends = "mine.toml"', "extends itself"),
        ('extends = "ctnet"\nmodel.widht = 3', "model.widht: no such field"),
        ('extends = "ctnet"\ntraining.epochs = 0', "training.epochs: input should be greater"),
        ('extends = "grn-paper"', "model.words.path: Field required"),
    ],
)
def test_a_bad_recipe_is_explained(text, message, tmp_path):
    (tmp_path / "mine.toml").write_text(text)
    with pytest.raises(TacitlyError, match=f"mine.toml: .*{message}"):
        read_recipe(tmp_path / "mine.toml")
