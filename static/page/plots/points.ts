// The data's rows as points on a plot, and adding one by a click.
import { complain } from "../run/feedback.ts";
import { floats } from "../run/floats.ts";
import { send } from "../run/session.ts";
import { parts } from "../run/shown.ts";
import { settingUp } from "../run/view.ts";
import { watching } from "../run/watching.ts";
import type { Point, Points } from "../generated.ts";
import { currentSample } from "./editing.tsx";

export function pointsOf({ at }: Points): Point[] {
  const values = floats(at, false);
  return Array.from({ length: values.length / 2 }, (_, n) => [values[2 * n], values[2 * n + 1]]);
}

/** The sample whose step is being worked, unless the plot shows only some of the rows. */
export function workedPoint(): Point | undefined {
  const { plane, rows } = parts.scene.value!.data, index = currentSample();
  return index !== undefined && plane!.train.shades.length === rows ? pointsOf(plane!.train)[index] : undefined;
}

/** Beside a step, the network's answers would give its result away. */
export const showsAnswers = () => watching.value || settingUp.value;

export const isDrawing = () => settingUp.value && parts.scene.value!.outputs === 1 && !parts.scene.value!.data.imported;

/** A point is placed to about a hundredth of the view, so that its coordinates are easy to read. */
export function tidy(value: number, [low, high]: Point) {
  return Number(value.toFixed(Math.max(0, Math.min(15, Math.ceil(2 - Math.log10(high - low))))));
}

export const addPoint = (point: number[], targets: number[]) =>
  send({ do: "change", rows: [{ row: null, point, targets }] }).catch(complain);
