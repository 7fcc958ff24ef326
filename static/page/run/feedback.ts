// Telling the user: of something done, of a refusal, and of a wait.
import { reasonOf, Refused } from "../api.ts";
import { t } from "../messages.ts";
import { notice, waiting } from "./view.ts";

export const say = (key: string, values = {}) => notice.value = { text: () => t(key, values), bad: false };

export function complain(error: unknown) {
  if (!(error instanceof Refused)) throw error;
  if (error.faults[0].type !== "cancelled") notice.value = { text: () => reasonOf(error), bad: true };
}

/** Awaits a call that may be slow, showing a way to cancel it. */
export async function withProgress<T>(label: string, call: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const control = new AbortController(), wait = { label, cancel: () => control.abort() };
  const timer = setTimeout(() => waiting.value = wait, 400);
  try {
    return await call(control.signal);
  } finally {
    clearTimeout(timer);
    if (waiting.value === wait) waiting.value = null;
  }
}
