import numpy as np
import pytest
from fixtures import Story
from hypothesis import given
from hypothesis import strategies as st

from tacitly import Connective, Document, Relation
from tacitly.document import RELATION_TYPES
from tacitly.embeddings.pretrained import open_pretrained
from tacitly.passages.answers import Answers
from tacitly.passages.finding import candidates, with_arguments
from tacitly.passages.layout import Layout
from tacitly.passages.questions import EDGES, LINKS, SIGNALS, Question
from tacitly.passages.windows import SLOT, Speller
from tacitly.text.segmentation import segment
from tacitly.text.tokens import tokenize

BOTH = ["connectives", "neighbours"]
PARTS = [
    "Fog ",
    "the bay",
    ". ",
    "? ",
    "\n\n",
    " , ",
    "(",
    ")",
    "“",
    "<mask>",
    "é😀",
    "x" * 40,
    "\ud800",
]
texts = st.lists(st.sampled_from(PARTS), max_size=40).map("".join)


@pytest.fixture(scope="module")
def speller(files):
    return Speller(open_pretrained(str(files.encoder), None, 1).subwords)


@pytest.fixture(scope="module")
def roomy(files):
    subwords = open_pretrained(str(files.encoder), None, 1).subwords
    subwords.limit = 2000
    return Speller(subwords)


def layout_of(text, speller, size=20, **options):
    return Layout(segment(Document(text=text)), speller, size=size, overlap=6, **options)


@given(texts, st.integers(1, 30))
def test_each_token_belongs_to_one_window_that_fits_the_encoder(speller, text, first):
    layout = layout_of(text, speller, first=first)
    own = [window.cells[index] for window in layout.windows for index in window.own]
    tokens = [
        (start + a, start + b)
        for start, end in layout.document.sentences
        for a, b in tokenize(text[start:end])
    ]
    assert [cell.piece for cell in own if cell.shape != SLOT] == tokens
    for number, window in enumerate(layout.windows):
        assert max(cell.row for cell in window.cells) < len(window.ids) <= speller.limit
        assert window.ids.count(speller.slot[0]) == len(window.units)
        assert (window.own.start > 0) == (number > 0)


@given(texts, st.data())
def test_any_two_arguments_get_a_window(speller, text, data):
    text += "a b"
    ends = st.lists(st.integers(0, len(text)), min_size=2, max_size=2, unique=True).map(sorted)
    relation = Relation(arg1=[data.draw(ends)], arg2=[data.draw(ends)])
    layout = layout_of(text, speller)
    for window in (
        layout.shared(relation),
        layout.preceding(relation, room=9),
        layout.alone(relation),
    ):
        question = Question.of(window, relation)
        assert len(window.ids) <= speller.limit
        assert question.arg1 and question.arg2 and question.anchor.cells


def test_context_is_only_what_was_allowed(roomy):
    layout = layout_of("One. Two. Three. Four. Five.", roomy, size=500)
    relation = Relation(arg1=[(10, 16)], arg2=[(17, 22)])

    def read(window):
        return layout.document.text_of([unit.extent for unit in window.units])

    assert read(layout.alone(relation)) == "Three. Four."
    assert read(layout.preceding(relation, room=500)) == "One. Two. Three. Four."
    assert read(layout.shared(relation)) == layout.document.text


@given(texts, st.integers(0, 99))
def test_any_scores_give_arguments_that_are_apart_and_within_the_text(speller, text, seed):
    random = np.random.default_rng(seed)
    for window in layout_of(text, speller).windows:
        n = len(window.cells)
        tags = (3 * random.normal(size=(n, len(names))) for names in (SIGNALS, LINKS))
        if likely := candidates(window, *tags, RELATION_TYPES):
            edges = 3 * random.normal(size=(len(likely), EDGES, n))
            for found in with_arguments(window, likely, edges):
                assert found.question[1:] == Question.of(window, found.relation)[1:]
                [relation] = Document(text=text, relations=[found.relation]).relations
                spans = relation.arg1 + relation.arg2 + relation.connective.spans
                offsets = [offset for piece in spans for offset in range(*piece)]
                assert len(set(offsets)) == len(offsets) and 0 < found.chance <= 1


STORY = Story(
    "traps",
    "The pier, because it was old, creaked. Either we mend it or we lose it. "
    "The mayor, however, spent $40 (or less). He took a saw and cut a plank. "
    "That is why it sank.\n\nWho paid? The town did.",
)


def gold():
    def made(kind, arg1, arg2, *signal):
        connective = Connective(text=" ".join(signal), spans=STORY.span(*signal))
        return Relation(
            type=kind, arg1=STORY.span(*arg1), arg2=STORY.span(*arg2), connective=connective
        )

    saw = "He took a saw and cut a plank."
    return [
        made("Explicit", ["The pier", "creaked."], ["it was old"], "because"),
        made("Explicit", ["we mend it"], ["we lose it."], "Either", "or"),
        made(
            "Explicit",
            ["Either we mend it or we lose it."],
            ["The mayor", "spent $40 (or less)."],
            "however",
        ),
        made("Explicit", ["He took a saw"], ["cut a plank."], "and"),
        made("AltLex", [saw], ["it sank."], "That is why"),
        made("EntRel", ["The mayor, however, spent $40 (or less)."], [saw]),
        made("Implicit", ["He took a saw"], ["and cut a plank."]),
        made("Hypophora", ["Who paid?"], ["The town did."]),
    ]


def decoded(relations, speller):
    [window] = layout_of(STORY.text, speller, size=2000).windows
    answers = Answers.of(window, relations, BOTH)

    def sure(accepted):
        return 30.0 * accepted + 10.0 * (np.arange(accepted.shape[1]) == 0)

    likely = candidates(window, sure(answers.signals), sure(answers.links), RELATION_TYPES)
    edges = np.array([answers.edges[answers.anchors.index(each.anchor)] for each in likely])
    return [each.relation for each in with_arguments(window, likely, 30.0 * edges)]


def test_the_answers_for_a_window_decode_to_its_gold_relations(roomy):
    assert decoded(gold(), roomy) == gold()


@pytest.mark.parametrize("kind", ["Implicit", "EntRel"])
def test_an_altlex_leaves_no_other_link_between_its_two_sentences(roomy, kind):
    altlex = gold()[4]
    link = Relation(type=kind, arg1=altlex.arg1, arg2=STORY.span("That is why it sank."))
    assert decoded([link], roomy) == [link]
    assert decoded([altlex, link], roomy) == [altlex]
    [(start, end)] = altlex.arg2
    inner = altlex.model_copy(update={"arg1": [(start, start + 2)], "arg2": [(start + 3, end)]})
    assert decoded([inner, link], roomy) == [inner, link]


def test_what_was_not_annotated_is_never_a_negative(roomy):
    [window] = layout_of(STORY.text, roomy, size=2000).windows
    explicit, altlex = SIGNALS.index("Explicit"), SIGNALS.index("AltLex")
    connectives, neighbours = (Answers.of(window, [], [layer]) for layer in BOTH)
    assert not connectives.links.any() and neighbours.links[:, 0].any()
    assert connectives.signals[window.words, altlex].all()
    assert not connectives.signals[:, explicit].any()
    assert neighbours.signals[window.words, explicit].all()
    within, across = (neighbours.links[window.slots[unit]].tolist() for unit in (1, 5))
    assert (within, across) == ([True, False, False, False], [True, True, True, False])


def test_the_layer_of_sentences_says_nothing_of_links_between_clauses(roomy):
    [window] = layout_of(STORY.text, roomy, size=2000).windows
    between = [gold()[index] for index in (2, 4, 5)]
    answers = Answers.of(window, between, ["sentences"])
    assert [anchor.type for anchor in answers.anchors] == ["Explicit", "AltLex", "EntRel"]
    assert not answers.links[window.words].any()
    assert answers.links[window.slots[1:5]].argmax(axis=1).tolist() == [0, 0, 2, 0]
    [only_altlex] = np.flatnonzero(answers.signals[:, SIGNALS.index("AltLex")])
    assert only_altlex == answers.anchors[1].cells[0]
    unmarked = [cell for cell in np.flatnonzero(window.words) if answers.signals[cell, 0]]
    assert unmarked and answers.signals[unmarked, SIGNALS.index("Explicit")].all()
