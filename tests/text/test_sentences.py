import textwrap

import pytest

from tacitly.text.sentences import split_sentences


def sentences_of(text):
    return [text[start:end] for start, end in split_sentences(text)]


# A bar marks each boundary.
CASES = [
    "The ferry left late.|Fog covered the bay.|Did it lift?|No!",
    "Dr. Okafor met Ms. Lind and Prof. Adler at St. Mary's.|They talked.",
    "J. R. Hartley wrote it.|Nobody read it.",
    "The U.S. government paid, e.g. for fuel.|It was not enough.",
    "She moved to the U.S.|The rent was high.",
    "We packed rope, tape, etc.|It all got wet.",
    "We packed rope, tape, etc. and set off at 9 a.m. on Friday.",
    "See Fig. 3 and No. 12 in Lind et al. (2001) for more.|Both agree.",
    "See p. 5 of vol. II and ch. 3.|It weighs 5 lbs. or so.",
    "It was Lind vs. The State.",
    "No.|I asked her to call me.|Ann never did.",
    "It rose 3.5% to $1,200.50.|Version 2.0.1 followed.",
    "It closed in 1994.|Lawsuits followed.",
    "Visit https://example.org/a.b?c=d.|Write to ann.lind@example.org.|We reply.",
    "The dam held.[17]|The bridge fell.[18][19]|Repairs began.",
    "The dam held. [17] [citation needed]|The bridge fell.",
    "The dam held.|[17] reports otherwise.",
    "The dam held.23|The bridge fell.²|Repairs began.",
    'She said, "Stop.|Go home.|It is late."|We went.',
    "“Go away!|Shoo!”|The cat stayed.",
    "'It is late.|Don't wait.'|He left.",
    '"Who is it?" Ann asked.|"Me!" he said.|"Why?"|Ben opened the door.',
    'The sign says "Open.|Nobody closed the quotation.|We went in.',
    "He left (why? Nobody knows) on Monday.|We stayed.",
    "We stayed.|(It was warm.|Ben had tea.)|Night fell.",
    "I thought... maybe not.|Wait...|The door moved.",
    "It was . . . odd.|Well… fine.",
    "Yahoo! bought it.|Really?!|Yes.",
    "ok see you at five.|bring snacks!|are you driving?|i can",
    "We won! 🎉🎉|Dinner is on me. 👍🏽|Come at six :)|The door is open.",
    "I passed 👩‍🎓|Now we celebrate.",
    "I ❤️ New York.|Acme™ The Game is out.",
    "1. Open the lid.|2. Pour the water.",
    "Do this: 1. Open the lid.|2. Pour the water.",
    "2.1. Related work",
    "**It failed.**|_Nobody knew._|We left.",
    "It printed <mask> and </s>.|We laughed.",
]


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("gap", [" ", "  ", "\u00a0", "\t"])
def test_boundaries(case, gap):
    assert sentences_of(case.replace("|", gap)) == case.split("|")


@pytest.mark.parametrize("width", range(30, 90, 7))
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_wrapping_changes_no_boundary(width, line_end):
    expected = [
        "The harbour master, Dr. Okafor, closed the port on Monday after a long night of wind.",
        "Fog covered the bay from Skarvik to Lund Point and did not lift until noon. [3]",
        '"We have seen worse," she told the U.S. envoy, who had waited since dawn.',
        "Nobody on the quay believed her.",
    ]
    text = textwrap.fill(" ".join(expected), width).replace("\n", line_end)
    assert [" ".join(sentence.split()) for sentence in sentences_of(text)] == expected


@pytest.mark.parametrize("odd", ["\0", "\ud800", "😀", "𝒳", "e\u0301", "\ufeff", "İ"])
def test_odd_characters_shift_no_offset(odd):
    expected = [f"One {odd} came in 1990.", f"Tom saw {odd} go.", "Ann left."]
    assert sentences_of(" ".join(expected)) == expected


@pytest.mark.parametrize("text", ["", " ", "\r\n\t\f"])
def test_blank_text_has_no_sentences(text):
    assert split_sentences(text) == []


def test_a_long_sentence_stays_whole():
    text = "The " + "very " * 5000 + "end."
    assert split_sentences(text) == [(0, len(text))]


def test_a_long_paragraph_is_cut_throughout():
    assert sentences_of('"It rained in 1990. Ann left." ' * 2000) == (
        ['"It rained in 1990.', 'Ann left."'] * 2000
    )


@pytest.mark.parametrize("unit", [".", "!?", " ", ". ", '"', ".)", "(", "[1]", "😀", "-", "\t"])
def test_a_long_run_is_no_trouble(unit):
    text = "It went on" + unit * 50_000 + "and on"
    assert split_sentences(text)[-1][1] == len(text)
