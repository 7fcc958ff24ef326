// A practice set outlives its run, so the browser keeps its own list of those that it made.
import { recall, remember } from "./memory.ts";
import type { OwnedSet } from "./generated.ts";

export type ListedSet = OwnedSet & { made: number };

export const listedSets = () => recall<ListedSet[]>("practice.sets", []);

export function listSet(set: OwnedSet) {
  remember("practice.sets", [{ ...set, made: Date.now() / 1000 }, ...listedSets()]);
}

export function unlistSet(id: string) {
  remember("practice.sets", listedSets().filter((set) => set.id !== id));
}
