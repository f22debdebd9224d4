"""The open corpora that ``corpus get`` fetches: where from, and how a copy is recognised."""

from dataclasses import dataclass
from pathlib import Path

from tacitly.files import cache_folder


@dataclass(frozen=True)
class Release:
    """One version of a corpus on GitHub. Its archives' bytes change, so content is checked."""

    name: str
    kind: str
    repository: str
    revision: str
    files: tuple[str, ...]
    """Patterns of the files that ``digest`` covers."""
    digest: str | None
    unhashed_files: tuple[str, ...]
    """Patterns of the files that are checked only by ``rows``."""
    rows: int
    """How many rows the corpus has, skipped ones included."""
    verified: str
    terms: str

    @property
    def folder(self) -> Path:
        return cache_folder() / "corpora" / f"{self.name}-{self.revision[:12]}"


_RELEASES = (
    Release(
        name="gdtb",
        kind="gdtb",
        repository="amir-zeldes/gum",
        revision="72ce5ac14978a324c2fd18d49484e65292cbe316",
        files=("LICENSE.txt", "splits.md", "dep/GUM_*.conllu", "rst/gdtb/pdtb/gold/00/GUM_*"),
        digest="59c54d8cc06b13c5147aa383a927d69333f8cb94704fc3a8beccb97de322562c",
        unhashed_files=("dep/GENTLE_*.conllu", "rst/gdtb/pdtb/gold/00/GENTLE_*"),
        rows=16_293,
        verified="GUM V11.1.0. GUM's files match their SHA-256 digest; GENTLE's have no digest "
        "and are only compared with their published number of rows.",
        terms="The annotation is under CC BY 4.0. The texts' licences vary by genre, and some "
        "forbid commercial use: read LICENSE.txt in the folder. Cite Liu et al. 2024 (GDTB, EMNLP) "
        "and Zeldes 2017 (GUM), and credit the annotators: https://gucorpling.org/gum/",
    ),
    Release(
        name="discogem",
        kind="discogem",
        repository="merelscholman/DiscoGeM",
        revision="0ba7caa95f57c04d3de0a7fdd2f763580e5d8b5d",
        files=(
            "DiscoGeM_corpus/DiscoGeMcorpus_annotations_nonwide.csv",
            "DiscoGeM_corpus/DiscoGeMcorpus_datasplits.csv",
        ),
        digest="8aff7785708aea62cfc1d76c28551e6caa8c43b3dc2ae17a15c2146849c745b6",
        unhashed_files=(),
        rows=6_505,
        verified="DiscoGeM 1.0. Both files match their SHA-256 digest.",
        terms="Published for research. The repository states no licence, so ask its authors "
        "before any other use. Cite Scholman et al. 2022 (DiscoGeM, LREC).",
    ),
    Release(
        name="ted-mdb",
        kind="pdtb3",
        repository="MurathanKurfali/Ted-MDB-Annotations",
        revision="HEAD",
        files=(),
        digest=None,
        unhashed_files=("English/ann/*", "English/raw/*", "LICENSE*", "README*"),
        rows=680,
        verified="Not pinned: this is the repository's latest version, and no digest is known. "
        "Only its number of rows was checked.",
        terms="Tacitly does not know the terms of the annotation or the talks. Read them at "
        "https://github.com/MurathanKurfali/Ted-MDB-Annotations before you use or share either.",
    ),
)
RELEASES = {release.name: release for release in _RELEASES}
