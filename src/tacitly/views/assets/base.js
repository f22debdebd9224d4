"use strict";
const CLASSES = ["Comparison", "Contingency", "Expansion", "Temporal"];
const NO_SENSE = "No sense";
const $ = (selector) => document.querySelector(selector);
const percent = (share) => `${Math.round(100 * share)}%`;
const classOf = (relation) => relation.senses[0]?.split(".")[0] ?? NO_SENSE;

/** Strings among the children become text nodes, so a user's markup is never read as such. */
function make(tag, attributes = {}, ...children) {
  const drawn = ["svg", "path", "circle", "text", "title"].includes(tag);
  const element = drawn
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

const shaped = (name, text) => make("span", { class: "shaped", "data-class": name }, text);

/** The index of the first item that passes a test, which all later ones pass too. */
function search(items, passes) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(items[middle])) high = middle;
    else low = middle + 1;
  }
  return low;
}
