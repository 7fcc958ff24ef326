// Draws the markup of teach/formulas/markup.py: as HTML, and as words for a screen reader.
import type { ComponentChildren } from "preact";
import type { Markup } from "./generated.ts";
import { PLAIN, RAISED, raised } from "./format.ts";
import { localise } from "./messages.ts";

const POWER = new RegExp(`^(.*·10)([${RAISED}]+)(.*)$`);

type At = (place: string, children: ComponentChildren) => ComponentChildren;

/** A number with an exponent, as Python or `show` writes it, set as a power of ten. Other text is left as it is. */
export function withPowers(text: string): Markup {
  const [, before, exponent, after] = raised(text).match(POWER) ?? [];
  if (!exponent) return text;
  return ["row", before, ["sup", [...exponent].map((sign) => PLAIN[RAISED.indexOf(sign)]).join("")], after];
}

const isShort = (piece: Markup) => typeof piece === "string" || piece[0] === "at";

function html(piece: Markup, at?: At): ComponentChildren {
  // A line may break after + or −, or after ·, but not inside a short bracket such as (1 − y).
  if (typeof piece === "string") {
    const typeset = withPowers(piece);
    if (typeset !== piece) return <span class="together">{html(typeset)}</span>;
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
  // A sum breaks between its terms before it breaks inside one. The terms at its ends hold on to its brackets.
  const isSum = children.includes(" + ") && children.length > 3;
  const inside = children.map((child, n) =>
    !isSum || typeof child === "string" || children[n - 1] === "(" || children[n + 1] === ")"
      ? html(child, at)
      : <span key={n} class="term">{html(child, at)}</span>
  );
  return children[0] === "(" && children.length <= 5 && children.every(isShort)
    ? <span class="together">{inside}</span>
    : inside;
}

/** `at` wraps each piece that stands for a place on the diagram. */
export const Formula = ({ of, at }: { of: Markup; at?: At }) => <span class="math">{html(of, at)}</span>;

export function spoken(piece: Markup): string {
  if (typeof piece === "string") return localise(raised(piece));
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
