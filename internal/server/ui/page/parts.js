// Pieces that several views use.

/** @import {Counts, Paged, Verdict} from "./api.js" */
/** @import {Child} from "./dom.js" */
import { el } from "./dom.js";
import { projectName } from "./projects.js";
import { link, unfilteredLink } from "./route.js";
import { count, number, verdictNames, verdicts } from "./words.js";

/** @param {Verdict} verdict */
export function badge(verdict) {
  return verdicts.includes(verdict) ? el("span", `badge ${verdict}`, verdictNames[verdict]) : el("span", "badge deny", verdict);
}

/**
 * @param {string} title
 * @param {Child} aside goes at the other end of the title's line
 * @param {(Child | Child[])[]} body
 */
export function card(title, aside, ...body) {
  return el("section", { class: "card", "data-key": title }, el("header", {}, el("h2", {}, title), el("div", "muted", aside)), ...body);
}

/**
 * @param {string} title
 * @param {Child[]} advice
 */
export function empty(title, ...advice) {
  return el("div", "empty", el("h3", {}, title), el("p", {}, advice));
}

/**
 * A card about one project.
 * @param {string} path
 * @param {string | undefined} error what could not be read
 * @param {Child} aside
 * @param {Child[]} body
 */
export function projectCard(path, error, aside, ...body) {
  return el("section", { class: "card project", "data-key": path },
    el("header", {}, el("div", {}, el("h2", {}, projectName(path)), el("small", {}, path)), el("div", "muted", aside)),
    error && el("p", "notice", `Not all of it can be read: ${error}`), ...body);
}

/**
 * A command for the reader to run.
 * @param {string} text
 */
export function command(text) {
  return el("span", "command", el("code", {}, text), el("button", { class: "copy", type: "button", "aria-label": `Copy ${text}` }, "Copy"));
}

/** @param {HTMLElement} button that of a command */
export async function copy(button) {
  const text = button.previousElementSibling?.textContent ?? "";
  button.textContent = await navigator.clipboard.writeText(text).then(() => "Copied", () => "Failed");
}

export function noMatch() {
  const clear = el("a", { href: unfilteredLink() }, "clear the filters");
  return el("div", "card", empty("No decision matches", "Try a longer period, or ", clear, "."));
}

/** @param {Counts} counts */
export function describe(counts) {
  return verdicts.filter((v) => counts[v]).map((v) => `${verdictNames[v]}: ${number(counts[v])}`).join(", ") || "Nothing";
}

/**
 * A bar split by verdict. The style sheet lays it along a row or up a column.
 * @param {Counts} counts
 * @param {number} share of the room that the bar fills, from 0 to 1
 */
export function stack(counts, share) {
  const bar = el("span", { class: "stack", role: "img", "aria-label": describe(counts) });
  bar.style.setProperty("--share", `${100 * share}%`);
  for (const verdict of verdicts.filter((v) => counts[v])) {
    bar.appendChild(el("span", verdict)).style.flexGrow = String(counts[verdict]);
  }
  return bar;
}

/**
 * A table whose columns from firstFigure on hold figures.
 * @param {string[]} headings
 * @param {number} firstFigure
 * @param {(Child | Child[])[][]} rows
 */
export function table(headings, firstFigure, rows) {
  /** @type {(column: number) => string} */
  const kind = (column) => (column >= firstFigure ? "figure" : "");
  return el("table", {},
    el("thead", {}, el("tr", {}, headings.map((text, i) => el("th", { scope: "col", class: kind(i) }, text)))),
    el("tbody", {}, rows.map((row) =>
      el("tr", {}, row.map((cell, i) => el("td", { class: kind(i), "data-label": headings[i] }, cell))))));
}

/**
 * @param {Paged<unknown>} list
 * @param {string} noun
 */
export function pager({ page, pages, total }, noun) {
  /** @type {(text: string, to: number) => HTMLElement} */
  const turn = (text, to) => to >= 1 && to <= pages
    ? el("a", { class: "button", "data-key": text, href: link({ page: to > 1 ? String(to) : "", id: "" }) }, text)
    : el("span", { class: "button", "aria-disabled": "true" }, text);
  return el("nav", { class: "pager", "aria-label": "Pages" },
    el("span", "muted", count(total, noun), pages > 1 && `, page ${number(page)} of ${number(pages)}`),
    pages > 1 && [turn("Newer", page - 1), turn("Older", page + 1)]);
}
