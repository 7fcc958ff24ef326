// Where the app is. It may be under any path, so every address is made here. Paths are written as if from the root.

/** The scripts are in static/, just below it. */
const BASE = new URL("..", import.meta.url).href.slice(0, -1);

export const urlOf = (path: string) => BASE + path;

/** The path of the page itself. */
export const pagePath = () => location.pathname.slice(new URL(urlOf("/")).pathname.length - 1);

/** The compact form for other sites' pages. Whatever is in a frame takes it, and so never has this browser's keys. */
export const embedded = globalThis.top !== globalThis.self ||
  new URLSearchParams(globalThis.location?.search).has("embed");
