import pytest

from tacitly.graph.lexical import lexical_links, word_pairs


@pytest.mark.parametrize(
    ("first", "second", "kind"),
    [
        ("ferry", "ferries", "lemma"),
        ("mice", "mouse", "lemma"),
        ("ran", "running", "lemma"),
        ("building", "buildings", "lemma"),
        ("happier", "happy", "lemma"),
        ("zorblax", "zorblax", "lemma"),
        ("cars", "automobile", "synonym"),
        ("bought", "purchases", "synonym"),
        ("big", "large", "synonym"),
    ],
)
def test_related_words_make_an_edge(passage_of, first, second, kind):
    passage = passage_of(f"The {first}.", f"The {second.upper()}.")
    assert lexical_links(passage) == {(0, 1)}
    assert word_pairs(*passage.nodes) == [(first, second, kind)]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        pytest.param("It wasn’t there, however.", "However, it wasn’t there.", id="stop words"),
        pytest.param("... -- 🙂", "... -- 🙂", id="punctuation"),
        pytest.param("A dog.", "A frankfurter.", id="rare sense"),
        pytest.param("A seed.", "We see.", id="false ending"),
        pytest.param("The US.", "Help us.", id="country and pronoun"),
        pytest.param("", "", id="empty"),
    ],
)
def test_unrelated_words_make_none(passage_of, first, second):
    passage = passage_of(first, second)
    assert lexical_links(passage) == set()
    assert word_pairs(*passage.nodes) == []


def test_word_pairs_are_distinct_and_sorted(passage_of):
    passage = passage_of("Rain hit car after car.", "Cars and automobiles need no rain.")
    assert word_pairs(*passage.nodes) == [
        ("car", "automobiles", "synonym"),
        ("car", "cars", "lemma"),
        ("rain", "rain", "lemma"),
    ]
