// The main page's figure, with a box laid over it for each value of the current stage.
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Contents } from "../page/figure/contents.ts";
import { FigureView } from "../page/figure/FigureView.tsx";
import type { Figure, Point } from "../page/generated.ts";
import { spoken } from "../page/Math.tsx";
import { t } from "../page/messages.ts";
import { contentsOf, ownersOf } from "./contents.ts";
import { useFigure } from "./figure.ts";
import { accepted, type Seat, SIGNS, stageOf } from "./seat.ts";

const touch = matchMedia("(pointer: coarse)");

function At(
  { at, kind = "", size, children }: { at: Point; kind?: string; size?: object; children: ComponentChildren },
) {
  return <div class={`at ${kind}`} style={{ ...size, left: `${at[0]}px`, top: `${at[1]}px` }}>{children}</div>;
}

function Box({ seat, name, placeholder }: { seat: Seat; name: string; placeholder?: string }) {
  const ref = useRef<HTMLInputElement>(null);
  const active = seat.active.value === name, answer = seat.answer(name);
  useLayoutEffect(() => {
    // On a touch screen the page's keypad does the typing, and focus would only bring up the system's handles.
    if (!active || touch.matches || document.activeElement === ref.current) return;
    ref.current!.focus();
    ref.current!.select();
  }, [active]);
  return (
    <span class={`box ${answer?.verdict ?? ""} ${active ? "active" : ""}`}>
      <input
        ref={ref}
        name={name}
        value={seat.text(name)}
        placeholder={placeholder}
        aria-label={spoken(seat.blank(name).symbol)}
        aria-invalid={answer && !accepted(answer)}
        aria-describedby={active ? "verdict" : undefined}
        inputMode={touch.matches ? "none" : "text"}
        autocomplete="off"
        spellcheck={false}
        maxLength={20}
        onFocus={() => seat.select(name)}
        onClick={() => seat.select(name)}
        onInput={(event) => seat.type(name, event.currentTarget.value)}
        onKeyDown={(event) => event.key === "Enter" && seat.check()}
      />
      {answer && <i aria-hidden="true">{SIGNS[answer.verdict]}</i>}
    </span>
  );
}

interface Props {
  seat: Seat;
  figure: Figure;
  shown: Contents;
}

/** An output is typed into the neuron itself. */
function Outputs({ seat, figure }: Props) {
  const boxes = figure.nodes.map(({ unit, box: [x, y, dx, dy] }) =>
    seat.names.includes(`output:${unit}`) && (
      <At
        key={unit}
        at={[x, y]}
        kind={figure.round ? "whole round" : "whole"}
        size={{ width: `${2 * dx}px`, height: `${2 * dy}px` }}
      >
        <Box seat={seat} name={`output:${unit}`} placeholder=" " />
      </At>
    )
  );
  return <>{boxes}</>;
}

function Deltas({ seat, figure }: Props) {
  const boxes = figure.nodes.map(({ unit, below }) =>
    seat.names.includes(`delta:${unit}`) && (
      <At key={unit} at={[below[0][0], below[0][1] + 8]} kind="delta">
        <i>δ</i>
        <Box seat={seat} name={`delta:${unit}`} />
      </At>
    )
  );
  return <>{boxes}</>;
}

/** A new weight's box covers the old one, and has it as its placeholder. */
function NewWeights({ seat, figure, shown }: Props) {
  const spots = new Map(figure.edges.map(({ parameter, label }) => [parameter, label]));
  for (const { bias } of figure.nodes) if (bias) spots.set(bias.parameter, [bias.at[0], bias.at[1] - 4]);
  const boxes = [...ownersOf(figure)].map(([parameter, owner]) => {
    const name = `new:${parameter}`, { bias } = owner, isBias = bias?.parameter === parameter;
    const hasRoom = owner.unit === shown.unit || (figure.all_labels && (!isBias || bias.always));
    return seat.names.includes(name) && hasRoom && (
      <At key={name} at={spots.get(parameter)!} kind={isBias ? `bias ${bias.anchor}` : ""}>
        {isBias && bias.symbol && !figure.narrow && <i>{shown.letters.bias}</i>}
        <Box seat={seat} name={name} placeholder={seat.text(`weight:${parameter}`)} />
      </At>
    );
  });
  return <>{boxes}</>;
}

function Drawing({ seat, figure }: { seat: Seat; figure: Figure }) {
  const shown = contentsOf(seat, figure);
  const Boxes = { output: Outputs, delta: Deltas, new: NewWeights }[stageOf(seat.active.value)];
  return (
    <div class="drawing" style={{ fontSize: `${figure.font}px`, "--digits": seat.task.digits }}>
      <FigureView {...{ figure, shown }} id="figure" label={t("practice.diagram")} />
      <Boxes {...{ seat, figure, shown }} />
    </div>
  );
}

export function Diagram({ seat }: { seat: Seat }) {
  const { ref, figure } = useFigure(seat);
  useLayoutEffect(() => {
    ref.current!.querySelector(".active input")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [seat.active.value, figure]);
  return (
    <div class="diagram" ref={ref}>
      {figure && <Drawing {...{ seat, figure }} />}
    </div>
  );
}
