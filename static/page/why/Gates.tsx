// A neuron's gates and wires, as Python has laid them out. A value stands over its wire, and a gradient under it.
import { useState } from "preact/hooks";
import { classes } from "../figure/contents.ts";
import type { Circuit, GateWire, Point, Reading } from "../generated.ts";
import { Quantities } from "../Lines.tsx";
import { Formula, spoken } from "../Math.tsx";
import { t } from "../messages.ts";
import { rem, useSize } from "../useSize.ts";
import { turnTo } from "./moves.ts";
import { unfolded } from "./unfolding.ts";

const WIDEST = 1100, TALLEST_ROW = 84;

/** What is given at the start is never the current step's. */
function look(reading: Reading | null) {
  if (!reading || reading.step > unfolded.value) return "unknown";
  return reading.step > 0 && reading.step === unfolded.value ? "current" : "";
}

export function Gates({ circuit: { rows, wires, gates } }: { circuit: Circuit }) {
  const [[room, height], setSize] = useState([900, 380]);
  const box = useSize<HTMLDivElement>((...size) => setSize((old) => `${old}` === `${size}` ? old : size));
  const letters = Math.max(...wires.map(({ value }) => spoken(value.text).length));
  const pitch = Math.min(TALLEST_ROW, height / rows),
    font = Math.max(14, Math.min(24, 0.33 * pitch, room / (24 + 3.4 * letters)));
  const narrow = room < 560, radius = (narrow ? 0.85 : 1.05) * font, margin = (narrow ? 0.3 : 3.4) * font;
  const width = Math.min(room, WIDEST) - 2 * margin, bend = narrow ? 26 : 3.2 * font;
  const point = ([x, y]: Point): Point => [(room - width) / 2 + x * width, height / 2 + (y - (rows - 1) / 2) * pitch];
  const isGate = (at: Point) => gates.some((gate) => `${gate.at}` === `${at}`);

  /** The level stretch that bears the numbers, and the point where the wire meets its gate. */
  function course({ start, end }: GateWire) {
    const [[x, y], [toX, toY]] = [point(start), point(end)], turn = toX - bend, reach = isGate(end) ? radius + 1 : 0;
    const angle = Math.atan2(toY - y, bend), left = x + (isGate(start) ? radius : 0);
    const tip: Point = [toX - reach * Math.cos(angle), toY - reach * Math.sin(angle)];
    return { left, right: y === toY ? tip[0] : turn, y, tip, angle };
  }

  const at = (x: number, y: number) => `left:${rem(x)};top:${rem(y)}`;
  return (
    <div id="gates" class={classes("laid-out", narrow && "narrow")} ref={box} style={`font-size:${rem(font)}`}>
      <svg viewBox={`0 0 ${room} ${height}`} aria-hidden="true">
        {wires.map((wire, n) => {
          const { left, right, y, tip, angle } = course(wire), isBack = look(wire.gradient) === "current";
          const head = isBack
            ? `translate(${left} ${y}) rotate(180)`
            : `translate(${tip}) rotate(${angle * 180 / Math.PI})`;
          return (
            <g key={n} class={isBack ? "back" : look(wire.value)}>
              <path d={`M${left} ${y}H${right}L${tip}`} />
              <path class="head" d="M0 0l-9 4v-8z" transform={head} />
            </g>
          );
        })}
      </svg>
      {gates.map((gate, n) => (
        <span
          key={n}
          class={classes("gate", gate.steps.includes(unfolded.value) && "current")}
          style={`${at(...point(gate.at))};width:${rem(2 * radius)};height:${rem(2 * radius)}`}
        >
          <Formula of={gate.symbol} />
        </span>
      ))}
      {wires.map((wire, n) => {
        const { left, right, y } = course(wire), { symbol, value, gradient, opens } = wire;
        return (
          <div
            key={n}
            class={classes("wire", isGate(wire.start) ? "inner" : "outer")}
            style={`${at(left, y)};width:${rem(right - left)}`}
          >
            <span class="over">
              {opens
                ? (
                  <button type="button" class="name opens" title={t("why.opens")} onClick={() => turnTo(opens)}>
                    <Formula of={symbol} />
                  </button>
                )
                : (
                  <span class="name">
                    <Formula of={symbol} />
                  </span>
                )}
              <span class={classes("value", look(value))}>
                <Quantities of={value.text} />
              </span>
            </span>
            <span class={classes("gradient", look(gradient))}>{gradient && <Formula of={gradient.text} />}</span>
          </div>
        );
      })}
      <p class="key">
        <span>{t("why.key_value")} →</span>
        {wires.some((wire) => wire.gradient) && <span class="gradient">← {t("why.key_gradient")}</span>}
      </p>
    </div>
  );
}
