from itertools import count, islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tacitly
from tacitly import Connective, Document, Relation, TacitlyError
from tacitly.senses import CLASSES

STORY = (
    "Ilse ran the ferry. She left late. Fog covered the bay. However, nobody minded. Night fell."
    "\r\n\r\nThe harbour is small. Its cafe was closed."
)


@pytest.fixture(scope="module")
def parser(tiny_model):
    return tacitly.load(tiny_model)


def second_arguments(document):
    return [document.text_of(relation.arg2) for relation in document.relations]


def same(first, second):
    return [each.probabilities for each in first] == [
        pytest.approx(each.probabilities, abs=1.1e-4) for each in second
    ]


def test_neighbours_in_a_paragraph_are_labelled_unless_a_connective_opens_the_second(parser):
    within = ["She left late.", "Fog covered the bay.", "Night fell.", "Its cafe was closed."]
    assert second_arguments(parser(STORY)) == within
    crossing = second_arguments(parser(STORY, cross_paragraphs=True))
    assert crossing == [*within[:3], "The harbour is small.", within[3]]


def test_a_prediction_has_one_sense_a_connective_and_coherent_probabilities(parser):
    for relation in parser(STORY).relations:
        shares = relation.probabilities
        assert relation.type == "Implicit" and len(relation.senses) == 1
        assert relation.connective.text and not relation.connective.spans
        assert sum(shares[name] for name in CLASSES) == pytest.approx(1, abs=1e-3)
        assert relation.sense.startswith(max(CLASSES, key=shares.get))
        # Four of the five neighbouring pairs in the training stories are Implicit.
        assert relation.confidence == pytest.approx(0.8 * shares[relation.sense], abs=1e-3)


def test_classify_agrees_with_parse_and_reads_the_context(parser):
    arguments = "She left late.", "Fog covered the bay."
    relation = parser.classify(*arguments, context=["Ilse ran the ferry."])
    assert same([relation], [parser(STORY).relations[1]])
    assert relation.confidence == relation.probabilities[relation.sense]
    assert relation.probabilities != parser.classify(*arguments).probabilities


def test_context_can_be_withheld(parser):
    [document] = parser.label([parser(STORY)], context="none")
    assert same(
        [document.relations[1]], [parser.classify("She left late.", "Fog covered the bay.")]
    )


def test_batch_neighbours_change_nothing(parser):
    texts = ["Go. Now.", STORY, "", "A " + "very " * 300 + "long day. It ended.", STORY]
    for text, document in zip(texts, parser.pipe(texts), strict=True):
        assert document.text == text
        assert same(document.relations, parser(text).relations)


def test_pipe_is_lazy(parser):
    documents = parser.pipe({"text": "", "id": number} for number in count())
    assert [each.id for each in islice(documents, 3)] == [0, 1, 2]


def test_what_a_record_brings_is_respected_and_kept(parser):
    given = [{"arg1": [[0, 4]], "arg2": [[5, 9]]}]
    record = {"text": "rain fell we left", "sentences": [[0, 9], [10, 17]], "relations": given}
    document = parser(record | {"grade": 4})
    assert second_arguments(document) == ["we left"]
    assert parser(document).given_relations == document.given_relations
    assert (document.grade, document.given_relations[0]["arg2"]) == (4, [[5, 9]])


def test_label_keeps_types_written_connectives_and_gold_senses(parser):
    arguments = {"arg1": [(0, 7)], "arg2": [(16, 25)]}
    because = Connective(text="because", spans=[(8, 15)])
    relations = [
        Relation(type="Explicit", connective=because, senses=["Concession"], **arguments),
        Relation(type="EntRel", **arguments),
        Relation(connective=Connective(text="for"), senses=["Reason"], confidence=1, **arguments),
    ]
    [document] = parser.label([Document(text="We left because it rained", relations=relations)])
    explicit, entity, implicit = next(parser.label([document])).relations
    assert (implicit.gold_connective, implicit.gold_senses) == ("for", ["Contingency.Cause.Reason"])
    assert (explicit.sense, explicit.connective) == ("Contingency.Cause.Reason", because)
    assert explicit.gold_senses == ["Comparison.Concession"]
    assert entity == relations[1]


def test_a_sentence_too_long_to_read_whole_gets_a_warning(parser):
    assert parser("Rain " + "fell " * 4999 + "here. We left.").warnings == []
    [warning] = parser("Rain " + "fell " * 8100 + "here. We left. It ended.").warnings
    assert warning.startswith("1 of the sentences or arguments ran past 8,000 tokens")


def test_a_users_resolver_supplies_the_coreference_edges(tiny_model):
    def parse(chains):
        linker = tacitly.ResolverLinker(lambda text: chains)
        return tacitly.load(tiny_model, linker=linker)("Ilse ran it. She left.").relations[0]

    assert parse([[(0, 4), (13, 16)]]).probabilities != parse([]).probabilities


@settings(max_examples=30)
@given(
    st.lists(st.sampled_from(["It fell. ", "\r\n", "<mask>", "🙂", "\ud800"]) | st.text(max_size=4))
)
def test_any_text_is_returned_untouched_with_arguments_that_are_sentences(parser, parts):
    document = parser(text := "".join(parts))
    assert document.text == text
    for relation in document.relations:
        assert {*relation.arg1, *relation.arg2} <= set(document.sentences)


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda parser: parser.pipe("One text."), "pipe takes many texts"),
        (lambda parser: parser(None), "cannot parse None"),
        (lambda parser: parser.classify("It rained.", float("nan")), "arg2 is nan"),
        (lambda parser: parser.label([], context="non"), "Did you mean 'none'"),
        (lambda parser: parser.classify(" ", "We left."), "arg1 is empty"),
    ],
)
def test_misuse_is_explained(parser, misuse, message):
    with pytest.raises(TacitlyError, match=message):
        misuse(parser)
