// Whether the run is being watched as it learns, or worked through step by step.
import { computed } from "@preact/signals";
import { cursor, racing, updates } from "./shown.ts";

let last = { updates: 0, cursor: 0, watching: false };

/**
 * True while it trains, and wherever training or the timeline leaves it: the network then shows all its numbers.
 * The first beat of an update that is reached by stepping gives nothing away.
 */
export const watching = computed(() => {
  const now = { updates: updates.value, cursor: cursor.value, watching: racing.value };
  if (!now.watching && now.updates > 0 && now.cursor === 0) {
    const isNear = Math.abs(now.updates - last.updates) <= 1;
    now.watching = !isNear || last.watching;
  }
  last = now;
  return now.watching;
});
