"""Small corpora in their publishers' layouts, written from the formats' descriptions.

The sentences are invented. Nothing here uses Tacitly's writers, so tests of readers stand alone.
"""

import csv
import json
import re
from dataclasses import dataclass, field
from itertools import cycle, groupby, islice

HEADER = ".START \n\n"
SECTIONS = (0, 1, 2, 3, 4, 21, 22, 23)

# A connective, its sense in PDTB 2 and in PDTB 3, and a sentence that can follow it.
_CONTINUATIONS = (
    ("because", "Contingency.Cause.Reason", "Contingency.Cause.Reason", "Fog covered the bay"),
    ("but", "Comparison.Contrast", "Comparison.Contrast", "The others were on time"),
    ("then", "Temporal.Asynchronous.Precedence", "Temporal.Asynchronous.Precedence", "Night fell"),
    ("and", "Expansion.Conjunction", "Expansion.Conjunction", "Its cafe was closed"),
)
_VEHICLES = ("ferry", "bus", "train", "barge", "tram", "coach", "van", "plane", "boat", "truck")


@dataclass
class Row:
    """An annotation. ``labels`` holds a connective and its senses, for up to two connectives."""

    type: str
    arg1: list
    arg2: list
    labels: list = field(default_factory=list)
    signal: list = field(default_factory=list)
    attribution: list = field(default_factory=list)


@dataclass
class Story:
    name: str
    text: str
    rows: list = field(default_factory=list)

    def span(self, *phrases):
        return [(self.text.index(each), self.text.index(each) + len(each)) for each in phrases]

    def words(self, span):
        return " ".join(self.text[start:end] for start, end in span)


def story(name, number=0, *, version=2, header=HEADER):
    """Two paragraphs: an Implicit of each class and an EntRel, then an Explicit."""
    order = list(islice(cycle(_CONTINUATIONS), number, number + 4))
    vehicle = _VEHICLES[number % len(_VEHICLES)]
    sentences = [f"The {vehicle} left late on day {number}", *(each[3] for each in order)]
    sentences.append("The harbour is a small one")
    closing = "The crew went home because the wind rose."
    made = Story(name, header + ".\n".join(sentences) + f".\n\n{closing}\n")
    spans = [made.span(sentence) for sentence in sentences]
    for index, continuation in enumerate(order):
        labels = [(continuation[0], continuation[version - 1])]
        made.rows.append(Row("Implicit", spans[index], spans[index + 1], labels))
    made.rows.append(Row("EntRel", spans[4], spans[5]))
    arguments = made.span("The crew went home"), made.span("the wind rose")
    labels = [("because", "Contingency.Cause.Reason")]
    made.rows.append(Row("Explicit", *arguments, labels, made.span("because")))
    return made


def wsj_stories(version=2):
    names = [f"wsj_{section:02}{file:02}" for section in SECTIONS for file in (1, 2)]
    return [story(name, number, version=version) for number, name in enumerate(names)]


def write(path, text, encoding="utf-8"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode(encoding))
    return path


def span_list(span):
    return ";".join(f"{start}..{end}" for start, end in span)


def raw_folder(folder, stories):
    for each in stories:
        write(folder / each.name[4:6] / each.name, each.text, "latin-1")
    return folder


def pdtb2_folder(root, stories=None, *, format="pdtb", raw=True):
    """PDTB 2 as ``pdtb``, ``pipe`` or ``csv``, with train, dev and test under Ji's split."""
    stories = stories or wsj_stories()
    if raw:
        raw_folder(root / "raw" / "wsj", stories)
    if format == "csv":
        pdtb2_csv(root / "pdtb2.csv", stories)
        return root
    for each in stories:
        rows = [(_block if format == "pdtb" else _pipe_line)(each, row) for row in each.rows]
        path = root / "data" / each.name[4:6] / f"{each.name}.{format}"
        write(path, "".join(rows), "latin-1")
    return root


def pdtb2_csv(path, stories, full_text=lambda story, row: ""):
    selection = ["SpanList", "GornList", "Trees", "RawText"]
    attribution = [f"Attribution_{x}" for x in ("Source", "Type", "Polarity", "Determinacy")]
    attribution += [f"Attribution_{name}" for name in selection]
    header = ["Relation", "Section", "FileNumber", *(f"Connective_{name}" for name in selection)]
    header += ["Connective_StringPosition", "SentenceNumber", "ConnHead", "Conn1", "Conn2"]
    header += ["ConnHeadSemClass1", "ConnHeadSemClass2", "Conn2SemClass1", "Conn2SemClass2"]
    header += attribution
    header += [f"{arg}_{name}" for arg in ("Arg1", "Arg2") for name in (*selection, *attribution)]
    header += [f"{sup}_{name}" for sup in ("Sup1", "Sup2") for name in selection]
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.writer(stream)
        writer.writerow([*header, "FullRawText"])
        for each, row in [(made, row) for made in stories for row in made.rows]:
            cells = iter(_pipe_cells(each, row))
            line = ["(S)|||(S)" if name.endswith("Trees") else next(cells) for name in header]
            writer.writerow([*line, full_text(each, row)])
    return path


def _pipe_cells(story, row):
    cells = [""] * 48
    cells[:3] = row.type, story.name[4:6], story.name[6:]
    for column, span in ((3, row.signal), (19, row.attribution), (22, row.arg1), (32, row.arg2)):
        cells[column : column + 3] = span_list(span), "0,1" if span else "", story.words(span)
    for index, (connective, *senses) in enumerate(row.labels):
        cells[8 if row.type == "Explicit" else 9 + index] = connective
        cells[11 + 2 * index : 11 + 2 * index + len(senses)] = senses
    return cells


def _pipe_line(story, row):
    return "|".join(_pipe_cells(story, row)).replace("\n", "") + "\n"


def _block(story, row):
    def selection(span):
        text = [span_list(span), "0,1;0,2", "#### Text ####", story.words(span), "#" * 14]
        return text if span else []

    features = (
        [] if row.type in ("EntRel", "NoRel") else ["#### Features ####", "Wr, Comm, Null, Null"]
    )
    lines = ["_" * 56, f"____{row.type}____"]
    lines += selection(row.signal) or [str(row.arg2[0][0]), "1"]
    lines += [*features, *selection(row.attribution)]
    lines += [", ".join(filter(None, label)) for label in row.labels]
    lines += ["____Arg1____", *selection(row.arg1), *features]
    lines += ["____Arg2____", *selection(row.arg2), *features, "_" * 56]
    return "\n".join(lines) + "\n"


def pdtb3_cells(row):
    cells = [""] * 34
    cells[0], cells[1], cells[32] = row.type, span_list(row.signal), "PDTB3"
    cells[14], cells[20] = span_list(row.arg1), span_list(row.arg2)
    for column, label in zip((7, 10), row.labels, strict=False):
        cells[column : column + len(label)] = label
    return cells


def pdtb3_folder(root, stories=None):
    """PDTB 3, with train, dev and test under Ji's split."""
    stories = stories or wsj_stories(version=3)
    raw_folder(root / "data" / "raw", stories)
    for each in stories:
        rows = "".join("|".join(pdtb3_cells(row)) + "\n" for row in each.rows)
        write(root / "data" / "gold" / each.name[4:6] / each.name, rows)
    return root


def tokens_of(text):
    return [found.span() for found in re.finditer(r"\w+|\S", text)]


def token_ranges(story, span):
    """1-based inclusive ranges, as GDTB and DISRPT give them."""
    starts, ends = zip(*tokens_of(story.text), strict=True)
    return ",".join(f"{starts.index(start) + 1}-{ends.index(end) + 1}" for start, end in span)


def conllu(story, mark=lambda start: "_"):
    """A line of the story is a sentence. ``mark`` adds to the last column of a token."""
    lines, index, end = [f"# newdoc id = {story.name}", "# newpar"], 0, 0
    for start, stop in tokens_of(story.text):
        if breaks := story.text.count("\n", end, start):
            lines, index = [*lines, "", "# newpar"][: len(lines) + breaks], 0
        index, end = index + 1, stop
        misc = mark(start) + ("|SpaceAfter=No" if story.text[stop : stop + 1].strip() else "")
        lines.append("\t".join([str(index), story.text[start:stop], *"_" * 7, misc]))
    return "\n".join(lines) + "\n\n"


def gdtb_folder(root, splits=None):
    """A GUM checkout with train, dev, test and GENTLE's test2. ``splits`` maps them to stories."""
    if splits is None:
        parts = ["train"] * 6 + ["dev"] * 2 + ["test"] * 2 + ["test2"]
        splits = {part: [] for part in parts}
        for number, part in enumerate(parts):
            corpus = "GENTLE_poetry" if part == "test2" else ("GUM_news", "GUM_bio")[number % 2]
            splits[part].append(story(f"{corpus}_day{number}", number, version=3, header=""))
    listing = "# Splits\n"
    for part, stories in splits.items():
        listing += f"\n## {part}\n\n" + "".join(f"  * {each.name}\n" for each in stories)
        for each in stories:
            words = " ".join(each.text[start:end] for start, end in tokens_of(each.text))
            rows = "".join(_gdtb_line(each, row) for row in each.rows)
            write(root / "dep" / f"{each.name}.conllu", conllu(each))
            write(root / "rst/gdtb/pdtb/raw/00" / each.name, words)
            write(root / "rst/gdtb/pdtb/gold/00" / each.name, rows)
    write(root / "splits.md", listing)
    return root


def _gdtb_line(story, row):
    cells = pdtb3_cells(row)
    if not row.labels:
        cells[7:9] = "_", row.type
    ranges = (token_ranges(story, span) or "_" for span in (row.signal, row.arg1, row.arg2))
    cells[32] = f"GDTB::{story.name}:1;{';'.join(ranges)}"
    return "|".join(cells) + "\n"


def conll16_folder(folder, stories, *, raw=True, parses=True):
    """One CoNLL data set. Its tokens leave out the header, as the task's do."""
    lines, parsed = [], {}
    for each in stories:
        tokens = [token for token in tokens_of(each.text) if token[0] >= len(HEADER)]
        lines += [json.dumps(_conll_record(each, row, tokens)) + "\n" for row in each.rows]
        sentences = groupby(tokens, lambda token, text=each.text: text.count("\n", 0, token[0]))
        words = [[_conll_word(each, token) for token in group] for _, group in sentences]
        parsed[each.name] = {"sentences": [{"parsetree": "", "words": found} for found in words]}
        if raw:
            write(folder / "raw" / each.name, each.text, "latin-1")
    write(folder / "relations.json", "".join(lines))
    if parses:
        write(folder / "parses.json", json.dumps(parsed))
    return folder


def _conll_word(story, token):
    offsets = {"CharacterOffsetBegin": token[0], "CharacterOffsetEnd": token[1], "Linkers": []}
    return [story.words([token]), offsets]


def _conll_record(story, row, tokens):
    def part(span, text=""):
        inside = [i for i, token in enumerate(tokens) if any(a <= token[0] < b for a, b in span)]
        listed = [[*tokens[index], index, 0, index] for index in inside]
        return {
            "CharacterSpanList": span,
            "RawText": story.words(span) or text,
            "TokenList": listed,
        }

    return {
        "Arg1": part(row.arg1),
        "Arg2": part(row.arg2),
        "Connective": part(row.signal, row.labels[0][0] if row.labels else ""),
        "DocID": story.name,
        "ID": 1,
        "Sense": [sense for label in row.labels for sense in label[1:]] or [row.type],
        "Type": row.type,
    }


def rels(story, columns=15, **fixed):
    """A DISRPT file of 12, 13 or 15 columns. ``fixed`` overrules a column in every row."""
    names = "doc unit1_toks unit2_toks unit1_txt unit2_txt u1_raw u2_raw s1_toks s2_toks "
    names += "unit1_sent unit2_sent dir rel_type orig_label label"
    absent = {15: (), 13: ("u1_raw", "u2_raw"), 12: ("u1_raw", "u2_raw", "rel_type")}[columns]
    header = [name for name in names.split() if name not in absent]
    rows = [_rels_cells(story, row) | fixed for row in story.rows if row.labels]
    lines = [header, *([row[name] for name in header] for row in rows)]
    return "".join("\t".join(line) + "\n" for line in lines)


def _rels_cells(story, row):
    def tokenised(span):
        return " <*> ".join(" ".join(re.findall(r"\w+|\S", story.text[a:b])) for a, b in span)

    senses = [sense.lower() for label in row.labels for sense in label[1:]]
    cells = {"doc": story.name, "dir": "1<2", "rel_type": row.type.lower()}
    cells |= {"orig_label": ";".join(senses), "label": ".".join(senses[0].split(".")[:2])}
    arg2 = [(row.signal[0][0], row.arg2[0][1])] if row.signal else row.arg2
    for n, unit in enumerate(sorted([row.arg1, arg2]), 1):
        line = [(story.text.rfind("\n", 0, unit[0][0]) + 1, story.text.index("\n", unit[-1][1]))]
        cells |= {f"unit{n}_toks": token_ranges(story, unit), f"unit{n}_txt": tokenised(unit)}
        cells |= {f"s{n}_toks": token_ranges(story, line), f"unit{n}_sent": tokenised(line)}
        cells[f"u{n}_raw"] = " <*> ".join(story.text[start:end] for start, end in unit)
    return cells


def summary(document):
    """A document's relations in words, to compare with :func:`expected`."""
    return [
        (each.type, document.text_of(each.arg1), document.text_of(each.arg2), each.senses)
        for each in document.relations
    ]


def expected(story):
    return [
        (
            row.type,
            story.words(row.arg1),
            story.words(row.arg2),
            [sense for label in row.labels for sense in label[1:]],
        )
        for row in story.rows
    ]


def traps(name="wsj_0201"):
    """Arg2 before Arg1, Arg2 inside Arg1, a second connective, and an argument over two lines."""
    made = Story(
        name,
        HEADER + "When the tide turned, the café shut.\n"
        "The pier, because it was old, creaked, a guard said.\n\n"
        "Gulls circled.\nRain began.\nEveryone left.\nThat is why the lights went out.\n",
    )
    span, reason, result = made.span, "Contingency.Cause.Reason", "Contingency.Cause.Result"
    when = [("when", "Temporal.Asynchronous.Succession", reason)]
    two = [("so", result), ("then", "Temporal.Asynchronous.Precedence")]
    made.rows = [
        Row("Explicit", span("the café shut"), span("the tide turned"), when, span("When")),
        Row(
            "Explicit",
            span("The pier", "creaked"),
            span("it was old"),
            [("because", reason)],
            span("because"),
            span("a guard said"),
        ),
        Row("Implicit", span("Gulls circled.\nRain began"), span("Everyone left"), two),
        Row(
            "AltLex",
            span("Everyone left"),
            span("That is why the lights went out"),
            [("", result)],
            span("That is why"),
        ),
    ]
    return made
