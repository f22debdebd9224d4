import fixtures
import pytest

import tacitly
from tacitly import Connective, Relation, TacitlyError
from tacitly.corpora.corpus import merge_rows


@pytest.mark.parametrize(("connective", "relations"), [("", 2), ("and", 1)])
def test_explicit_rows_merge_only_if_their_connective_is_known(connective, relations):
    shared = {"type": "Explicit", "arg1": [(0, 4)], "arg2": [(5, 9)]}
    rows = [
        Relation(senses=[sense], connective=Connective(text=connective), **shared)
        for sense in ("Conjunction", "Precedence")
    ]
    assert len(merge_rows(rows)) == relations


def test_a_folder_with_gum_and_another_corpus_is_not_read_as_gum(tmp_path):
    fixtures.gdtb_folder(tmp_path / "gum")
    assert tacitly.read_corpus(tmp_path).kind == "gdtb"
    fixtures.pdtb3_folder(tmp_path / "pdtb3")
    with pytest.raises(TacitlyError, match=r"several kinds of corpus \(gdtb, pdtb3\)"):
        tacitly.read_corpus(tmp_path)
