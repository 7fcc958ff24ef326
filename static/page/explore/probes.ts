// The surface's weights and the input that is tried. The owner's choice is everyone's; a follower's is private.
import { computed, effect, signal } from "@preact/signals";
import { inUnitsOf, show } from "../format.ts";
import { floats } from "../run/floats.ts";
import { act } from "../run/session.ts";
import { desk, digits, isOwner, parts } from "../run/shown.ts";
import { ownInput, ownSurface, plotsInView } from "../run/view.ts";
import type { OwnAnswer, OwnInput, SurfaceChoice } from "../generated.ts";

const GAP_MS = 50;

const called = computed(() => `${desk.value?.id} ${desk.value?.recalls}`);
effect(() => {
  if (called.value && parts.scene.value) ownInput.value = ownSurface.value = null;
});

export function chooseSurface(choice: SurfaceChoice) {
  if (isOwner.value) act({ do: "surface", ...choice });
  else ownSurface.value = choice;
}

/** What has been typed or drawn, until the server has it. */
const unsent = signal<OwnInput | null>(null);

/** A pen or a slider moves faster than is worth sending, so only the latest input goes, one at a time. */
export async function tryInput(input: OwnInput) {
  const isSending = unsent.value !== null;
  unsent.value = input;
  if (isSending) return;
  let sent: OwnInput | null = null;
  while (sent !== unsent.value) {
    sent = unsent.value;
    if (isOwner.value) await act({ do: "try", input: sent });
    else ownInput.value = sent;
    await new Promise((resume) => setTimeout(resume, GAP_MS));
  }
  unsent.value = null;
}

export const putAway = () => isOwner.value ? act({ do: "try" }) : ownInput.value = null;

export const tried = computed(() => parts.tried.value && "row" in parts.tried.value ? parts.tried.value : null);
const latest = computed(() => unsent.value ?? ownInput.value);
export const triedRow = computed(() => latest.value?.inputs ?? tried.value?.row ?? []);
export const triedStrokes = computed(() => (latest.value ?? tried.value)?.strokes ?? []);
export const isBlank = computed(() => tried.value?.strokes?.length === 0);

export function triedOutput() {
  const values = floats(tried.value!.values, true);
  return values[values.length / 2 + parts.scene.value!.columns.at(-1)!.first];
}

/** While an input is being tried, the diagram shows its sums and outputs in place of a sample's. */
export const triedValues = computed(() => {
  if (!tried.value || !plotsInView.value.includes("try")) return null;
  const values = floats(tried.value.values, true), units = values.length / 2;
  return { sums: values.subarray(0, units), outputs: values.subarray(units) };
});

export function worded({ value }: OwnAnswer) {
  if (typeof value === "string") return value;
  return parts.scene.value!.data.scaled ? inUnitsOf([value], value) : show(value, digits.value);
}
