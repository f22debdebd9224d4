
/** Sentences on a line: coreference arcs above it, and lexical ones below. */
function drawGraph({ sentences, edges }) {
  const x = (node) => 30 + 80 * node;
  const rise = ({ from, to }) => 14 + 11 * (to - from);
  const room = (type) => Math.max(10, ...edges.filter((e) => e.type === type).map(rise)) + 18;
  const [y, width] = [room("coreference"), x(sentences.length - 1) + 30];
  const describe = ({ type, from, to, words }) =>
    `${sentences[from] + 1} and ${sentences[to] + 1}, ${type}` +
    (words.length ? `: ${words.join(", ")}` : "");
  const arcs = edges.map((edge) => {
    const side = { coreference: -1, adjacency: 0, lexical: 1 }[edge.type];
    const [left, right, base] = [x(edge.from), x(edge.to), y + 12 * side];
    const top = base + (side * rise(edge) * 4) / 3;
    const d = `M${left} ${base}C${left + 8} ${top} ${right - 8} ${top} ${right} ${base}`;
    return make("path", { d, class: edge.type }, make("title", {}, describe(edge)));
  });
  const nodes = sentences.flatMap((number, node) => [
    make("circle", { cx: x(node), cy: y, r: 15 }),
    make("text", { x: x(node), y }, String(number + 1)),
  ]);
  const viewBox = `0 0 ${width} ${y + room("lexical")}`;
  const frame = { viewBox, style: `max-width:${width}px`, role: "img", "aria-label": "Association graph" };
  const listed = edges.filter((edge) => edge.type !== "adjacency");
  const list = make("ul", {}, make("li", { class: "adjacency" }, "Neighbours, adjacency"));
  list.append(...listed.map((edge) => make("li", { class: edge.type }, describe(edge))));
  return make("figure", {}, make("svg", frame, ...arcs, ...nodes), make("figcaption", {}, list));
}

/** The gated relevance of each word pair, from the matrix's lowest to its highest. */
function drawHeat({ arg1, arg2, scores }) {
  const [low, high] = [Math.min, Math.max].map((pick) => pick(...scores.map((row) => pick(...row))));
  const cell = (score, row, column) => {
    const depth = percent((score - low) / (high - low || 1));
    const title = `${arg1[row]}, ${arg2[column]}: ${score}`;
    const style = `background:color-mix(in srgb,var(--hue) ${depth},transparent)`;
    return make("td", { title, "aria-label": title, style });
  };
  const heads = arg2.map((word) => make("th", { scope: "col" }, make("span", {}, word)));
  const rows = scores.map((line, row) =>
    make("tr", {}, make("th", { scope: "row" }, arg1[row]), ...line.map((s, at) => cell(s, row, at))),
  );
  return make(
    "table",
    { class: "heat" },
    make("caption", {}, `Word-pair relevance, from ${low} (faint) to ${high} (full)`),
    make("thead", {}, make("tr", {}, make("td"), ...heads)),
    make("tbody", {}, ...rows),
  );
}

function drawMix(relations) {
  const counts = [...CLASSES, NO_SENSE]
    .map((name) => [name, relations.filter((each) => classOf(each) === name).length])
    .filter(([, count]) => count);
  const parts = counts.map(([name, n]) => make("span", { "data-class": name, style: `flex:${n}` }));
  const words = counts.map(([name, n]) => shaped(name, `${name} ${n.toLocaleString("en")}`));
  return [
    make("div", { class: "bar", "aria-hidden": true }, ...parts),
    make("p", { class: "counts" }, ...(words.length ? words : ["No relations to show."])),
  ];
}
