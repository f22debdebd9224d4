import csv
import io
import json

import fixtures
import pytest
import tiny
from hypothesis import given
from hypothesis import strategies as st
from tiny import TEXT, summary

import tacitly
from tacitly import Document, TacitlyError


@pytest.fixture(scope="module")
def train(files, tiny_corpus, tmp_path_factory):
    def train(*, change=lambda document: None, further=(), steps=None, folder=None, **changes):
        corpus = tacitly.read_corpus(tiny_corpus)
        for document in corpus.documents:
            change(document)
        settings = tiny.settings("default", files, **changes)
        folder = folder or tmp_path_factory.mktemp("joint")
        return tacitly.train(
            "default", [corpus, *further], folder, settings=settings, max_steps=steps
        )

    return train


def test_a_text_that_was_learnt_is_parsed_whole(parser):
    late, fog, others = (
        "The ferry left late on day 0.",
        "Fog covered the bay.",
        "The others were on time.",
    )
    assert summary(parser(TEXT)) == [
        ("Implicit", late, "because", fog, "Contingency.Cause.Reason"),
        ("Implicit", fog, "but", others, "Comparison.Contrast"),
        ("Implicit", others, "then", "Night fell.", "Temporal.Asynchronous.Precedence"),
        ("Implicit", "Night fell.", "and", "Its cafe was closed.", "Expansion.Conjunction"),
        ("EntRel", "Its cafe was closed.", "", "The harbour is a small one.", None),
        ("Explicit", "The crew went home", "because", "the wind rose.", "Contingency.Cause.Reason"),
    ]
    assert parser.types == ("Explicit", "Implicit", "EntRel")


def test_a_causal_relation_names_its_cause(parser, tiny_joint, run, tmp_path):
    assert [r.cause_arg for r in parser(TEXT).relations] == ["arg2", *[None] * 4, "arg2"]
    path = fixtures.write(tmp_path / "story.txt", TEXT)
    filters = "--type", "implicit", "--sense", "Cause"
    out = run("parse", path, "--model", tiny_joint, "--format", "csv", *filters).out
    [row] = csv.DictReader(io.StringIO(out))
    assert row[row["cause_arg"]] == "Fog covered the bay."


def test_filters_keep_what_passes_all_of_them(parser):
    everything = parser(TEXT).relations
    assert parser(TEXT, types=["EntRel", "Explicit"]).relations == everything[4:]
    assert parser(TEXT, senses=["Comparison", "Precedence"]).relations == everything[1:3]
    assert parser(TEXT, senses="Cause", types="Explicit").relations == everything[5:]
    best = max(everything, key=lambda each: each.confidence)
    assert parser(TEXT, min_confidence=best.confidence).relations == [best]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"types": ["Implict"]}, "Did you mean 'Implicit'"),
        ({"types": ["AltLex"]}, "never finds AltLex. .* Explicit, Implicit, EntRel"),
        ({"senses": ["Manner"]}, "never finds Expansion.Manner"),
        ({"min_confidence": 50}, "from 0 to 1"),
        ({"min_confidence": float("nan")}, "from 0 to 1"),
    ],
)
def test_a_filter_that_nothing_could_pass_is_refused(parser, options, message):
    with pytest.raises(TacitlyError, match=message):
        parser.pipe([], **options)


def test_paragraphs_are_crossed_only_on_request(parser):
    broken = TEXT.replace("bay. ", "bay.\n\n")
    assert "Comparison.Contrast" not in [each.sense for each in parser(broken).relations]
    crossed = parser(broken, cross_paragraphs=True)
    assert crossed.relations[1].sense == "Comparison.Contrast" and len(crossed.paragraphs) == 3


def test_parsing_its_own_output_changes_nothing(parser):
    once = parser(TEXT)
    assert parser(once) == once


@given(st.lists(st.sampled_from([*TEXT.split(". "), ". ", "\n\n", "😀", "<s>", "x" * 90, "* * *"])))
def test_any_text_gives_a_valid_document_alone_or_in_a_batch(parser, parts):
    alone = parser("".join(parts))
    assert Document.from_dict(alone.to_dict()) == alone
    assert summary(list(parser.pipe([TEXT, "", alone.text]))[2]) == summary(alone)


def test_given_arguments_are_labelled_with_or_without_context(parser):
    for context in (None, ["Night fell."]):
        relation = parser.classify("The bus left late.", "Fog covered the bay.", context=context)
        assert relation.sense == "Contingency.Cause.Reason"


def test_an_argument_too_long_to_read_is_reported(parser):
    document = Document(
        text="Fog " * 60 + "fell.", relations=[{"arg1": [(0, 239)], "arg2": [(240, 245)]}]
    )
    [labelled] = parser.label([document])
    assert "ran past" in labelled.warnings[0]


def test_a_corpus_of_connectives_alone_leaves_neighbours_to_the_fallback(train):
    parser = tacitly.load(train(change=lambda each: setattr(each, "annotated", ["connectives"])))
    assert parser.types == ("Explicit", "Implicit")
    assert sum(each.type == "Implicit" for each in parser(TEXT).relations) == 5


@pytest.mark.parametrize(
    "changes",
    [
        {"protocol__labels": "one-vs-rest"},
        {"protocol__context": "none"},
        {"protocol__context": "preceding"},
    ],
)
def test_other_protocols_train_senses_alone(train, tiny_corpus, changes):
    parser = tacitly.load(train(**changes))
    assert parser.types == ("Implicit",)
    report = tacitly.evaluate(tacitly.read_corpus(tiny_corpus), model=parser)
    assert f"context:{changes.get('protocol__context', 'all')}" in report.signature


def test_a_further_corpus_adds_its_senses_and_a_stopped_run_resumes_exactly(train, tmp_path):
    rows = "arg1,arg2,sense,split\n" + "Fog fell.,We left.,Result,train\n" * 3
    further = [fixtures.write(tmp_path / "more.csv", rows)]
    whole = train(further=further)
    train(further=further, steps=5, folder=tmp_path / "m")
    resumed = train(further=further, folder=tmp_path / "m")
    assert len({(each / "model.safetensors").read_bytes() for each in (whole, resumed)}) == 1
    labels = json.loads((whole / "config.json").read_text())["labels"]
    assert "Contingency.Cause.Result" in labels["implicit"]


def test_genres_can_be_left_out(train):
    card = (train(steps=1, training__without_genres=["bio"]) / "README.md").read_text()
    assert "with 12 implicit training relations" in card
