"""The shipped files, and the code that makes them."""

import runpy
import sys
from pathlib import Path

import numpy as np
import pytest

from tacitly.corpora.treebanks.conllu import TokenizedText
from tacitly.document import Document
from tacitly.errors import TacitlyError
from tacitly.graph import coreference, wordnet
from tacitly.graph.cues import pair_cues
from tacitly.graph.gum import read_chains, windows
from tacitly.graph.shipped import read_shipped, write_shipped
from tacitly.graph.trees import BoostedTrees

SCRIPTS = Path(__file__).parents[2] / "scripts"


def test_the_trees_were_fitted_on_these_cues(passage_of):
    model = read_shipped(coreference.WEIGHTS, version=coreference.WEIGHTS_VERSION)
    assert model["cues"] == list(pair_cues(passage_of("One.", "Two."))[0, 1])


def test_the_table_comes_with_its_licence():
    licence = wordnet.TABLE.with_name("LICENSE.wordnet").read_text("utf-8")
    assert "WordNet 3.0 Copyright 2006 by Princeton University" in licence


def test_a_file_of_another_format_or_a_damaged_one_is_refused(tmp_path):
    path = tmp_path / "data.json.gz"
    write_shipped(path, {}, version=2)
    with pytest.raises(TacitlyError, match="has format 2, not 1"):
        read_shipped(path, version=1)
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(TacitlyError, match=r"missing or damaged\. Reinstall"):
        read_shipped(path, version=2)


def test_exported_trees_agree_with_scikit_learn():
    script = runpy.run_path(str(SCRIPTS / "fit_linker.py"))
    random = np.random.default_rng(0)
    values = random.integers(4, size=(1200, 3))
    fitted = script["fit"](values, values @ [1, -1, 1] + random.normal(size=1200) > 1.5)
    trees = BoostedTrees(script["export"](fitted, ["a", "b", "c"]))
    verdicts = trees.decide([dict(zip("abc", row, strict=True)) for row in values])
    assert verdicts == list(fitted.predict_proba(values)[:, 1] > script["LEAST_PROBABILITY"])


def test_the_table_keeps_common_senses_and_is_reproducible(tmp_path, monkeypatch):
    files = {f"index.{part}": "" for part in wordnet.ENDINGS}
    files |= {f"{part}.exc": "" for part in wordnet.ENDINGS}
    files |= {
        "index.noun": "  1 Terms.\nboat n 2 0 2 2 01 02\ndish n 1 0 1 0 02\nskiff n 1 0 1 0 01\n",
        "data.noun": "01 06 n\n02 06 n\n",
        "noun.exc": "geese goose\n",
        "cntlist.rev": "boat%1:06:00:: 1 19\nboat%1:06:01:: 2 1\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    outputs = [tmp_path / "first.json.gz", tmp_path / "second.json.gz"]
    for output in outputs:
        monkeypatch.setattr(sys, "argv", ["build", str(tmp_path), "--output", str(output)])
        runpy.run_path(str(SCRIPTS / "build_wordnet_table.py"), run_name="__main__")

    table = read_shipped(outputs[0], version=wordnet.TABLE_VERSION)
    assert table["lemmas"]["noun"] == {"boat": "20 noun.0", "dish": "0", "skiff": "0 noun.0"}
    assert table["irregular"]["noun"] == {"geese": ["goose"]}
    assert table["categories"]["thing"] == "boat dish skiff"
    assert outputs[0].read_bytes() == outputs[1].read_bytes()
    assert (tmp_path / "LICENSE.wordnet").read_text() == "Terms.\n"


def test_nested_gold_mentions_are_read():
    source = TokenizedText(
        text="Her dog bit her",
        tokens=[(0, 3), (4, 7), (8, 11), (12, 15)],
        misc=["Entity=(2-animal-cf2(1-person-cf1)", "Entity=2)|MSeg=x", "_", "Entity=(1-person)"],
    )
    assert read_chains(source) == [[(0, 3), (12, 15)], [(0, 7)]]


def test_each_sentence_but_the_first_ends_one_window():
    document = Document(text="abcdefg", sentences=[(start, start + 1) for start in range(7)])
    found = ["".join(node.text for node in window.nodes) for window in windows(document)]
    assert found == ["ab", "abc", "abcd", "abcde", "abcdef", "bcdefg"]
