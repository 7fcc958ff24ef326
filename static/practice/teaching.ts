// The teacher's side of the server. The key travels in a header, never in an address.
import { api, Refused, request } from "../page/api.ts";
import { fileFrom, saveFile } from "../page/files.ts";
import type { Overview } from "../page/generated.ts";
import { recall, remember } from "../page/memory.ts";
import { language, t } from "../page/messages.ts";
import { unlistSet } from "../page/practiceSets.ts";
import { loadReach } from "../page/reach.tsx";

export interface PracticeSet extends Overview {
  id: string;
  key: string;
}

const keptKey = (id: string) => recall(`practice.key.${id}`, "");

export const isDamage = (error: unknown) => error instanceof Refused && error.faults[0].type === "practice_damaged";

export async function openSet(id: string): Promise<PracticeSet> {
  const given = new URLSearchParams(location.hash.slice(1)).get("key"), key = given ?? keptKey(id);
  history.replaceState(null, "", location.pathname);
  addEventListener("hashchange", () => location.reload());
  const keepKey = () => remember(`practice.key.${id}`, key);
  try {
    const [overview] = await Promise.all([api<Overview>(`/api/practice/${id}`, { key }), loadReach()]);
    keepKey();
    return { ...overview, id, key };
  } catch (error) {
    if (isDamage(error)) keepKey(); // only the right key is told of damage
    throw error;
  }
}

export const deleteSet = (id: string) =>
  api(`/api/practice/${id}`, { method: "DELETE", key: keptKey(id) }).then(() => unlistSet(id));

const fetchFile = (id: string, key: string, name: string, query = "") =>
  request(`/api/practice/${id}/${name}?language=${language.value}&${query}`, { key }).then(fileFrom);

export const download = ({ id, key }: PracticeSet, name: string) => fetchFile(id, key, name).then(saveFile);

/** Turns this page into the sheets or the answer key, which a plain link could not ask for. */
export async function showPrintout(id: string, name: string) {
  const file = await fetchFile(id, keptKey(id), `${name}.html`, location.search.slice(1));
  document.documentElement.replaceWith(new DOMParser().parseFromString(await file.text(), "text/html").documentElement);
  const button = { className: "print", textContent: t("practice.print"), onclick: () => print() };
  document.querySelector("main")!.append(Object.assign(document.createElement("button"), button));
}
