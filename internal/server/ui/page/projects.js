// Short names for projects.

/** @type {(path: string) => string[]} */
const folders = (path) => path.split(/[\\/]/).filter(Boolean);

/** @type {Map<string, string>} */
let names = new Map();

/**
 * Names each project by its folder. Namesakes also get as many of the folders above as tell them apart.
 * @param {string[]} paths
 */
export function nameProjects(paths) {
  names = new Map();
  for (const [name, namesakes] of Map.groupBy(paths, (path) => folders(path).at(-1) ?? path)) {
    /** @type {(path: string, depth: number) => string} */
    const above = (path, depth) => folders(path).slice(-1 - depth, -1).join("/");
    for (const path of namesakes) {
      let depth = 0;
      const isAmbiguous = () => namesakes.some((other) => other !== path && above(other, depth) === above(path, depth));
      while (depth < folders(path).length && isAmbiguous()) depth++;
      names.set(path, depth ? `${name} (${above(path, depth) || "/"})` : name);
    }
  }
}

/** @type {(path: string) => string} */
export const projectName = (path) => names.get(path) ?? path;

/**
 * Names a path from its project, if it is in it.
 * @param {string} path
 * @param {string} project
 */
export function within(path, project) {
  return project && path.startsWith(project) && /[\\/]/.test(path[project.length] ?? "") ? path.slice(project.length + 1) : path;
}
