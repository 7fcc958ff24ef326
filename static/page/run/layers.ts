// Changing a layered network's layers. Column 0 is the inputs.
import { setNetwork } from "./edits.ts";
import type { Layer, Layered } from "../generated.ts";

export const setLayers = (changed: (layers: Layer[]) => Layer[]) =>
  setNetwork((network) => ({ layers: changed((network as Layered).layers) }));

export const setLayer = (n: number, given: Partial<Layer>) =>
  setLayers((layers) => layers.with(n, { ...layers[n], ...given }));

/** A hidden layer that loses its last neuron is removed. */
export function resize(column: number, resized: (size: number) => number) {
  if (!column) return setNetwork(({ inputs }) => ({ inputs: resized(inputs) }));
  return setLayers((layers) => {
    const n = column - 1, size = resized(layers[n].size);
    return size || column === layers.length ? layers.with(n, { ...layers[n], size }) : layers.toSpliced(n, 1);
  });
}

/** A new hidden layer goes in after `column`, and takes after a hidden neighbour, or else after the output. */
export const addLayer = (column: number) =>
  setLayers((layers) => {
    const hidden = layers.slice(0, -1), { activation } = layers.at(-1)!;
    const first = { size: 2, slope: 1, activation: ["softmax", "linear"].includes(activation) ? "tanh" : activation };
    return layers.toSpliced(column, 0, hidden[column - 1] ?? hidden[column] ?? first);
  });
