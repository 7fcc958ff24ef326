// Turns what a user types or clicks into commands that change the run.
import { refusal } from "../api.ts";
import { change } from "./changes.ts";
import { readMatrix } from "./matrices.ts";
import { send, whenCaughtUp } from "./session.ts";
import { parts, state } from "./shown.ts";
import type { Layered, Recurrent, Tensor, Training } from "../generated.ts";

const scene = () => parts.scene.value!;

export function locate(parameter: number): { tensor: Tensor; at: number[] } {
  const tensor = scene().tensors.findLast((each) => each.first <= parameter)!;
  const n = parameter - tensor.first, width = tensor.shape[1];
  return { tensor, at: width ? [Math.floor(n / width), n % width] : [n] };
}

const signOf = (tensor: Tensor) => tensor.name === "biases" ? scene().bias_sign : 1;

function pathOf(parameter: number): string {
  const { tensor, at } = locate(parameter);
  return [tensor.path, ...at].join(".");
}

/** `value` is as the page prints it, so a threshold is turned back into a bias. */
export async function setParameter(parameter: number, value: number) {
  if (isAbsent(parameter)) await setWiring(parameter, "trained");
  return send({ do: "edit", weights: { [pathOf(parameter)]: signOf(locate(parameter).tensor) * value } });
}

export const isAbsent = (parameter: number) => scene().absent.includes(parameter);

export const setWiring = (parameter: number, state: "trained" | "frozen" | "absent") =>
  send({ do: "change", wiring: { [pathOf(parameter)]: state } });

/** What emptying a parameter's field does: it cuts a link, and nothing to a bias. */
export const cutterOf = (parameter: number) =>
  parameter < scene().weights ? () => setWiring(parameter, "absent") : undefined;

/** Whether a matrix is written with a row for each sender, as "from, to" indices have it. */
export const rowsAreSenders = () => parts.settings.value!.about.notation.indices === "from_to";

/** A tensor's parameters, laid out as the notation writes them. Biases are one row. */
export function gridOf({ shape, first }: Tensor): number[][] {
  const [receivers, senders] = shape, range = (length: number) => [...Array(length).keys()];
  if (!senders) return [range(receivers).map((to) => first + to)];
  return rowsAreSenders()
    ? range(senders).map((from) => range(receivers).map((to) => first + to * senders + from))
    : range(receivers).map((to) => range(senders).map((from) => first + to * senders + from));
}

/** Pasted text as the whole of a tensor's grid, or as its row `row`. Biases may also come as a column. */
export async function pasteMatrix(tensor: Tensor, row: number, text: string) {
  const grid = gridOf(tensor), [rows, columns] = [grid.length, grid[0].length], isVector = tensor.shape.length === 1;
  const hasRows = (count: number, cells: number[][]) =>
    cells.length === count && cells.every((each) => each.length === columns);
  const whole = (cells: number[][]) => isVector ? cells.flat().length === columns : hasRows(rows, cells);
  const cells = readMatrix(text, (each) => whole(each) || hasRows(1, each));
  const absent = new Set(scene().absent);
  /** A pasted 0 leaves a cut link cut. */
  const pasted = (parameter: number, value: number) => !value && absent.has(parameter) ? null : value;
  if (whole(cells)) {
    const transposed = () => cells[0].map((_, to) => cells.map((each) => each[to]));
    const values = isVector
      ? cells.flat().map((each) => signOf(tensor) * each)
      : (rowsAreSenders() ? transposed() : cells).map((each, to) =>
        each.map((value, from) => pasted(tensor.first + to * each.length + from, value))
      );
    return await send({ do: "edit", weights: { [tensor.path]: values } });
  }
  if (!hasRows(1, cells)) {
    const odd = cells.find((each) => each.length !== columns) ?? cells[0];
    throw refusal("pasted_shape", { wanted: `${rows}×${columns}`, got: `${cells.length}×${odd?.length ?? 0}` });
  }
  const typed = grid[row].map((parameter, n) => [pathOf(parameter), pasted(parameter, cells[0][n])]);
  const weights = Object.fromEntries(typed.filter(([, value]) => value !== null));
  return await send({ do: "edit", weights });
}

const TUNABLE = ["rate", "momentum", "l1", "l2"];

export function setTraining(training: Partial<Training>) {
  const tunable = Object.keys(training).every((name) => TUNABLE.includes(name));
  if (!tunable) return change(() => ({ training }));
  // No setting brings overflowed weights back, so after divergence it applies from the start.
  return send({ do: "edit", training, ...state.value!.status === "diverged" && { updates: 0 } });
}

type NetworkChange = Partial<Layered> | Partial<Recurrent>;

/** A change that builds on the network is given as a function of it, since another may still be on its way. */
export const setNetwork = (given: NetworkChange | ((now: Layered | Recurrent) => NetworkChange), keep_weights = true) =>
  change(() => {
    const { network } = scene();
    return { network: { ...network, ...typeof given === "function" ? given(network) : given }, keep_weights };
  });

export const setData = (data: object) => change(() => ({ data }));

/** Changes the run's own rows: `row` null adds one, and no `inputs` or `targets` removes it. */
export const setRow = (row: number | null, values: { inputs?: number[]; targets?: number[] }) =>
  send({ do: "change", rows: [{ row, ...values }] });

export const setCell = (row: number, side: "inputs" | "targets", column: number, value: number) =>
  whenCaughtUp(() => setRow(row, { [side]: scene().data.table![side][row].with(column, value) }));
