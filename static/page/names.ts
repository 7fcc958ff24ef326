// The names of the network's inputs and outputs, as the reader should see them.
import { has, t } from "./messages.ts";
import { parts } from "./run/shown.ts";

export const FEATURES: Record<string, string> = {
  "x1": "x₁",
  "x2": "x₂",
  "x1^2": "x₁²",
  "x2^2": "x₂²",
  "x1*x2": "x₁x₂",
  "sin(x1)": "sin x₁",
  "sin(x2)": "sin x₂",
};

/** A derived input's formula, a built-in column's name in the reader's language, or the user's own name for it. */
export function inputName(input: number): string {
  const { input_names, builtin, features } = parts.scene.value!.data, name = input_names[input] ?? "";
  const key = `${builtin?.set}.${name}`;
  return features ? FEATURES[name] : builtin && has(key) ? t(key) : name;
}

/** An output's name. One output that tells two classes apart is named by the class that is wanted just now. */
export function outputName(output: number, target: number | null): string {
  const { classes, levels, output_names } = parts.scene.value!.data;
  if (classes.length !== 2 || parts.scene.value!.outputs !== 1) return output_names[output] ?? "";
  return target === null ? "" : classes[target === levels![1] ? 1 : 0];
}
