import shutil

import pytest
import spacy
from spacy.tokens import DocBin
from tiny import TEXT, summary


def pipeline(model):
    nlp = spacy.blank("en")
    nlp.add_pipe("tacitly", config={"model": str(model)})  # Found through its entry point
    return nlp


def spans(doc):
    def words(part):
        return " ".join(each.text for each in part)

    return [
        (r.type, words(r.arg1), r.connective_text, words(r.arg2), r.sense) for r in doc._.relations
    ]


def test_relations_are_spans_that_survive_a_docbin(tiny_joint, parser):
    nlp = pipeline(tiny_joint)
    docs = DocBin().from_bytes(DocBin(docs=nlp.pipe([TEXT, ""])).to_bytes())
    doc, empty = docs.get_docs(spacy.blank("en").vocab)
    assert spans(doc) == summary(parser(TEXT)) and spans(empty) == []
    assert [each.text for each in doc.spans["tacitly_connective"]] == ["because"]
    assert doc.spans["tacitly"][1].label_ == "Comparison.Contrast"


@pytest.mark.parametrize(("stops", "pairs"), [([".", ";"], 2), (["."], 1)])
def test_it_follows_the_pipelines_sentences(tiny_model, stops, pairs):
    nlp = pipeline(tiny_model)
    nlp.add_pipe("sentencizer", first=True, config={"punct_chars": stops})
    assert len(nlp("Night fell; we left. Fog covered the bay.")._.relations) == pairs


def test_a_saved_pipeline_carries_its_model(tiny_joint, tmp_path):
    nlp = pipeline(shutil.copytree(tiny_joint, tmp_path / "model"))
    before = spans(nlp(TEXT))
    nlp.to_disk(tmp_path / "pipeline")
    shutil.rmtree(tmp_path / "model")
    assert spans(spacy.load(tmp_path / "pipeline")(TEXT)) == before
