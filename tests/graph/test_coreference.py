import copy
import pickle
import weakref

import numpy as np
import pytest

from tacitly.errors import TacitlyError
from tacitly.graph.chains import GivenChainsLinker, ResolverLinker
from tacitly.graph.coreference import BuiltInLinker
from tacitly.passages.passage import Node, Passage

TEXTS = ("Mara left.", "Fog came.", "She waved.")
MARA, FOG, SHE = [0, 4], [11, 14], [21, 24]


@pytest.mark.parametrize(
    ("first", "second", "linked"),
    [
        ("Ilse Varga opened a bakery.", "She sells rye bread.", True),
        pytest.param(
            *("Mara Quill opened a bakery.", "She sells rye bread.", True),
            marks=pytest.mark.xfail(strict=True, reason="WordNet knows 'quill' as a thing"),
        ),
        ("A ferry left at noon.", "The ferry was nearly empty.", True),
        ("I missed the bus.", "My shoes were soaked.", True),
        ("The farmers met on Monday.", "They want a new road.", True),
        ("Snow closed Tarnwick today.", "Few roads lead to Tarnwick.", True),
        ("Prices rose in spring.", "A dog barked outside.", False),
        ("I missed the bus.", "Copper conducts heat.", False),
    ],
)
def test_the_built_in_linker_gets_plain_cases_right(passage_of, first, second, linked):
    assert BuiltInLinker().links(passage_of(first, second)) == ({(0, 1)} if linked else set())


def test_linkers_have_names():
    linkers = [BuiltInLinker(), GivenChainsLinker(), ResolverLinker(list, name="mine")]
    assert [linker.name for linker in linkers] == ["built-in", "given", "mine"]


@pytest.mark.parametrize(
    ("chains", "links"),
    [
        pytest.param([[MARA, SHE], [FOG]], {(0, 2)}, id="a pair and a singleton"),
        pytest.param([[SHE, MARA, FOG]], {(0, 1), (0, 2), (1, 2)}, id="out of order"),
        pytest.param([[MARA, [5, 9]]], set(), id="within one node"),
        pytest.param([[[0, 20]]], set(), id="one mention across nodes"),
        pytest.param([[MARA, [20, 24]]], {(0, 2)}, id="leading space"),
        pytest.param([], set(), id="no chains"),
    ],
)
def test_chains_link_the_nodes_of_their_mentions(passage_of, chains, links):
    assert GivenChainsLinker().links(passage_of(*TEXTS, chains=chains)) == links
    assert ResolverLinker(lambda text: chains).links(passage_of(*TEXTS)) == links


def test_a_mention_in_the_gap_of_an_argument_is_not_in_it(passage_of):
    document = passage_of(*TEXTS, chains=[[FOG, SHE]]).document
    spans = ([(0, 10), (15, 20)], [(11, 14)], [(21, 31)])
    passage = Passage(tuple(Node.of(document, span) for span in spans), document)
    assert GivenChainsLinker().links(passage) == {(1, 2)}


def test_a_resolver_may_give_generators_and_numpy_integers(passage_of):
    def resolve(text):
        yield (tuple(mention) for mention in np.array([MARA, SHE]))

    assert ResolverLinker(resolve).links(passage_of(*TEXTS)) == {(0, 2)}


def test_a_resolver_runs_once_for_each_document_in_any_order(passage_of):
    seen = []
    linker = ResolverLinker(lambda text: seen.append(text) or [])
    for passage in [passage_of("One.", "Two."), passage_of("Three.", "Four.")] * 3:
        linker.links(passage)
    assert seen == ["One. Two.", "Three. Four."]


def test_a_linker_neither_keeps_documents_nor_confuses_them(passage_of):
    linker = GivenChainsLinker()
    for chains, links in [([[MARA, SHE]], {(0, 2)}), ([], set())] * 10:
        passage = passage_of(*TEXTS, chains=chains)
        assert linker.links(passage) == links
        linker, document = copy.deepcopy(linker), weakref.ref(passage.document)
        del passage
        assert document() is None


def test_a_linker_can_be_sent_to_another_process(passage_of):
    linker = pickle.loads(pickle.dumps(GivenChainsLinker(name="gold")))
    assert linker.name == "gold"
    assert linker.links(passage_of(*TEXTS, chains=[[MARA, SHE]])) == {(0, 2)}


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({}, r"no 'chains' field\. Add one"),
        ({"chains": None}, "chains: input should be a valid list, not None"),
        ({"chains": [MARA]}, r"chains\.0\.0: .* Give a list of chains"),
        ({"chains": [[[0, 4.5]]]}, r"chains\.0\.0\.1: input should be a valid integer"),
        ({"chains": [[MARA, [21, 99]]]}, r"chains\.0\.1: \[21, 99\] is not .* 31 characters"),
        ({"chains": [[], [[4, 0]]]}, r"chains\.1\.0: \[4, 0\] is not a stretch"),
    ],
)
def test_bad_chains_are_explained(passage_of, fields, message):
    with pytest.raises(TacitlyError, match=f"document 'pier'.*{message}"):
        GivenChainsLinker().links(passage_of(*TEXTS, id="pier", **fields))


def test_a_bad_resolver_is_named_with_the_start_of_the_text(passage_of):
    linker = ResolverLinker(lambda text: [["Mara", "She"]], name="mine")
    with pytest.raises(TacitlyError, match=r"document 'Mara left\..*linker 'mine': chains\.0\.0"):
        linker.links(passage_of(*TEXTS))
