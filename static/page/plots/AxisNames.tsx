import { parts } from "../run/shown.ts";

/** For a legend: what an imported table calls the quantities that run across a plot and up it. */
export function AxisNames() {
  const { imported, input_names, output_names, plane } = parts.scene.value!.data;
  const [across, up] = [...input_names.slice(0, plane!.bounds.length), ...output_names];
  return imported && across ? <li class="axis-names">→ {across}{up && ` ↑ ${up}`}</li> : null;
}
