// The run as last received, and what follows from it for the screen.
import { batch, computed, effect, type Signal, signal } from "@preact/signals";
import { FAILED, type Part, type State } from "./connection.ts";
import { chosenDigits, ownSelection } from "./view.ts";
import { floats } from "./floats.ts";
import type { Beat, BeatPage, Known, Lesson, LessonPlace, Numbers, Parts, Question } from "../generated.ts";

/** A sample's numbers, which may be views of a frame's floats. */
type SampleNumbers =
  & { [Name in keyof Numbers]: Numbers[Name] extends number[] ? ArrayLike<number> : Numbers[Name] }
  & { delta_sizes: number[] };

export const parts: { [Name in keyof Parts]: Signal<Parts[Name] | null> } = {
  scene: signal(null),
  figures: signal(null),
  settings: signal(null),
  weights: signal(null),
  signals: signal(null),
  curve: signal(null),
  comparison: signal(null),
  scores: signal(null),
  insight: signal(null),
  answers: signal(null),
  answered_classes: signal(null),
  overfitted: signal(null),
  output_map: signal(null),
  neuron_maps: signal(null),
  detail: signal(null),
  epochs: signal(null),
  borders: signal(null),
  forecast: signal(null),
  derivation: signal(null),
  surface: signal(null),
  descent: signal(null),
  input_form: signal(null),
  tried: signal(null),
};

export const state = signal<State | null>(null);
export const lesson = signal<Lesson & { name: string } | null>(null);
export const isOwner = computed(() => state.value?.is_owner ?? true);
export const desk = computed(() => state.value?.desk ?? null);
export const connected = signal(true);

const nothingExplained = () => ({
  beats: new Map<number, Beat>(),
  samples: new Map<number, SampleNumbers>(),
  phases: [] as BeatPage["phases"],
});
export const explanation = signal(nothingExplained());

/** A move among the beats that the page has made at once, and that the server has not confirmed yet. */
export const ahead = signal<{ seq: number; beat: number } | null>(null);

const kindOf = (name: string) => name.split("/")[0];

/** The names of the parts that the server failed to make. The page has nothing in their place. */
export const failedParts = signal<string[]>([]);

function noteFailures(received: Part[], isNewScene: boolean) {
  const isOver = (name: string) => isNewScene || received.some(([other]) => kindOf(other) === name);
  const failed = received.filter(([, content]) => content === FAILED).map(([name]) => kindOf(name));
  const names = [...failedParts.value.filter((name) => !isOver(name)), ...failed].sort();
  if (names.join() !== failedParts.value.join()) failedParts.value = names;
}

export function take(received: Part[], next: State | null) {
  batch(() => {
    const fresh = next && (next.explained !== state.value?.explained || next.id !== state.value?.id);
    const known = fresh ? nothingExplained() : { ...explanation.value };
    const isNewScene = received.some(([name]) => name === "scene");
    if (isNewScene) {
      for (const part of Object.values(parts)) part.value = null;
    }
    if (next) noteFailures(received, isNewScene);
    for (const [name, content] of received) {
      if (!name.startsWith("beats/")) {
        (parts[name as keyof Parts] as Signal<unknown>).value = content === FAILED ? null : content;
        continue;
      }
      if (content === FAILED) continue;
      const page = content as BeatPage;
      for (const beat of page.beats) known.beats.set(beat.index, beat);
      for (const { slot, numbers, delta_sizes } of page.samples) known.samples.set(slot, { ...numbers, delta_sizes });
      known.phases = page.phases;
    }
    if (fresh || received.some(([name]) => name.startsWith("beats/"))) explanation.value = known;
    if (!next) return;
    const elsewhere = next.id !== state.value?.id || next.updates !== state.value.updates;
    if (ahead.value && (next.seq >= ahead.value.seq || elsewhere)) ahead.value = null;
    state.value = next;
  });
}

export const lessonsDigits = computed(() => parts.settings.value?.lesson_digits ?? 3);
export const digits = computed(() => chosenDigits.value ?? lessonsDigits.value);
export const updates = computed(() => state.value?.updates ?? 0);
/** The weights on screen are as they were drawn: nobody has trained or typed them. */
export const isUntrained = computed(() =>
  !updates.value && parts.scene.value?.starts_at_random && !parts.settings.value?.edits.some((edit) => edit.weights_set)
);
export const cursor = computed(() => ahead.value?.beat ?? state.value?.beat ?? 0);
export const playing = computed(() => Boolean(state.value?.playing || state.value?.busy));
/** Too fast for beats: the diagram then shows each frame's numbers all at once. */
export const racing = computed(() => Boolean(state.value?.busy || (state.value?.playing?.by ?? "beat") !== "beat"));
export const beat = computed(() => racing.value ? null : explanation.value.beats.get(cursor.value) ?? null);
export const selected = computed(() => (ownSelection.value ?? parts.settings.value?.about.selected) || null);

const questionText = computed(() => JSON.stringify(desk.value?.question ?? null));
export const question = computed<Question | null>(() => JSON.parse(questionText.value));
/** A question is open: its value, and all that would give it away, is hidden. */
export const resultHidden = computed(() => Boolean(question.value && !question.value.tally));

export const weights = computed(() => {
  const part = parts.weights.value!;
  return { old: floats(part.old, part.wide), new: floats(part.new ?? part.old, part.wide) };
});

/** The sums, outputs and deltas on the diagram; null while a batch is taken as a whole. */
export const numbers = computed<SampleNumbers | null>(() => {
  const signals = parts.signals.value, scene = parts.scene.value;
  if (!racing.value || !signals || !scene) return explanation.value.samples.get(beat.value?.slot ?? -1) ?? null;
  const values = floats(signals.values, signals.wide), units = (values.length - scene.answer_units.length - 1) / 3;
  const [sums, outputs, deltas] = [0, 1, 2].map((n) => values.subarray(n * units, (n + 1) * units));
  const targets = values.subarray(3 * units, -1), error = values.at(-1)!;
  return {
    ...signals,
    sums,
    outputs,
    deltas,
    targets,
    error,
    sums_after: sums,
    outputs_after: outputs,
    error_after: error,
  };
});

export const EVERYTHING: Known = { sums: Infinity, outputs: Infinity, error: true, deltas: Infinity, updates: 0 };

export const known = computed<Known>(() => {
  const now = beat.value;
  if (!now) return EVERYTHING;
  if (!resultHidden.value) return now.known;
  const { sums, outputs, error, deltas, updates } = now.known;
  return {
    sums: now.kind === "neuron" || now.kind === "sum" ? sums - 1 : sums,
    outputs: now.kind === "neuron" || now.kind === "softmax" ? outputs - 1 : outputs,
    error: error && now.kind !== "error",
    deltas: now.kind === "delta" ? deltas - 1 : deltas,
    updates: now.kind === "update" ? updates - 1 : updates,
  };
});

export const diagnoses = computed(() => parts.insight.value?.diagnoses ?? []);

// Compared as text, so that the frames of a run that stays in its step draw nothing anew.
const placeText = computed(() => JSON.stringify(state.value?.lesson ?? null));
/** The last place at which a derivation was on the board. A step that unfolds one is not done by walking there. */
const derivedAt = signal("");
effect(() => {
  if (parts.derivation.value) derivedAt.value = placeText.value;
});
/** Where the desk is in its lesson, once that lesson's words have come. */
export const lessonPlace = computed((): LessonPlace | null => {
  const place: LessonPlace | null = JSON.parse(placeText.value);
  if (!place || place.name !== lesson.value?.name) return null;
  const isUnseen = lesson.value.steps[place.step]?.unfold && derivedAt.value !== placeText.value;
  return place.status === "done" && isUnseen ? { ...place, status: "ready" } : place;
});
export const lessonStep = computed(() => lessonPlace.value && lesson.value!.steps[lessonPlace.value.step]);
