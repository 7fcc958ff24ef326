// This browser's keys. Whoever holds one can change what it opens, so keys never go into an address.
import { randomText, recall, remember } from "../memory.ts";

/** It opens this browser's desks, and every run that was made at them. */
export const browserKey = () => randomText("key");

/** The keys of runs that were made elsewhere: by a script, from a file, or in another browser. */
export const heldKeys = () => recall<Record<string, string>>("runs", {});
export const keyOf = (id: string): string | undefined => heldKeys()[id];
export const holdKey = (id: string, key: string) => remember("runs", { ...heldKeys(), [id]: key });

export function dropKey(id: string) {
  const { [id]: held, ...others } = heldKeys();
  if (held) remember("runs", others);
}
