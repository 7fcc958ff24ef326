// Turns what a user types or clicks into commands that change the run.
import { readMatrix } from "./matrices.ts";
import { act, send } from "./session.ts";
import { parts, playing, updates } from "./shown.ts";
import type { Layered, Recurrent, Tensor, Training } from "../generated.ts";

const scene = () => parts.scene.value!;
// An edit names the update on screen. While the run plays, that is already past, so it applies to the present.
const when = () => playing.value ? {} : { updates: updates.value };

export function locate(parameter: number): { tensor: Tensor; at: number[] } {
  const tensor = scene().tensors.findLast((each) => each.first <= parameter)!;
  const n = parameter - tensor.first, width = tensor.shape[1];
  return { tensor, at: width ? [Math.floor(n / width), n % width] : [n] };
}

const signOf = (tensor: Tensor) => tensor.name === "biases" ? scene().bias_sign : 1;

/** `value` is as the page prints it, so a threshold is turned back into a bias. */
export function setParameter(parameter: number, value: number) {
  const { tensor, at } = locate(parameter);
  return send({ do: "edit", ...when(), weights: { [[tensor.path, ...at].join(".")]: signOf(tensor) * value } });
}

/** Pasted text as a whole matrix, as one of its rows, or as all of a layer's biases. */
export function pasteMatrix(tensor: Tensor, row: number, text: string) {
  const [rows, width] = tensor.shape;
  const whole = (cells: number[][]) =>
    width ? cells.length === rows && cells.every((each) => each.length === width) : cells.flat().length === rows;
  const oneRow = (cells: number[][]) => cells.length === 1 && cells[0].length === width;
  const cells = readMatrix(text, (each) => whole(each) || oneRow(each));
  const weights = !whole(cells) && oneRow(cells)
    ? { [`${tensor.path}.${row}`]: cells[0] }
    : { [tensor.path]: width ? cells : cells.flat().map((value) => signOf(tensor) * value) };
  return send({ do: "edit", ...when(), weights });
}

const TUNABLE = ["rate", "momentum", "l1", "l2"];

export function setTraining(training: Partial<Training>) {
  const tunable = Object.keys(training).every((name) => TUNABLE.includes(name));
  return send(tunable ? { do: "edit", ...when(), training } : { do: "change", training });
}

export const setNetwork = (network: Partial<Layered> | Partial<Recurrent>, keep_weights = true) =>
  send({ do: "change", network: { ...scene().network, ...network }, keep_weights });

export const setData = (data: object) => send({ do: "change", data });

export const redraw = () =>
  act({ do: "change", training: { seed: (parts.settings.value!.training.seed + 1) % 2 ** 32 }, keep_weights: false });

/** Changes the run's own rows: `row` null adds one, and no `inputs` or `targets` removes it. */
export const setRow = (row: number | null, values: { inputs?: number[]; targets?: number[] }) =>
  send({ do: "change", rows: [{ row, ...values }] });

export function setCell(row: number, side: "inputs" | "targets", column: number, value: number) {
  return setRow(row, { [side]: scene().data.table![side][row].with(column, value) });
}
