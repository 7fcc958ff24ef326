// What a figure is filled with. A run gives its numbers at the current beat, and practice a student's own.
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Figure, Letters, Markup, Node, Point } from "../generated.ts";

/** A place is a letter and a number: y3, s3, d3, c3 (a unit's output, sum, delta and ∂s/∂p), p7, t0, or E. */
export interface Contents {
  digits: number;
  letters: Letters;
  backward: boolean;
  /** The neuron and the parameter that are being worked out. */
  unit: number | null;
  parameter: number | null;
  selected: string | null;
  /** What a derivation lights: units, and uses of parameters such as p7>3, into unit 3. */
  trail?: Set<string> | null;
  /** Where a node has room for one number, that is its delta. */
  deltasFirst: boolean;
  /** The printed number at a place; null while it is not known. */
  text(place: string): string | null;
  /** What stood there before the update. */
  was(place: string): string | null;
  /** A link's sign, and its width in pens. */
  link(parameter: number): { negative: boolean; width: number };
  symbol(parameter: number): Markup;
  /** Props for what can be pressed; `name` is null for what the keyboard passes over. */
  actions(place: string, at: Point, name: string | null): object;
  /** Whether links can be cut and restored here. Only then does a cut link leave a trace. */
  rewirable?: boolean;
  /** A class for the number at a place. */
  look?(place: string): string;
  /** An output on the scale from −1 to 1. */
  level?(unit: number): number | null;
  /** The data's own name for an input or an output. */
  name?(node: Node): string;
  trouble?(unit: number): string | undefined;
  /** Changes whenever signals should travel along the active links again. */
  moment?: string;
}

/** A figure in which the nodes far from the active one may be drawn small, without their numbers. */
export interface Fitted extends Figure {
  /** The first and the last column at full size. */
  enlarged?: [number, number];
}

export interface Drawing {
  figure: Fitted;
  shown: Contents;
  /** The unit that a node stands for just now. */
  unitOf(node: Node): number;
}

export const DrawingContext = createContext<Drawing>(null!);
export const useDrawing = () => useContext(DrawingContext);

export const isSmall = ({ enlarged }: Fitted, column: number) =>
  enlarged !== undefined && (column < enlarged[0] || column > enlarged[1]);

/** The class that colours a link and its weight. */
export const signOf = (shown: Contents, parameter: number) => shown.link(parameter).negative ? "minus" : "plus";

/** Where ticks are too crowded for every weight, the tick that is being worked is the only one with any. */
export const workedTick = ({ figure, shown }: Drawing) =>
  figure.unrolled && !figure.all_labels ? figure.nodes.find((node) => node.unit === shown.unit)?.column : undefined;

export const classes = (...names: unknown[]) => names.filter(Boolean).join(" ");

/** Props for a part of the figure that acts on a click and, if it has a name, on Enter, Space and F2. */
export function pressable(name: string | null, press: () => void, edit = press) {
  function onKeyDown(event: KeyboardEvent) {
    if (!["Enter", " ", "F2"].includes(event.key)) return;
    event.preventDefault();
    event.stopPropagation();
    event.key === "F2" ? edit() : press();
  }
  if (name === null) return { tabindex: -1, onClick: press };
  return { role: "button", tabindex: 0, "aria-label": name, onClick: press, onKeyDown };
}
