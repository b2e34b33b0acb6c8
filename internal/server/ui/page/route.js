// The page's whole state is in the address after "#", so that reloading and the back button work.

export const filterNames = ["q", "verdict", "project", "host", "since", "run", "step", "rule", "cause"];

/**
 * Returns one part of the state: "view", "page", "id" or a filter.
 * @param {string} name
 */
export function current(name) {
  return new URLSearchParams(location.hash.slice(1)).get(name) ?? "";
}

/**
 * Returns the address of the present state with some parts changed. An empty value removes its part.
 * @param {Record<string, string>} changes
 */
export function link(changes) {
  const state = new URLSearchParams(location.hash.slice(1));
  for (const [name, value] of Object.entries(changes)) {
    if (value) state.set(name, value);
    else state.delete(name);
  }
  return `#${state}`;
}

/**
 * Like link, for a change that makes another list: it starts at the first page, with nothing open.
 * @param {Record<string, string>} changes
 */
export function listLink(changes) {
  return link({ page: "", id: "", ...changes });
}

export function unfilteredLink() {
  return listLink(Object.fromEntries(filterNames.map((name) => [name, ""])));
}

/**
 * Returns the filters and the page as the server takes them.
 * @param {Record<string, string>} [changes]
 */
export function query(changes = {}) {
  return String(new URLSearchParams({ ...Object.fromEntries([...filterNames, "page"].map((name) => [name, current(name)])), ...changes }));
}

/** Has the page drawn again, as it is when the address changes. */
export function redraw() {
  dispatchEvent(new Event("redraw"));
}
