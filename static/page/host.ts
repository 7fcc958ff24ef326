// What this browser tells the server of itself: the host key, if it has one, and that it is one visitor among many.
import { randomText, recall, remember } from "./memory.ts";

export const holdHostKey = (key: string) => remember("host", key);

/** Takes the key out of the link that the terminal prints. Says whether there was one. */
function takeKeyFromAddress() {
  const key = new URLSearchParams(globalThis.location?.hash.slice(1)).get("host");
  if (!key || !/^[!-~]+$/.test(key)) return false;
  holdHostKey(key);
  history.replaceState(history.state, "", location.pathname + location.search);
  return true;
}
takeKeyFromAddress();
addEventListener("hashchange", () => takeKeyFromAddress() && location.reload());

/** A class may share one address. `visitor` keeps one student's excess from being held against the others. */
const presented = () =>
  Object.entries({ "visitor": randomText("visitor"), "host-key": recall("host", "") }).filter(([, value]) => value);

export const ownHeaders = () => Object.fromEntries(presented().map(([name, value]) => [`x-${name}`, value]));

/** A socket can send no headers, so it offers them as subprotocols. */
export const ownProtocols = () => [
  "chalknet",
  ...presented().map(([name, value]) =>
    `${name}.${value.replace(/[^\w-]/g, (sign) => `%${sign.charCodeAt(0).toString(16)}`)}`
  ),
];
