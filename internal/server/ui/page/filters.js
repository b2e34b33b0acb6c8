// The filter bar, kept in step with the address.

/** @import {Log} from "./api.js" */
import { byId, el, refill } from "./dom.js";
import { focusNext } from "./focus.js";
import { projectName } from "./projects.js";
import { current, listLink, unfilteredLink } from "./route.js";
import { stepName } from "./words.js";

const typingPause = 200;
const menus = ["verdict", "project", "host", "since"];
const verdictChoices = [
  ["", "All verdicts"], ["risky", "Risky, and let through"], ["ask,deny", "Asked or denied"], ["ask,deny,warn", "All but allowed"],
  ["allow,ask,deny", "All but warnings"], ["allow", "Allowed"], ["ask", "Asked"], ["deny", "Denied"], ["warn", "Warnings"],
];
const periods = [["", "All time"], ["1h", "Last hour"], ["24h", "Last 24 hours"], ["7d", "Last 7 days"], ["30d", "Last 30 days"]];

/** @type {(name: string) => HTMLInputElement | HTMLSelectElement} */
const control = (name) => /** @type {HTMLInputElement | HTMLSelectElement} */ (byId(name));

/** The timer that runs while the search box is ahead of the address, or zero. */
let typing = 0;

export function listenToFilters() {
  for (const name of menus) {
    control(name).addEventListener("change", () => location.assign(listLink({ [name]: control(name).value })));
  }
  control("q").addEventListener("input", () => {
    clearTimeout(typing);
    typing = setTimeout(search, typingPause, {});
  });
  byId("q").addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    search({ view: "decisions" });
    focusNext("a.entry");
  });
}

/**
 * A search is one step in the history, however many keys it takes.
 * @param {Record<string, string>} changes
 */
function search(changes) {
  clearTimeout(typing);
  typing = 0;
  const q = control("q").value;
  location[q && current("q") ? "replace" : "assign"](listLink({ q, ...changes }));
}

/**
 * @param {Log} log
 * @param {string[]} names the filters that the view heeds
 */
export function showFilters(log, names) {
  byId("filters").hidden = log.records === 0;
  offer("verdict", verdictChoices, (verdicts) => `Only ${verdicts.replaceAll(",", ", ")}`);
  const projects = log.projects.map((path) => [path, projectName(path)]).sort((a, b) => a[1].localeCompare(b[1]));
  offer("project", [["", "All projects"], ...projects], String);
  offer("host", [["", "All agents"], ...log.hosts.map((host) => [host, host])], String);
  offer("since", periods, (since) => (/^\d{4}-/.test(since) ? `Since ${since}` : `Last ${since}`));
  for (const name of [...menus, "q"]) {
    control(name).hidden = !names.includes(name);
    if (control(name).value !== current(name) && !(name === "q" && typing)) control(name).value = current(name);
  }

  const chips = ["run", "step", "rule", "cause"]
    .map((name) => [name, name === "run" ? current(name) : stepName(current(name))])
    .filter(([name, value]) => value && names.includes(name))
    .map(([name, value]) => el("a", { class: "chip", href: listLink({ [name]: "" }), "aria-label": `Remove the filter ${name}: ${value}` },
      el("span", "clipped", `${name}: ${value}`), "×"));
  if (names.some(current)) chips.push(el("a", { href: unfilteredLink() }, "Clear filters"));
  refill(byId("chips"), chips);
}

/**
 * Fills a menu. One that already has these choices is left alone, since it may be open.
 * @param {string} name
 * @param {string[][]} usual each a value and its label
 * @param {(value: string) => string} label for any other value that the address holds
 */
function offer(name, usual, label) {
  const menu = /** @type {HTMLSelectElement} */ (byId(name));
  const choices = usual.some(([value]) => value === current(name)) ? usual : [...usual, [current(name), label(current(name))]];
  const options = choices.map(([value, text]) => Object.assign(el("option", {}, text), { value }));
  if (options.length !== menu.length || options.some((option, i) => !option.isEqualNode(menu.options[i]))) menu.replaceChildren(...options);
}
