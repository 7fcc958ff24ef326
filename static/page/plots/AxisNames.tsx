import { parts } from "../run/shown.ts";

/** What an imported table calls the quantities that run across a plot and up it. */
export function axisNames(): string[] {
  const { imported, input_names, output_names, plane } = parts.scene.value!.data;
  return imported ? [...input_names.slice(0, plane!.bounds.length), ...output_names].slice(0, 2) : [];
}

/** They stand outside the parent's box, under it and to its left. */
export const AxisNames = () => (
  <>
    {axisNames().map((name, n) => <span key={n} class={`axis-name ${n ? "up" : "across"}`} title={name}>{name}</span>)}
  </>
);
