// How this page shows the run. None of it changes the run, so none of it makes a follower fork.
import { signal } from "@preact/signals";
import { remembered } from "../memory.ts";
import type { OwnInput, PlotName, Point, SurfaceChoice } from "../generated.ts";

/** The digits that the reader chose; until then, the lesson's. */
export const chosenDigits = remembered<number | null>("digits", null);
export const showsNotes = remembered("notes", true);
export const logScale = signal<boolean | null>(null);
export const theme = remembered<"system" | "paper" | "chalkboard">("theme", "system");

/** The room that the network has, and whether it is drawn there as a sketch. */
export const diagramRoom = signal({ size: [920, 390] as Point, sketch: false });
export const plotsInView = signal<PlotName[]>([]);
export const sideWidth = signal(280);
export const folded = signal(false);
/** A follower's own selection: null leaves it to the lecturer, and "" closes the lecturer's. */
export const ownSelection = signal<string | null>(null);
/** Likewise for the error surface, and for an input to try. */
export const ownSurface = signal<SurfaceChoice | null>(null);
export const ownInput = signal<OwnInput | null>(null);
export const projector = signal(false);
export const settingUp = signal(false);

/** The place under the pointer or the focus, lit wherever it appears. */
export const lit = signal<string | null>(null);

/** Props that light a place while an element is hovered or focused. */
export function lights(place: string) {
  const on = () => lit.value = place;
  const off = () => lit.value = null;
  return { "data-place": place, onPointerEnter: on, onPointerLeave: off, onFocusIn: on, onFocusOut: off };
}

export type DialogName =
  | "worksheet"
  | "share"
  | "runs"
  | "lessons"
  | "gallery"
  | "steps"
  | "practice"
  | "export"
  | "import"
  | "keys"
  | "bookmarks"
  | "menu";
export const dialog = signal<DialogName | null>(null);

export const notice = signal<{ text: () => string; bad: boolean; cause?: string } | null>(null);
/** Something slow that the page is waiting for. */
export const waiting = signal<{ label: string; cancel(): void } | null>(null);
