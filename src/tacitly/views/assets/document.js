
/** One document on the page. Its text is cut at every offset that a relation names. */
class Drawing {
  constructor(data) {
    this.data = data;
    this.characters = Array.from(data.text); // Offsets count code points, and JavaScript does not.
    this.segments = [];
    this.blocks = [];
    this.marks = data.relations.map((relation) => this.mark(relation));
    this.mix = make("div");
    const warnings = data.warnings.map((text) => make("p", { class: "warning" }, text));
    const title = data.id === "" ? [] : [make("h2", {}, String(data.id))];
    this.element = make("article", {}, ...title, this.mix, ...warnings);
    this.element.classList.toggle("long", data.text.length > 50000);
    this.drawText();
  }

  text(start, end) {
    return this.characters.slice(start, end).join("");
  }

  words(span) {
    return span.map(([start, end]) => this.text(start, end)).join(" … ");
  }

  /** The elements that hold a span. */
  covering(span) {
    const at = (offset) => search(this.segments, (each) => each.start >= offset);
    return span.flatMap(([a, b]) => this.segments.slice(at(a), at(b)).map((each) => each.element));
  }

  mark(relation) {
    const { type, connective, confidence, senses } = relation;
    const name = [type, senses[0], connective.text, confidence == null ? "" : percent(confidence)];
    const button = make("button", {
      type: "button",
      class: "mark",
      "data-class": classOf(relation),
      "aria-label": name.filter(Boolean).join(", "),
    });
    if (!connective.spans.length) {
      button.classList.add("suggested");
      button.textContent = connective.text || senses[0]?.split(".").pop() || type;
    }
    const at = (connective.spans[0] ?? relation.arg2[0])[0];
    return (button.mark = { drawing: this, relation, button, at });
  }

  /** Each paragraph with the rest of its lines, and whatever stands between them. */
  *stretches() {
    const { characters, data } = this;
    const paragraphs = data.paragraphs.length ? data.paragraphs : [[0, characters.length]];
    const breaks = (at) => "\r\n".includes(characters[at]);
    let done = 0;
    for (let [index, [start, end]] of paragraphs.entries()) {
      const next = paragraphs[index + 1]?.[0] ?? characters.length;
      while (start > done && !breaks(start - 1)) start--;
      while (end < next && !breaks(end)) end++;
      yield [done, start, true];
      yield [start, (done = end), false];
    }
    yield [done, characters.length, true];
  }

  drawText() {
    const { relations, sentences, skipped = [] } = this.data;
    const pieces = relations.flatMap((each) => [...each.arg1, ...each.arg2, ...each.connective.spans]);
    const offsets = [...pieces, ...sentences, ...skipped.map((each) => each.span)].flat();
    const cuts = [...new Set(offsets)].sort((a, b) => a - b);
    const marks = [...this.marks].sort((a, b) => a.at - b.at);
    let [cut, mark] = [0, 0];
    for (let [start, end, aside] of this.stretches()) {
      while (aside && start < end && !this.characters[start].trim()) start++;
      while (aside && start < end && !this.characters[end - 1].trim()) end--;
      if (start === end) continue;
      const block = make("p", { class: aside ? "block aside" : "block" });
      for (let from = start, to; from < end; from = to) {
        while (cuts[cut] <= from) cut++;
        to = Math.min(cuts[cut] ?? end, end);
        const element = make("span", { "data-at": from }, this.text(from, to));
        const here = [];
        while (marks[mark]?.at < to) here.push(marks[mark++].button);
        const shapes = here.filter((button) => !button.textContent);
        block.append(...here, shapes.length ? make("span", { class: "bound" }, ...shapes, element) : element);
        this.segments.push({ start: from, element });
      }
      this.blocks.push({ end, element: this.element.appendChild(block) });
    }
    for (const { kind, span } of skipped) {
      for (const element of this.covering([span])) {
        Object.assign(element, { className: "skipped", title: `Not read: ${kind}` });
        const { dataset } = element.closest(".block");
        dataset.kinds = [...new Set([...(dataset.kinds?.split(", ") ?? []), kind])].join(", ");
      }
    }
  }

  filter(passes) {
    for (const shown of [false, true]) { // Two relations may share a connective.
      for (const mark of this.marks.filter((each) => passes(each.relation) === shown)) {
        mark.button.hidden = !shown;
        for (const element of this.covering(mark.relation.connective.spans)) {
          element.classList.toggle("written", shown);
          element.dataset.class = classOf(mark.relation);
          element.mark = shown ? mark : null;
        }
      }
    }
    this.mix.replaceChildren(...drawMix(this.data.relations.filter(passes)));
  }

  showGraphs(shown) {
    if (shown) this.figures ??= this.drawGraphs();
    for (const figure of this.figures ?? []) figure.hidden = !shown;
    this.element.classList.toggle("with-graphs", shown);
  }

  drawGraphs() {
    const { graphs, sentences, paragraphs } = this.data;
    sentences.forEach((piece, at) => this.covering([piece])[0]?.setAttribute("data-number", at + 1));
    const figures = [...graphs].reverse().map((graph) => {
      const start = sentences[graph.sentences[0]][0];
      const block = this.blocks[search(this.blocks, (each) => each.end > start)];
      return block.element.insertAdjacentElement("afterend", drawGraph(graph));
    });
    const drawn = new Set(graphs.flatMap((graph) => graph.sentences.slice(1))).size;
    if (drawn < sentences.length - paragraphs.length || !drawn) {
      const note = "Graphs are drawn for paragraphs of several sentences, in the first 1,500 sentences of a page.";
      figures.push(this.mix.insertAdjacentElement("afterend", make("p", { class: "warning" }, note)));
    }
    return figures;
  }

  describe({ type, senses, connective, confidence, probabilities, cause_arg, relevance, ...spans }) {
    const said = connective.spans.length ? `the author’s “${connective.text}”` : `as if by “${connective.text}”`;
    const facts = [senses.length && type, connective.text && said, confidence != null && `${percent(confidence)} confidence`];
    const rows = ["arg1", "arg2"].flatMap((name) => {
      const role = cause_arg ? (cause_arg === name ? ", cause" : ", effect") : "";
      const words = make("span", { class: name }, this.words(spans[name]));
      return [make("dt", {}, name.replace("a", "A") + role), make("dd", {}, words)];
    });
    if (probabilities) {
      const shares = CLASSES.map((name) => shaped(name, `${name} ${percent(probabilities[name] ?? 0)}`));
      rows.push(make("dt", {}, "If related"), make("dd", {}, ...shares));
    }
    return [
      make("h3", { class: "shaped" }, senses.join("; ").replaceAll(".", " › ") || type),
      make("span", { class: "facts" }, facts.filter(Boolean).join(" · ")),
      make("dl", {}, ...rows),
      ...(relevance?.scores ? [drawHeat(relevance)] : []),
    ];
  }
}
