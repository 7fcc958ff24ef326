// Where the app is. It may be under any path, so every address is made here. Paths are written as if from the root.

/** The scripts are in static/, just below it. */
const BASE = new URL("..", import.meta.url).href.slice(0, -1);

export const urlOf = (path: string) => BASE + path;

/** A published site is plain files with the app in a worker. It has no class, and its pages have no paths of their own. */
export const published = Boolean(globalThis.document?.getElementById("published"));

/** The address of a page. On a published site, /r/ID is ?r=ID. */
export const addressOf = (path: string) =>
  published ? location.pathname + path.replace(/^\/(\w)\//, "/?$1=").slice(1) : urlOf(path);

/** The path of the page itself. One that was opened past the proxy may lack the sub-path. */
export function pagePath() {
  if (published) return `/${location.search.match(/[?&]([rdv])=([\w-]+)/)?.slice(1).join("/") ?? ""}`;
  const root = new URL(urlOf("/")).pathname, path = location.pathname;
  return path.startsWith(root) ? path.slice(root.length - 1) : path;
}

/** The compact form for other sites' pages. Whatever is in a frame takes it, and so never has this browser's keys. */
export const embedded = globalThis.top !== globalThis.self ||
  new URLSearchParams(globalThis.location?.search).has("embed");
