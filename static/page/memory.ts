// What this browser remembers between visits. Where storage is switched off, it lasts as long as the page.
import { signal } from "@preact/signals";
import { embedded } from "./base.ts";

const fallback = new Map<string, unknown>();

type Scope = "browser" | "tab";

function storage(scope: Scope) {
  if (embedded) throw new Error("Another site's page must not get this browser's keys at work inside it.");
  return scope === "tab" ? sessionStorage : localStorage;
}

export function recall<T>(name: string, otherwise: T, scope: Scope = "browser"): T {
  try {
    return JSON.parse(storage(scope).getItem(`chalknet.${name}`) ?? "null") ?? fallback.get(name) ?? otherwise;
  } catch {
    return fallback.get(name) as T ?? otherwise;
  }
}

export function remember(name: string, value: unknown, scope: Scope = "browser") {
  try {
    storage(scope).setItem(`chalknet.${name}`, JSON.stringify(value));
  } catch {
    fallback.set(name, value);
  }
}

/** A signal whose value outlasts the page. */
export function remembered<T>(name: string, otherwise: T, scope: Scope = "browser") {
  const kept = signal(recall(name, otherwise, scope));
  kept.subscribe((value) => remember(name, value, scope));
  return kept;
}

/** A random text, made once for this browser. It says nothing of its user. */
export function randomText(name: string): string {
  const fresh = [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0"));
  const text = recall(name, fresh.join(""));
  remember(name, text);
  return text;
}

/** It lets this browser change its own answers. */
export const browserToken = () => randomText("token");
