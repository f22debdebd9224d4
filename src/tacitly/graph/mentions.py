"""What a node mentions, guessed from capitals, determiners and WordNet, without a tagger."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import groupby, pairwise

from tacitly.graph.wordnet import look_up
from tacitly.graph.words import fold, is_content
from tacitly.passages.passage import Node


def _by_word(**groups: str) -> dict[str, str]:
    return {word: name for name, words in groups.items() for word in words.split()}


_PRONOUNS = _by_word(
    i="i me my mine myself",
    we="we us our ours ourselves",
    you="you your yours yourself yourselves",
    he="he him his himself",
    she="she her hers herself",
    it="it its itself",
    they="they them their theirs themselves em",
)
_DETERMINERS = _by_word(
    definite="the my our your his her its their 's",
    demonstrative="this that these those",
    indefinite="a an another any some no other each every many",
)
_MARKS = _by_word(question="?", quote='" “ ”', stop=". !", here="here", there="there")
_FILLERS = {("you", "know"), ("i", "mean")}
_CLAUSE_STARTS = {"the", "a", "an", "i", "we", "you", "he", "she", "it", "they", "there"}
_ANTECEDENTS = {
    "he": ("person", "person name", "unknown name"),
    "she": ("person", "person name", "unknown name"),
    "it": ("thing", "abstract", "place", "group", "place name", "other name", "unknown name"),
    "they": ("plural", "people", "group"),
}
"""A pronoun is "free" if nothing of these kinds precedes it in its node."""
_NOUN_SHARE = 0.3

# Limits on how often a word was tagged in WordNet's sample of running text.
_NAME_USES = 3
_RARE_USES = 10
_RARE_HEAD_USES = 30


@dataclass(frozen=True)
class _Phrase:
    """A pronoun, or a run of words that ends in a noun."""

    words: tuple[str, ...]
    kind: str
    determiner: str = ""
    """Definite, demonstrative, indefinite or bare; empty for a pronoun."""


@dataclass
class Profile:
    """What one node holds."""

    counts: Counter[str] = field(default_factory=Counter)
    words: defaultdict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    """The words that another node may repeat, by their role."""
    subject: str = ""
    """The kind of the first phrase."""
    subject_head: str = ""


@lru_cache(maxsize=256)
def profile_of(node: Node) -> Profile:
    """Analyse a node that has text."""
    folded = [fold(word) for word in node.words]
    profile = Profile(Counter(_MARKS[word] for word in folded if word in _MARKS))
    profile.counts["words"] = len(folded)
    profile.counts["command"] = _is_command(folded[0])
    for word in filter(is_content, folded):
        profile.words["content"] |= look_up(word).lemmas
        if look_up(word).uses < _RARE_USES:
            profile.words["rare"] |= look_up(word).lemmas
    for phrase in _phrases(node.words, folded):
        _add(profile, phrase)
    return profile


def likely_links(first: Node, second: Node) -> list[str]:
    """For a reader: the second node's mentions that repeat the first's, or may point back."""
    before, after = (
        list(_phrases(node.words, list(map(fold, node.words)))) for node in (first, second)
    )
    known = {fold(each.words[-1]) for each in before} | {each.kind for each in before} & {
        "i",
        "we",
        "you",
    }
    linking = (
        " ".join(each.words)
        for each in after
        if each.kind in _ANTECEDENTS or not known.isdisjoint([fold(each.words[-1]), each.kind])
    )
    return list(dict.fromkeys(linking))


def _add(profile: Profile, phrase: _Phrase) -> None:
    if not profile.subject:
        profile.subject, profile.subject_head = phrase.kind, phrase.words[-1]
    profile.counts[phrase.kind] += 1
    if phrase.determiner:
        _add_noun_phrase(profile, phrase)
    else:
        _add_pronoun(profile, phrase)


def _add_pronoun(profile: Profile, phrase: _Phrase) -> None:
    counts, [word] = profile.counts, phrase.words
    if phrase.kind in _ANTECEDENTS and not any(counts[kind] for kind in _ANTECEDENTS[phrase.kind]):
        counts[f"free {phrase.kind}"] += 1
    counts["third possessive"] += word in ("its", "their")
    profile.words["pronoun"].add(word)


def _add_noun_phrase(profile: Profile, phrase: _Phrase) -> None:
    counts, words, head = profile.counts, profile.words, phrase.words[-1]
    counts[phrase.determiner] += 1
    entry = look_up(head)
    if phrase.kind.endswith("name"):
        words["name"].update(phrase.words)
        counts["names"] += 1
        words["whole name"].add(" ".join(phrase.words))
    else:
        words[f"{phrase.determiner} head"].add(head)
        words[f"{phrase.kind} head"].add(head)
        words["sense"] |= entry.senses
    if phrase.determiner in ("definite", "demonstrative"):
        counts[f"the {phrase.kind}"] += 1
    if entry.uses < _RARE_HEAD_USES and phrase.kind != "measure":
        words["rare head"].add(head)
    words["head"].add(head)
    words["head lemma"] |= entry.lemmas
    words["noun"].update(phrase.words)
    words["phrase"].add(" ".join(phrase.words))
    words["bigram"].update(map(" ".join, pairwise(phrase.words)))
    if len(phrase.words) == 1:
        words["lone head"].add(head)


def _phrases(words: list[str], folded: list[str]) -> Iterator[_Phrase]:
    padded = [*folded, ""]  # The blank stands both after the last word and before the first.
    for content, group in groupby(range(len(words)), key=lambda index: is_content(folded[index])):
        run = list(group)
        if content:
            yield from _noun_phrases(run, words, padded)
            continue
        for index in run:
            word, after = padded[index : index + 2]
            if word in _PRONOUNS and (word, after) not in _FILLERS:
                yield _Phrase((word,), _PRONOUNS[word])
            elif (padded[index - 1], word) == ("let", "'s"):
                yield _Phrase((word,), "we")
            elif _DETERMINERS.get(word) == "demonstrative" and _stands_alone(index, padded):
                yield _Phrase((word,), "pointer")


def _stands_alone(index: int, folded: list[str]) -> bool:
    """Whether a demonstrative is a pronoun, not a determiner or the start of a clause."""
    word, before, after = folded[index], folded[index - 1], folded[index + 1]
    if word == "that" and (after in _CLAUSE_STARTS or (is_content(before) and _is_noun(before))):
        return False
    return not is_content(after) or look_up(after).parts.get("verb", 0) > 0.7


def _noun_phrases(run: list[int], words: list[str], folded: list[str]) -> Iterator[_Phrase]:
    """Cut a run of content words into names and common noun phrases."""
    determiner = _DETERMINERS.get(folded[run[0] - 1], "bare")

    def role(index: int) -> str:
        word = folded[index]
        opens = index == 0 or folded[index - 1] in ('"', "“")
        if words[index][0].isupper() and not (opens and look_up(word).uses > _NAME_USES):
            return "name"
        follows_determiner = index == run[0] and determiner in ("definite", "indefinite")
        modifies = look_up(word).parts.get("adj", 0) > 0.5
        return "common" if follows_determiner or modifies or _is_noun(word) else ""

    for kind, group in groupby(run, key=role):
        phrase = tuple(folded[index] for index in group)
        if kind == "name":
            yield _Phrase(phrase, _name_kind(phrase), determiner)
        elif kind:
            while len(phrase) > 1 and not _is_noun(phrase[-1]):
                phrase = phrase[:-1]
            if determiner != "bare" or _is_noun(phrase[-1]):
                yield _Phrase(phrase, _noun_kind(phrase[-1]), determiner)
            determiner = "bare"
        else:
            determiner = "bare"


def _is_noun(word: str) -> bool:
    parts = look_up(word).parts
    return not parts or parts.get("noun", 0) >= _NOUN_SHARE


def _name_kind(words: tuple[str, ...]) -> str:
    category = look_up(words[-1]).category
    if category in ("person", "place"):
        return f"{category} name"
    return "other name" if look_up(words[-1]).parts else "unknown name"


def _noun_kind(head: str) -> str:
    entry = look_up(head)
    if head[0].isdigit() or entry.category == "measure":
        return "measure"
    if entry.plural:
        return "people" if entry.category in ("person", "group") else "plural"
    return entry.category or "abstract"


def _is_command(word: str) -> bool:
    entry = look_up(word)
    return entry.lemmas == {word} and entry.parts.get("verb", 0) > 0.5
