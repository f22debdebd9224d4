from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tacitly.document import Document
from tacitly.errors import TacitlyError
from tacitly.text.segmentation import segment

WRAPPED = (
    "The ferry left late on Monday, long after the tide had\n"
    "turned. Fog covered the bay from the lighthouse to Lund\n"
    "Point, and the crew could not see the end of the pier.\n"
    "Nobody complained."
)
SHORT_WRAPPED = "It cleared at noon. We saw the island and its tower.\nGulls followed us in."
LONG_LINE = WRAPPED.replace("\n", " ")


def pieces(document, unit):
    return [document.text[start:end] for start, end in getattr(document, unit)]


def paragraphs_of(text, mode="auto"):
    return pieces(segment(Document(text=text), paragraphs=mode), "paragraphs")


# A pilcrow marks each line end that also ends a paragraph.
LAYOUTS = {
    "blank lines": "It rained. We left.¶¶It cleared. We came back.",
    "wrapped": f"{WRAPPED}¶¶{SHORT_WRAPPED}",
    "wrapped without blank lines": f"{WRAPPED}¶{WRAPPED}",
    "a paragraph a line": f"{LONG_LINE}¶It cleared. We came back.¶Night fell.",
    "mixed": f"{WRAPPED}¶¶{LONG_LINE}¶It cleared. We came back.",
    "two short paragraphs": "It rained. We left.¶It cleared. We came back.",
    "a sentence a line": "It rained.\nWe left.\nNight fell.¶¶It cleared.\nWe came back.",
    "two sentences on two lines": "The ferry left late.\nFog covered the bay.",
    "a short wrapped text": "The ferry left\nlate. Fog covered the bay.",
    "wrapped before a place": "It rained. We sailed to\nLund.",
    "wrapped before a name": "We spoke to Dr.\nOkafor and the\nMayor.",
    "heading above wrapped text": f"The crossing¶{WRAPPED}",
    "long heading above wrapped text": f"What the passengers saw from the upper deck¶{WRAPPED}",
    "heading above a long line": f"What the passengers saw from the deck¶{LONG_LINE}",
    "heading above a sentence a line": "The crossing¶It rained.\nWe left.",
    "markdown headings": f"# Why wait?¶{WRAPPED}¶¶Landing¶-------¶We landed.",
    "bullets": "Bring these:¶- a rope¶- a lamp¶* some tea¶• a map",
    "numbers": "1. Open the lid.¶2. Pour the water.¶a) Wait.¶(iv) Drink.",
    "wrapped items": (
        "- Check the mooring lines before the tide turns, and\n  again at dusk. Log both checks.¶"
        "- Call the harbour office if the wind is over force\n  six."
    ),
    "a dash that wrapping moved": (
        "The ferry left late on Monday, long after the tide\n"
        "- a strong one - had turned against it and brought\nthe fog in."
    ),
    "table": "| port | ships |¶|---|---|¶| Lund | 4 |",
    "transcript": "ANN: Are you coming?¶BEN: Not today.¶Dr. Lind: Why not?",
    "chat": "are you coming to the lake tonight¶yeah but i will be a bit late¶who with¶ann",
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\u2028", "\x85", " \n"])
def test_paragraphs_are_found(layout, line_end):
    marked = LAYOUTS[layout].replace("\n", line_end)
    expected = [paragraph for paragraph in marked.split("¶") if paragraph]
    assert paragraphs_of(marked.replace("¶", line_end)) == expected


@pytest.mark.parametrize("gap", ["\u2029", "\f", "\n\f", "\n \t\n", "\r\n\r\n", "\r\r"])
@pytest.mark.parametrize("mode", ["auto", "blank-line", "line"])
def test_what_always_ends_a_paragraph(gap, mode):
    assert paragraphs_of(f"It rained.{gap}We left.", mode) == ["It rained.", "We left."]


def test_a_sentence_runs_across_a_page_end():
    text = WRAPPED.replace("\n", "\n\f", 1)
    assert paragraphs_of(text) == [text]


def test_an_indent_starts_a_paragraph():
    first = "    " + WRAPPED.removesuffix("\nNobody complained.")
    assert paragraphs_of(f"{first}\n{first}") == [first.strip()] * 2


def test_blank_line_mode_keeps_headings_and_items_as_sentences():
    text = "Packing\nIt rained. We left.\n- a rope\n- a lamp"
    document = segment(Document(text=text), paragraphs="blank-line")
    assert pieces(document, "paragraphs") == [text]
    assert pieces(document, "sentences") == [
        *("Packing", "It rained.", "We left."),
        *("- a rope", "- a lamp"),
    ]


def test_line_mode_cuts_at_every_line_end():
    assert paragraphs_of(WRAPPED, "line") == WRAPPED.split("\n")


def test_an_unknown_mode_is_refused():
    with pytest.raises(TacitlyError, match="Did you mean 'line'"):
        segment(Document(text="Hello."), paragraphs="lines")


def test_given_paragraphs_are_kept_and_bound_the_sentences():
    document = segment(
        Document(text="It rained we left. Night fell.", paragraphs=[(0, 9), (9, 30)])
    )
    assert document.paragraphs == [(0, 9), (9, 30)]
    assert pieces(document, "sentences") == ["It rained", "we left.", "Night fell."]


def test_found_paragraphs_never_cut_a_given_sentence():
    text = "It\n\nrained. We left.\n\nNight fell."
    document = segment(Document(text=text, sentences=[(0, 11), (12, 20), (22, 33)]))
    assert pieces(document, "sentences") == ["It\n\nrained.", "We left.", "Night fell."]
    assert pieces(document, "paragraphs") == ["It\n\nrained. We left.", "Night fell."]


def test_given_sentences_may_include_the_blank_line():
    document = segment(Document(text="It rained.\n\nWe left.", sentences=[(0, 12), (12, 20)]))
    assert document.paragraphs == [(0, 12), (12, 20)]


def test_both_given_are_kept():
    document = Document(text="a b\n\nc d", sentences=[(0, 1), (2, 8)], paragraphs=[(0, 8)], x=1)
    assert segment(document) == document


@pytest.mark.parametrize("paragraphs", [[(0, 3), (4, 7)], [(2, 7)]])
def test_a_given_sentence_outside_the_given_paragraphs_is_refused(paragraphs):
    document = Document(id="log", text="a b c d", sentences=[(0, 5)], paragraphs=paragraphs)
    with pytest.raises(TacitlyError, match=r"'log': the sentence at \[0, 5\] is not inside one"):
        segment(document)


FRAGMENTS = [
    *("The", "ferry", "left", "Dr.", "U.S.", "1.", "3.5", "[17]", "Ann:", "- ", "# ", "---"),
    *(WRAPPED, "...", "\r\n", "\n\n", ". ", ". ", "  ", ":)", "👩‍🎓"),
    *" \t\n\r\f\v\x1c\x85\u00a0\u2028\u2029\ufeff\0\ud800.?!…。\"'“”()",
]
texts = st.lists(st.sampled_from(FRAGMENTS) | st.characters(), max_size=40).map("".join)
modes = st.sampled_from(["auto", "blank-line", "line"])


def bare(text, **given):
    return Document(text="").model_copy(update={"text": text, **given})


def assert_nested(document):
    for start, end in document.sentences:
        assert sum(first <= start and end <= last for first, last in document.paragraphs) == 1
    assert all(before[1] <= after[0] for before, after in pairwise(document.paragraphs))


@settings(max_examples=300)
@given(texts, modes)
def test_pieces_are_trimmed_ordered_nested_and_cover_the_text(text, mode):
    document = segment(bare(text), paragraphs=mode)
    assert document.text == text
    assert_nested(document)
    for unit in ("sentences", "paragraphs"):
        found = pieces(document, unit)
        assert all(piece and piece == piece.strip() for piece in found)
        assert "".join("".join(found).split()) == "".join(text.split())
        assert all(before[1] <= after[0] for before, after in pairwise(getattr(document, unit)))


@given(texts, modes)
def test_found_sentences_given_back_give_the_same_paragraphs(text, mode):
    document = segment(bare(text), paragraphs=mode)
    assert segment(bare(text, sentences=document.sentences), paragraphs=mode) == document
    assert segment(document, paragraphs=mode) == document


@given(texts, modes, st.sampled_from(["sentences", "paragraphs"]), st.data())
def test_any_given_pieces_are_respected(text, mode, unit, data):
    cuts = data.draw(st.sets(st.integers(0, len(text))))
    chosen = list(pairwise(sorted({0, *cuts, len(text)})))
    document = segment(bare(text, **{unit: chosen}), paragraphs=mode)
    assert getattr(document, unit) == chosen
    assert_nested(document)
