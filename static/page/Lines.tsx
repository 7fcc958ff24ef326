// Lines of arithmetic whose operands have the colours of their places on the diagram, and light them.
import type { ComponentChildren } from "preact";
import type { Markup, Printed } from "./generated.ts";
import { Formula, spoken } from "./Math.tsx";
import { reading } from "./diagram/reading.ts";
import { lights, lit } from "./run/view.ts";

/** The colour of each kind of place, as the figure has it. A gradient, g, belongs to its link but comes of deltas. */
const LOOKS: Record<string, string> = {
  y: "signal",
  s: "sum",
  a: "sum",
  d: "delta",
  c: "delta",
  g: "delta",
  t: "target",
  E: "error",
};

/** A weight has the colour that its link has just now. */
function lookOf(place: string) {
  return LOOKS[place[0]] ?? (reading.value.weight(Number(place.slice(1))) < 0 ? "minus" : "plus");
}

function Operand({ place, stop, children }: { place: string; stop: boolean; children: ComponentChildren }) {
  const onFigure = place.replace(/^g/, "p");
  return (
    <span
      class={`operand of-${lookOf(place)} ${lit.value === onFigure ? "lit" : ""}`}
      tabIndex={stop ? 0 : undefined}
      {...lights(onFigure)}
    >
      {children}
    </span>
  );
}

/** A formula whose quantities have their colours and light their places. */
export const Quantities = ({ of, stop = false }: { of: Markup; stop?: boolean }) => (
  <Formula of={of} at={(place, children) => <Operand place={place} stop={stop}>{children}</Operand>} />
);

/** Only the numbers are tab stops; their symbols would double the way. */
const Stage = ({ of, sign, kind }: { of: Markup; sign?: string; kind: string }) => (
  <span class={`stage ${kind}`}>
    {sign && <span class="sign">{sign}</span>}
    <Quantities of={of} stop={kind === "numbers"} />
  </span>
);

export const Line = ({ line }: { line: Printed }) => (
  <div class="line">
    <Stage of={line.symbol} kind="symbol" />
    {line.formula && <Stage of={line.formula} sign="=" kind="formula" />}
    <span class="worked">
      {line.numbers && <Stage of={line.numbers} sign="=" kind="numbers" />}
      <Stage of={line.result} sign={line.approximate ? "≈" : "="} kind="result" />
    </span>
  </div>
);

export const Lines = ({ of }: { of: Printed[] }) => <>{of.map((line, n) => <Line key={n} line={line} />)}</>;

export const spokenLine = (line: Printed) =>
  [line.symbol, line.numbers, line.result].filter((stage) => stage !== null).map(spoken).join(" = ");
