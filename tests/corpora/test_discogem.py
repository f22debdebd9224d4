import pytest
from fixtures import summary, write

from tacitly.corpora import read_corpus

ITEMS = """\
Relation,Genre,Datasource,Itemid,SemClass,Arg1_RawText,Arg2_RawText
implicit ,novel,harbour,a,reason," It was Monday. The ferry left late.",\
Fog covered the bay. Nobody minded.
implicit ,novel,harbour,b,arg2-as-denier,The ferry left late.  Fog covered the bay.,\
"Nobody minded. They read, or slept."
implicit ,novel,harbour,c,differentcon,Years passed. PARA_BREAK The pier fell.,Gulls nested there.
"""
SPLITS = """\
itemid,datasource,genre,subgenre,orig_lang,split,10fold_split
c,harbour,novel,,English,dev,1
b,harbour,novel,,English,test,2
a,harbour,novel,,English,train,3
"""
WIDE = """\
itemid,datasource,genre,majoritylabel_sampled,majority_softlabel,arg1,arg2,\
arg1_singlesentence,arg2_singlesentence,split
a,harbour,novel,reason,reason:0.6; contrast:0.3; norel:0.1,\
It was Monday. The ferry left. Late.,Fog covered the bay. Nobody minded.,\
The ferry left. Late.,Fog covered the bay.,train
d,wsj,PDTB,reason,NA,NA,NA,NA,NA,NA
"""


@pytest.mark.parametrize("level", ["", "DiscoGeM_corpus", "DiscoGeM_corpus/items.csv"])
def test_items_join_into_passages_and_keep_their_splits(tmp_path, level):
    write(tmp_path / "DiscoGeM_corpus/items.csv", ITEMS, "utf-8-sig")
    write(tmp_path / "DiscoGeM_corpus/splits.csv", SPLITS, "utf-8-sig")
    corpus = read_corpus(tmp_path / level)
    passage, lone = corpus.documents
    assert (corpus.kind, corpus.rows_read, passage.genre) == ("discogem", 3, "novel")
    assert passage.text == (
        "It was Monday. The ferry left late. Fog covered the bay. "
        "Nobody minded. They read, or slept."
    )
    assert summary(passage) == [
        ("Implicit", "The ferry left late.", "Fog covered the bay.", ["Contingency.Cause.Reason"]),
        (
            "Implicit",
            "Fog covered the bay.",
            "Nobody minded.",
            ["Comparison.Concession.Arg2-as-denier"],
        ),
    ]
    assert [(each.item, each.split) for each in passage.relations] == [
        ("a", "train"),
        ("b", "test"),
    ]
    assert passage.annotated is None
    assert lone.text_of(lone.paragraphs[:1]) == "Years passed."
    assert summary(lone) == [("Implicit", "The pier fell.", "Gulls nested there.", [])]


def test_the_wide_file_gives_distributions_and_exact_arguments(tmp_path):
    corpus = read_corpus(write(tmp_path / "DiscoGeM1.0.wide.csv", WIDE))
    [document] = corpus.documents
    [relation] = document.relations
    assert (document.text_of(relation.arg1), relation.split) == ("The ferry left. Late.", "train")
    assert relation.distribution == {
        "Contingency.Cause.Reason": 0.6,
        "Comparison.Contrast": 0.3,
        "NoRel": 0.1,
    }
    assert (corpus.rows_read, corpus.skipped_summary()) == (1, "PDTB item: 1")


def test_a_wide_file_beside_the_items_adds_its_distributions(tmp_path):
    write(tmp_path / "items.csv", ITEMS)
    write(tmp_path / "wide.csv", WIDE)
    corpus = read_corpus(tmp_path)
    first, second = corpus.documents[0].relations
    assert (first.distribution["NoRel"], second.distribution) == (0.1, None)
    assert "2 items have no split" in corpus.notes[0]
