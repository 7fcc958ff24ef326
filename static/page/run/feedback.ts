// Telling the user: of something done, of a refusal, and of a wait.
import { reachable, reasonOf, Refused } from "../api.ts";
import { t } from "../messages.ts";
import { connected, state } from "./shown.ts";
import { notice, waiting } from "./view.ts";

export const say = (key: string, values = {}) => notice.value = { text: () => t(key, values), bad: false };

export function complain(error: unknown, label?: string) {
  if (!(error instanceof Refused)) throw error;
  const cause = error.faults[0].type;
  if (cause !== "cancelled") notice.value = { text: () => reasonOf(error, label), bad: true, cause };
}

/**
 * A complaint goes when the user tries something else, and "the server does not answer" when it does. One about
 * a lost command outlasts the outage, since the command is still not done. With no run on screen a complaint stays,
 * since it is all that the page shows.
 */
export function clearStaleComplaints() {
  const clear = () => state.peek() && notice.peek()?.bad && (notice.value = null);
  addEventListener("input", clear, { capture: true });
  addEventListener("submit", clear, { capture: true });
  // Before a field loses the focus, so that what its value is refused for is still shown.
  addEventListener("pointerdown", ({ target }) => (target as Element).closest("button:not(.notices *)") && clear());
  for (const isUp of [reachable, connected]) {
    isUp.subscribe((up) => up && notice.peek()?.cause === "unreachable" && clear());
  }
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
