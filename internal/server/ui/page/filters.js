// The filter bar, kept in step with the address.

/** @import {Log} from "./api.js" */
import { byId, el, refill } from "./dom.js";
import { current, filterNames, listLink, unfilteredLink } from "./route.js";
import { stepName } from "./words.js";

const typingPause = 200;
const menus = ["verdict", "project", "host", "since"];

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
    typing = setTimeout(() => {
      typing = 0;
      location.replace(listLink({ q: control("q").value }));
    }, typingPause);
  });
}

/** @param {Log} log */
export function showFilters(log) {
  byId("filters").hidden = log.records === 0;
  offer("project", "All projects", log.projects);
  offer("host", "All agents", log.hosts);
  for (const name of typing ? menus : [...menus, "q"]) control(name).value = current(name);

  const chips = [["run", current("run")], ["step", stepName(current("step"))], ["rule", current("rule")]]
    .filter(([, value]) => value)
    .map(([name, value]) => el("a", { class: "chip", href: listLink({ [name]: "" }), "aria-label": `Remove the filter ${name}: ${value}` },
      el("span", "clipped", `${name}: ${value}`), "×"));
  if (filterNames.some(current)) chips.push(el("a", { href: unfilteredLink() }, "Clear filters"));
  refill(byId("chips"), chips);
}

/**
 * Fills a menu. One that already has these choices is left alone, since it may be open.
 * @param {string} name
 * @param {string} all
 * @param {string[]} values
 */
function offer(name, all, values) {
  const menu = /** @type {HTMLSelectElement} */ (byId(name));
  const choices = [...new Set(["", ...values, current(name)])];
  if (choices.length === menu.length && choices.every((value, i) => menu.options[i].value === value)) return;
  menu.replaceChildren(...choices.map((value) => Object.assign(el("option", {}, value || all), { value })));
}
