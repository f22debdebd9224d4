import pytest
from hypothesis import given
from hypothesis import strategies as st
from tiny import TEXT, summary

from tacitly import Document, TacitlyError
from tacitly.passages.preparing import Preparer

MARKDOWN = """---
title: Ferries
---
# Why it was late

The ferry left late. **However,** it kept to its
[usual route](https://example.org/a_(b) "because"), so `if x` never ran.

```python
if fog: wait()
```

| day | late |
|---|---|
| Monday | yes |

- Fog came in
- The crew waited. Nobody *really* minded.

> Tea was served.

[ref]: https://example.org/however
"""
EMAIL = """From: ann@example.org
Subject: Late again

Hi Bob,

The ferry left late. Fog covered the bay.

On Mon, 5 May 2025 at 09:00, Bob <bob@example.org>
wrote:
> Why were you late? I waited.

Sorry about that. It will not happen again.

Best regards,
Ann
Harbour Office, tel. 555 0100
"""


def prepared(text, markup="auto"):
    return Preparer("auto", markup, skip_non_english=False)(text)


def paragraphs(text, markup="auto"):
    readable = prepared(text, markup).readable
    return [" ".join(readable.text_of([each]).split()) for each in readable.paragraphs]


def skipped(text):
    return [(each.kind, text[slice(*each.span)]) for each in prepared(text).document.skipped]


@pytest.mark.parametrize(
    "change", [("\n", "\n"), ("\n", "\r\n"), ("\n", "\r"), ("# Why it", "#\xa0Why\xa0it")]
)
def test_markdown_is_read_as_its_prose(change):
    text = MARKDOWN.replace(*change)
    assert paragraphs(text) == [
        "Why it was late",
        "The ferry left late. However, it kept to its usual route, so code never ran.",
        "Fog came in",
        "The crew waited. Nobody really minded.",
        "Tea was served.",
    ]
    assert [(kind, words.splitlines()[0]) for kind, words in skipped(text)] == [
        ("header", "---"),
        ("link", '(https://example.org/a_(b) "because")'),
        ("code", "`if x`"),
        ("code", "```python"),
        ("table", "| day | late |"),
        ("link", "[ref]: https://example.org/however"),
    ]


def test_an_email_is_read_without_what_its_writer_did_not_write():
    assert paragraphs(EMAIL) == [
        "Hi Bob,",
        "The ferry left late. Fog covered the bay.",
        "Sorry about that. It will not happen again.",
    ]
    assert [(kind, words[:7]) for kind, words in skipped(EMAIL)] == [
        ("header", "From: a"),
        ("quote", "On Mon,"),
        ("signature", "Best re"),
    ]


@pytest.mark.parametrize(
    "tail",
    [
        "-----Original Message-----\nFrom: Bob\n\nWhy? I waited.",
        "________________\nFrom: Bob\nSent: Monday\nTo: Ann\n\nWhy? I waited.",
        "-- \nAnn. She sails every day.",
        "Sent from my phone",
        "Kind regards,\nAnn\n\nThis email is confidential. If it is not yours, delete it.",
    ],
)
def test_other_mail_programs_habits_are_known(tail):
    assert paragraphs(f"We left late. Fog fell.\n\n{tail}") == ["We left late. Fog fell."]


@pytest.mark.parametrize(
    "text",
    [
        "It cost 2 * 3 * 4 dollars. See snake_case_name and 2**8 [1][2].",
        "    It was a dark night. Fog fell.\n\n    Dawn came. We left.",
        "Hello there.\n\nThanks.\n\nThat was all that he said to us that day.",
        "He waited.\n\n--\n\nNobody came. He went home.",
        "MEMO\n\nFrom: Ann\nTo: All\nDate: 3 March\n\nThe car park closes. It needs tarmac.",
        "Hi Tom,\n\nIt came.\n\nThank you.\n\nTwo items are missing\n\nAnn",
        "On 5 May he wrote:\n\nThe fog is thick. We stay.",
    ],
)
def test_plain_prose_loses_nothing(text):
    assert " ".join(paragraphs(text)) == " ".join(text.split())


def test_indented_prose_is_not_taken_for_code():
    assert paragraphs("# Title\n\n    Fog fell. We left.\n\nOr:\n\n    x = 1\n")[1:] == [
        "Fog fell. We left.",
        "Or:",
    ]


@pytest.mark.parametrize("bullet", ["-", "*", "1.", "12)"])
def test_an_indented_list_of_sentences_is_not_taken_for_code(bullet):
    text = f"# Why\n\n    {bullet} Fog fell on\n      the bay.\n    {bullet} The crew waited.\n"
    assert paragraphs(text) == ["Why", "Fog fell on the bay.", "The crew waited."]
    assert paragraphs(f"# Why\n\n    {bullet} name: fog\n    {bullet} run: wait.\n") == ["Why"]


def test_an_email_with_code_loses_the_code_and_its_signature():
    text = "Hi Bob,\n\nIt broke.\n```sql\n-- \n> x\n```\nI gave up.\n\nThanks,\nAnn\n"
    assert paragraphs(text) == ["Hi Bob,", "It broke.", "I gave up."]
    assert skipped(text) == [("code", "```sql\n-- \n> x\n```"), ("signature", "Thanks,\nAnn")]


def test_a_manual_that_shows_an_email_is_markdown():
    text = f"Send **this**.\n\n```\n{EMAIL}-- \nAnn\n```\n\nThen wait."
    assert paragraphs(text) == ["Send this.", "Then wait."]


def test_offsets_point_into_the_untouched_text(parser):
    marked = "```\nbecause\n```\n" + TEXT.replace("because", "**because**")
    document = parser(marked)
    assert document.text == marked and summary(document) == summary(parser(TEXT))
    assert document.text_of(document.relations[-1].connective.spans) == "because"
    assert parser(document) == document
    assert parser(marked, markup="none").skipped == []


def test_a_users_own_fields_of_the_same_names_pass_through(parser):
    record = parser({"text": "`a` fell.", "skipped": True, "markup": "20%"}).to_dict()
    assert (record["input_skipped"], record["input_markup"]) == (True, "20%")
    assert (record["markup"], record["skipped"]) == ("markdown", [{"kind": "code", "span": [0, 3]}])


PARTS = ["Fog fell. ", "word", "\n", "\r\n", "\n\n", "\t", "    ", "- ", "> ", "# ", "**", "_", "`"]
PARTS += [
    "```",
    "[",
    "](x)",
    "![",
    "<b>",
    "|",
    "---",
    "\\",
    "😀",
    "\0",
    "-- ",
    "From: a",
    "Thanks,",
]


@given(st.lists(st.sampled_from(PARTS)).map("".join), st.sampled_from(["markdown", "email"]))
def test_every_letter_is_read_or_listed_as_skipped(text, markup):
    document = prepared(text, markup).document
    assert Document.from_dict(document.to_dict()) == document
    pieces = [*document.sentences, *(each.span for each in document.skipped)]
    covered = {at for start, end in pieces for at in range(start, end)}
    assert all(at in covered for at, character in enumerate(text) if character.isalpha())


GERMAN = "Die Fähre fuhr spät ab. Dichter Nebel lag über der Bucht und niemand sah das Ufer."


@pytest.mark.parametrize("text", [GERMAN, "渡轮晚点了。大雾笼罩着整个海湾，没有人看得见岸边。"])
def test_another_language_gets_a_warning_and_can_be_skipped(parser, text):
    assert "not seem to be English" in parser(text).warnings[0]
    document = parser(text, skip_non_english=True)
    assert (document.relations, document.skipped[0].span) == ([], (0, len(text)))
    assert len(parser(document).warnings) == 1


@pytest.mark.parametrize("text", ["Fog.", "12 + 4", "Ferry left late. Heavy fog covers Baltimore."])
def test_terse_english_gets_none(parser, text):
    assert parser(text).warnings == []


def test_an_unknown_markup_is_refused(parser):
    with pytest.raises(TacitlyError, match="Did you mean 'markdown'"):
        parser.pipe([], markup="markdwn")


def test_a_title_on_a_line_of_its_own_stays_apart():
    text = "Delays\nThe ferry left **late**.\n**Cause:** fog"
    assert paragraphs(text) == ["Delays", "The ferry left late.", "Cause: fog"]


@pytest.mark.parametrize(
    ("text", "prose"),
    [
        ("Hi,\n\nNews.\n\n--\n\nIt died.\n\nCheers,\nAnn", ["Hi,", "News.", "--", "It died."]),
        ("Hi,\n\nIt died.\n\nCheers,\nAnn\n\nP.S. Call me.", ["Hi,", "It died.", "P.S. Call me."]),
        ("# A\n\n<think>\nIt is cold.\n</think>\n\n<!-- x -->\n\n$$a=b$$", ["A", "It is cold."]),
        ("# A\n\n[Ann]: Yes.\n\n[b]: b.html", ["A", "[Ann]: Yes."]),
    ],
)
def test_prose_that_looks_like_markup_is_kept(text, prose):
    assert paragraphs(text) == prose


def test_a_text_with_nothing_left_says_so(parser):
    assert "All of this text was skipped" in parser(parser("```\nx\n```")).warnings.pop()


def test_an_argument_leaves_code_out_and_its_marks_whole():
    text = "**Cause:** fog fell.\n\n```\nx\n```\n\nSee [the log](a.txt)"
    prose = prepared(text).prose
    pieces = prose.argument([(0, len(prose.text))])
    assert [text[start:end] for start, end in pieces] == ["**Cause:** fog fell.", "See [the log]"]
