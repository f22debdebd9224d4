from itertools import combinations
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tacitly.errors import TacitlyError
from tacitly.graph.association import EDGE_TYPES, associate
from tacitly.graph.statistics import GraphStatistics, graph_statistics

STORY = ("Mara bought a car.", "She was thrilled.", "Rain fell.", "Automobiles rust quickly.")


def linker_giving(*pairs):
    return SimpleNamespace(name="fixed", links=lambda passage: set(pairs))


def test_a_passage_gets_all_three_types_of_edge(passage_of):
    assert associate(passage_of(*STORY)) == {
        "adjacency": {(0, 1), (1, 2), (2, 3)},
        "coreference": {(0, 1)},
        "lexical": {(0, 3)},
    }


def test_only_the_types_asked_for_are_computed(passage_of):
    unusable = SimpleNamespace(name="unusable")
    edges = associate(passage_of(*STORY), edge_types=["lexical"], linker=unusable)
    assert edges == {"lexical": {(0, 3)}}


def test_a_mistyped_edge_type_gets_a_suggestion(passage_of):
    with pytest.raises(TacitlyError, match=r"unknown edge type 'lexcal'\. Did you mean 'lexical'"):
        associate(passage_of(*STORY), edge_types=["lexcal"])


def test_another_linker_replaces_the_built_in_one(passage_of):
    assert associate(passage_of(*STORY), linker=linker_giving((1, 3)))["coreference"] == {(1, 3)}


@pytest.mark.parametrize("pair", [(2, 1), (1, 1), (-1, 0), (0, 4)])
def test_an_edge_outside_the_passage_is_refused(passage_of, pair):
    with pytest.raises(TacitlyError, match=r"linker 'fixed' gave the edge .* 0 <= i < j < 4"):
        associate(passage_of(*STORY), linker=linker_giving(pair))


def test_an_empty_node_has_neighbours_and_nothing_else(passage_of):
    edges = associate(passage_of("I lost my key.", "", "I found the key."))
    assert edges == {"adjacency": {(0, 1), (1, 2)}, "coreference": {(0, 2)}, "lexical": {(0, 2)}}


def test_nodes_of_five_thousand_words_are_read_to_the_end(passage_of):
    first, second = (" ".join(f"{stem}{n}" for n in range(5000)) for stem in ("x", "y"))
    assert associate(passage_of(f"{first} car", f"{second} cars"))["lexical"] == {(0, 1)}


PHRASES = st.lists(st.sampled_from(["that", "’s", "let", "US", "the", "he", "“", "Ships", "ran"]))


@given(texts=st.lists(st.text() | PHRASES.map(" ".join), max_size=8))
def test_any_text_gives_ordered_pairs_of_its_nodes(passage_of, texts):
    edges = associate(passage_of(*texts))
    assert tuple(edges) == EDGE_TYPES
    assert set().union(*edges.values()) <= set(combinations(range(len(texts)), 2))


def test_statistics_count_synonyms_edges_and_pairs(passage_of):
    passages = (passage_of(*texts) for texts in (STORY, ("Cars rust.", "A car passed.")))
    assert graph_statistics(passages, linker=linker_giving((0, 1))) == GraphStatistics(
        n_passages=2,
        synonym_share=0.5,
        mean_edges=4,
        mean_edges_by_type={"adjacency": 2, "coreference": 1, "lexical": 1},
        mean_linked_pairs=2.5,
    )


def test_statistics_need_a_passage():
    with pytest.raises(TacitlyError, match="no passages"):
        graph_statistics([])
