// Draws the markup of teach/formulas/markup.py: as HTML, as SVG text, and as words for a screen reader.
import type { ComponentChildren } from "preact";
import type { Markup } from "./generated.ts";
import { localise } from "./messages.ts";

type At = (place: string, children: ComponentChildren) => ComponentChildren;

const isShort = (piece: Markup) => typeof piece === "string" || piece[0] === "at";

function html(piece: Markup, at?: At): ComponentChildren {
  // A line may break after + or −, or after ·, but not inside a short bracket such as (1 − y).
  if (typeof piece === "string") {
    return piece === "·"
      ? [<span key="dot" class="times">·</span>, <wbr key="break" />]
      : localise(piece).replace(/^ ([+−]) /, "\u00a0$1 ");
  }
  const [tag, ...children] = piece;
  if (tag === "at") return at ? at(children[0] as string, html(children[1])) : html(children[1]);
  const [first, second] = children.map((child) => tag === "row" ? null : html(child, at));
  switch (tag) {
    case "i":
      return <i>{first}</i>;
    case "sub":
      return <sub>{first}</sub>;
    case "sup":
      return <sup>{first}</sup>;
    case "root":
      return ["√", <span key="under" class="root">{first}</span>];
    case "both":
    case "frac":
      return (
        <span class={tag}>
          <span>{first}</span>
          <span>{second}</span>
        </span>
      );
  }
  // A sum breaks between its terms before it breaks inside one.
  const isSum = children.includes(" + ") && children.length > 3;
  const inside = children.map((child, n) =>
    !isSum || typeof child === "string" ? html(child, at) : <span key={n} class="term">{html(child, at)}</span>
  );
  return children[0] === "(" && children.length <= 5 && children.every(isShort)
    ? <span class="together">{inside}</span>
    : inside;
}

/** `at` wraps each piece that stands for a place on the diagram. */
export const Formula = ({ of, at }: { of: Markup; at?: At }) => <span class="math">{html(of, at)}</span>;

export function spoken(piece: Markup): string {
  if (typeof piece === "string") return localise(piece);
  const [tag, ...children] = piece;
  const [a, b] = children.map(spoken);
  const forms: Record<string, string> = {
    at: b,
    sub: ` ${a}`,
    sup: `^(${a})`,
    both: ` ${a} ${b}`,
    frac: `(${a}) / (${b})`,
    root: `√(${a})`,
  };
  return forms[tag] ?? children.map(spoken).join("");
}

const flat = (piece: Markup): Markup[] =>
  typeof piece !== "string" && piece[0] === "row" ? piece.slice(1).flatMap(flat) : [piece];

/** A symbol with its indices, for use inside an SVG <text> of this font size. */
export function SvgSymbol({ of, font }: { of: Markup; font: number }) {
  let shift = 0;
  const run = (text: Markup, level: number, more: object = {}) => {
    const dy = level * font - shift;
    shift = level * font;
    return <tspan dy={dy} font-size={level ? 0.68 * font : undefined} {...more}>{spoken(text)}</tspan>;
  };
  return (
    <>
      {flat(of).map((piece) => {
        if (typeof piece === "string") return run(piece, 0);
        if (piece[0] === "i") return run(piece[1], 0, { "font-style": "italic" });
        if (piece[0] !== "both") return run(piece[1], piece[0] === "sub" ? 0.22 : -0.38);
        return [run(piece[1], 0.26), run(piece[2], -0.38, { dx: -0.3 * font * spoken(piece[1]).length })];
      })}
    </>
  );
}
