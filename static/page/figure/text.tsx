// Mathematics and names as SVG text, and how wide they come out.
import { localise } from "../messages.ts";
import { spoken, withPowers } from "../Math.tsx";
import type { Markup, NameRoom } from "../generated.ts";

const SCRIPT = 0.7, NAME_SIZE = 14, NAME_LINE = 15;
const WIDTHS: Record<string, number> = {
  " ": 0.24,
  ".": 0.25,
  ",": 0.25,
  "·": 0.28,
  "(": 0.35,
  ")": 0.35,
  "−": 0.72,
  "=": 0.72,
  "→": 1,
  "w": 0.7,
};
const ems = (text: string) => [...text].reduce((sum, letter) => sum + (WIDTHS[letter] ?? 0.5), 0);

/** A stretch of text on one level: 0 is the baseline. `back` is how far it starts before the last one's end. */
interface Run {
  text: string;
  level: number;
  italic?: boolean;
  back?: number;
}

function runs(piece: Markup): Run[] {
  if (piece === "") return []; // an empty span would swallow the step back to the baseline
  if (typeof piece === "string") {
    const typeset = withPowers(piece);
    return typeof typeset === "string" ? [{ text: localise(typeset), level: 0 }] : runs(typeset);
  }
  const [tag, first, second] = piece;
  if (tag === "row") return piece.slice(1).flatMap(runs);
  if (tag === "i") return [{ text: spoken(first), level: 0, italic: true }];
  if (tag !== "both") return [{ text: spoken(first), level: tag === "sub" ? 0.22 : -0.38 }];
  return [{ text: spoken(first), level: 0.26 }, { text: spoken(second), level: -0.38, back: ems(spoken(first)) }];
}

export const widthOf = (piece: Markup, font: number) =>
  font * runs(piece).reduce((sum, { text, level, back = 0 }) => sum + (level ? SCRIPT : 1) * (ems(text) - back), 0);

/** For use inside a <text> of this font size. Each of `of` is a piece and, if it has one, its class. */
export function Spans({ of, font }: { of: [piece: Markup, look?: string][]; font: number }) {
  let last = 0;
  const spans = of.flatMap(([piece, look]) =>
    runs(piece).map(({ text, level, italic, back }) => {
      const dy = (level - last) * font || undefined;
      last = level;
      const form = { "font-size": level ? SCRIPT * font : undefined, "font-style": italic ? "italic" : undefined };
      return <tspan key={null} class={look} dy={dy} dx={back && -SCRIPT * font * back} {...form}>{text}</tspan>;
    })
  );
  return <>{spans}</>;
}

const ruler = document.createElement("canvas").getContext("2d")!;

function measured(words: string) {
  ruler.font = `${NAME_SIZE}px "STIX Two Text", serif`;
  return ruler.measureText(words).width;
}

/** Names often differ only at their ends, so one that is too long loses its middle. */
function shortened(words: string, width: number) {
  let shown = words;
  for (let kept = Math.min(words.length - 1, 40); kept > 1 && measured(shown) > width; kept--) {
    shown = `${words.slice(0, Math.ceil(kept / 2))}…${words.slice(-Math.floor(kept / 2))}`;
  }
  return shown;
}

/** The first line takes as many words as it has room for, and at least one. */
function inTwoLines(words: string, width: number) {
  const spaces = [...words.matchAll(/[ _]/g)].map((found) => found.index);
  const cut = spaces.findLast((at) => measured(words.slice(0, at)) <= width) ?? spaces[0];
  return cut ? [words.slice(0, cut), words.slice(cut + 1)] : [words];
}

export function Name({ words, room: { at: [x, y], anchor, width, lines } }: { words: string; room: NameRoom }) {
  const rows = lines > 1 && measured(words) > width ? inTwoLines(words, width) : [words];
  return (
    <g class="data-name" text-anchor={anchor} font-size={NAME_SIZE}>
      <title>{words}</title>
      {rows.map((row, n) => <text key={n} x={x} y={y + 4 + n * NAME_LINE}>{shortened(row, width)}</text>)}
    </g>
  );
}
