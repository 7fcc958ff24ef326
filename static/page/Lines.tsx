// Lines of arithmetic whose operands light their places on the diagram.
import type { ComponentChildren } from "preact";
import type { Markup, Printed } from "./generated.ts";
import { Formula, spoken } from "./Math.tsx";
import { lights, lit } from "./run/view.ts";

function Operand({ place, stop, children }: { place: string; stop: boolean; children: ComponentChildren }) {
  return (
    <span class={lit.value === place ? "operand lit" : "operand"} tabIndex={stop ? 0 : undefined} {...lights(place)}>
      {children}
    </span>
  );
}

/** Only the numbers are tab stops; their symbols would double the way. */
const Stage = ({ of, sign, kind }: { of: Markup; sign?: string; kind: string }) => (
  <span class={`stage ${kind}`}>
    {sign && <span class="sign">{sign}</span>}
    <Formula of={of} at={(place, children) => <Operand place={place} stop={kind === "numbers"}>{children}</Operand>} />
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
