// A step changes a few of a figure's hundreds of parts. Preact passes over an element that it is given again.
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { language } from "../messages.ts";
import { useDrawing } from "./contents.ts";

/** Gives a function that draws the part named `key` anew only if `looks`, all that it shows, have changed. */
export function useKept() {
  const { figure } = useDrawing();
  const kept = useMemo(() => new Map<unknown, [string, JSX.Element]>(), [figure, language.value]);
  return (key: unknown, looks: string, draw: () => JSX.Element) => {
    if (kept.get(key)?.[0] !== looks) kept.set(key, [looks, draw()]);
    return kept.get(key)![1];
  };
}
