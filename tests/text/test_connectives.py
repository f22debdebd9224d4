import pytest

from tacitly.text.connectives import opens_with_connective


@pytest.mark.parametrize(
    "sentence",
    [
        "But it rained.",
        "and then it rained",
        "HOWEVER, IT RAINED.",
        '  "But it rained," she said.',
        "(“Also, it rained.”)",
        "- For example, it rained.",
        "• Meanwhile the tide turned.",
        "2. Then stir.",
        "(b) Finally, serve.",
        "**However**, it rained.",
        "_However_, it rained.",
        "On the\r\n  other hand, it was warm.",
        "So we left.",
        "So, many people left.",
        "Yet it floated.",
        "Then again, it might not.",
        "As a result, we left.",
        "Still, we went.",
        "Still she waited.",
        "Instead, we walked.",
        "Instead we walked.",
        "Later, it cleared.",
        "In addition, it was cold.",
        "Because it rained.",
        "Although, it was warm.",
        "For he had no boat.",
    ],
)
def test_connective(sentence):
    assert opens_with_connective(sentence)


@pytest.mark.parametrize(
    "sentence",
    [
        "",
        "...",
        "It rained, however.",
        "Butter melts.",
        "Andrew left.",
        "So-called experts came.",
        "So many people came.",
        "So far it has held.",
        "Yet another ferry sank.",
        "As a child, she sailed.",
        "As a result of the fog, we left.",
        "For years it stood empty.",
        "For you, I would wait.",
        "Still waters run deep.",
        "Instead of sailing, we walked.",
        "In addition to rope, bring tape.",
        "However hard we rowed, we drifted.",
        "Later ferries were full.",
        "Next week is free.",
        "Rather than wait, we swam.",
        "If it rains, we stay.",
        "When it cleared, we left.",
        "Because it rained, we stayed.",
        "Because of the fog we stayed.",
        "Although it rained, we left.",
        "Cause and effect are hard to tell apart.",
    ],
)
def test_no_connective(sentence):
    assert not opens_with_connective(sentence)
