
const DOCUMENTS_AT_A_TIME = 50;
const detail = $("#detail");
const drawings = [];
const waiting = [...document.querySelectorAll("script.data")];
let [lit, pinned] = [null, null];

function addToggle(group, name, label) {
  if (group.querySelector(`[value="${name}"]`)) return;
  const box = make("input", { type: "checkbox", value: name, checked: "" });
  group.append(make("label", { class: "toggle", "data-class": name }, box, label));
}

function draw(data) {
  drawings.push(new Drawing(data));
  $("main").append(drawings.at(-1).element);
  for (const type of new Set(data.relations.map((each) => each.type))) addToggle($("#types"), type, type);
}

function drawMore() {
  for (const script of waiting.splice(0, DOCUMENTS_AT_A_TIME)) draw(JSON.parse(script.textContent));
  $("#more").hidden = !waiting.length;
  $("#more").textContent = `Show more (${waiting.length.toLocaleString("en")} documents left)`;
  applyControls();
}

function applyControls() {
  const off = new Set([...document.querySelectorAll("fieldset input:not(:checked)")].map((box) => box.value));
  const least = $("#least").value / 100;
  const passes = (each) => !off.has(each.type) && !off.has(classOf(each)) && (each.confidence ?? 1) >= least;
  $("output").textContent = percent(least);
  $("#controls").hidden = !drawings.length;
  for (const drawing of drawings) {
    drawing.filter(passes);
    drawing.showGraphs($("#graphs").checked);
  }
  pin(null);
}

function paint({ drawing, relation, button }, on) {
  button.classList.toggle("lit", on);
  for (const name of ["arg1", "arg2"]) {
    for (const element of drawing.covering(relation[name])) {
      element.classList.toggle(name, on);
      element.style.setProperty("--lit", on ? `var(--${classOf(relation).toLowerCase().split(" ")[0]}, var(--quiet))` : "");
    }
  }
}

function light(mark) {
  detail.classList.toggle("pinned", mark === pinned);
  if (mark === lit) return;
  if (lit) paint(lit, false);
  detail.hidden = !(lit = mark);
  if (!mark) return;
  paint(mark, true);
  const close = make("button", { type: "button", class: "close", "aria-label": "Close" }, "×");
  close.onclick = () => pin(null);
  detail.dataset.class = classOf(mark.relation);
  detail.replaceChildren(close, ...mark.drawing.describe(mark.relation));
}

function pin(mark) {
  light((pinned = mark));
}

function step(from, by) {
  const buttons = [...document.querySelectorAll(".mark:not([hidden])")];
  buttons[buttons.indexOf(from) + by]?.focus();
}

for (const name of [...CLASSES, NO_SENSE]) addToggle($("#classes"), name, shaped(name, name));
$("#controls").addEventListener("input", applyControls);
$("#more").addEventListener("click", drawMore);
$("main").addEventListener("mouseover", ({ target }) => light(target.mark ?? pinned));
$("main").addEventListener("mouseleave", () => light(pinned));
$("main").addEventListener("click", ({ target }) => pin(target.mark ?? null));
$("main").addEventListener("focusin", ({ target }) => pin(target.mark ?? null));
document.addEventListener("keydown", (event) => {
  const by = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
  if (event.key === "Escape") pin(null);
  if (by && event.target.mark) step(event.target, by);
});
drawMore();
