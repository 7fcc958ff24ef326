// One number on the diagram, on a patch of paper so that no line runs through it.
import { signal } from "@preact/signals";
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import { select } from "../run/moves.ts";
import { selected } from "../run/shown.ts";
import { lights, lit, settingUp } from "../run/view.ts";
import type { Point } from "../generated.ts";

/** The number being typed in place, and where. */
export const typing = signal<{ place: string; at: Point; opener: Element | null } | null>(null);

/** A label that would pass the figure's edge moves in. */
export const FigureWidth = createContext(Infinity);

const WIDTHS: Record<string, number> = { " ": 0.24, ".": 0.25, ",": 0.25, "−": 0.72, "=": 0.72, "→": 1 };
export const textWidth = (text: string, font: number) =>
  font * [...text].reduce((sum, c) => sum + (WIDTHS[c] ?? 0.5), 0);

/** Props for something on the diagram that opens on a click or Enter; while setting up, it is typed over instead. */
export function opens(place: string, at: Point, name: string | null, editable = place[0] === "p", selectable = true) {
  const edit = () =>
    editable && (typing.value = { place, at, opener: document.querySelector("#figure :focus-visible") });
  const press = () =>
    editable && (settingUp.value || !selectable)
      ? edit()
      : selectable && select(selected.value === place ? null : place);
  const keyboard = name !== null && {
    role: "button" as const,
    tabindex: 0,
    "aria-label": name,
    onKeyDown(event: KeyboardEvent) {
      if (event.key !== "Enter" && event.key !== " " && event.key !== "F2") return;
      event.preventDefault();
      event.stopPropagation();
      event.key === "F2" ? edit() : press();
    },
  };
  return { ...lights(place), tabindex: -1, onClick: press, ...keyboard };
}

interface Props {
  at: Point;
  font: number;
  place: string;
  text: string;
  /** Set in italics before the number, with an equals sign. */
  letter?: string;
  index?: number;
  /** What the number was; it stands before it with an arrow, or above it if `stacked`; `tight` leaves no room for the arrow. */
  was?: string | null;
  stacked?: boolean | "tight";
  anchor?: "start" | "end";
  look?: string;
  actions?: object;
}

export function Label(
  { at: [x, y], font, place, text, letter, index, was, stacked, anchor, look = "", actions }: Props,
) {
  const arrowed = was && (stacked === "tight" ? was : `${was} → `), above = stacked && arrowed;
  const before = stacked ? "" : arrowed ?? "";
  const lead = letter ? was && !stacked ? ": " : " = " : "";
  const width = Math.max(
    textWidth(`${letter ?? ""}${index ?? ""}${lead}${before}${text}`, font),
    above ? textWidth(above, font) : 0,
  ) + 4;
  const wanted = x + (anchor === "start" ? width / 2 : anchor === "end" ? -width / 2 : 0);
  const middle = Math.max(width / 2, Math.min(wanted, useContext(FigureWidth) - width / 2)), line = 1.12 * font;
  const height = above ? 2 * line : line, base = y + 0.33 * font;
  return (
    <g class={`label ${look} ${lit.value === place ? "lit" : ""}`} {...(actions ?? { ...lights(place), tabindex: -1 })}>
      <rect x={middle - width / 2} y={y - height / 2} width={width} height={height} rx={4} />
      {above && <text class="was" x={middle} y={base - line / 2}>{above}</text>}
      <text x={middle} y={above ? base + line / 2 : base}>
        {letter && <tspan class="letter">{letter}</tspan>}
        {index && <tspan dy={0.2 * font} font-size={0.7 * font}>{index}</tspan>}
        {lead && <tspan dy={index ? -0.2 * font : 0}>{lead}</tspan>}
        {before && <tspan class="was">{before}</tspan>}
        <tspan class="value">{text}</tspan>
      </text>
    </g>
  );
}
