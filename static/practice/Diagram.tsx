// The network with a box for each value of the current stage. Links are SVG; all that is read or pressed lies over them.
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { show } from "../page/format.ts";
import { Formula, spoken } from "../page/Math.tsx";
import { t } from "../page/messages.ts";
import type { Edge, Figure, Node, Point } from "../page/generated.ts";
import { useFigure } from "./figure.ts";
import { accepted, type Seat, SIGNS, type Stage, stageOf, subjectOf } from "./seat.ts";

const touch = matchMedia("(pointer: coarse)");

interface View {
  seat: Seat;
  figure: Figure;
  stage: Stage;
  /** The neuron that the active value belongs to. */
  focus: Node;
  /** The neuron at which each weight is asked for: the last tick's, where the ticks share it. */
  owners: Map<number, Node>;
}

function viewOf(seat: Seat, figure: Figure): View {
  const stage = stageOf(seat.active.value), subject = subjectOf(seat.active.value);
  const owners = new Map(figure.edges.map((edge) => [edge.parameter, figure.nodes[edge.target]]));
  for (const node of figure.nodes) if (node.bias !== null) owners.set(node.bias, node);
  const focus = stage === "new" ? owners.get(subject) : figure.nodes.find((node) => node.unit === subject);
  return { seat, figure, stage, focus: focus!, owners };
}

interface Placed {
  at: Point;
  kind?: string;
  size?: object;
  children: ComponentChildren;
}

function At({ at, kind = "", size, children }: Placed) {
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

/** A box at its own stage; after that, the student's number. */
function Value({ view: { seat, stage }, name }: { view: View; name: string }) {
  if (stageOf(name) === stage && seat.names.includes(name)) return <Box seat={seat} name={name} />;
  const answer = seat.answer(name);
  return <span class={answer && !accepted(answer) ? "doubtful" : ""}>{seat.text(name) || "?"}</span>;
}

function Weight({ view, parameter, at }: { view: View; parameter: number; at: Node }) {
  const { seat, stage, owners } = view, old = seat.text(`weight:${parameter}`), name = `new:${parameter}`;
  if (stage !== "new" || owners.get(parameter) !== at || !seat.names.includes(name)) return <span>{old}</span>;
  return <Box seat={seat} name={name} placeholder={old} />;
}

const isLit = ({ figure, stage, focus }: View, edge: Edge) =>
  figure.nodes[stage === "delta" ? edge.source : edge.target] === focus;

function Link({ view, edge }: { view: View; edge: Edge }) {
  const weight = view.seat.task.givens[`weight:${edge.parameter}`][1];
  const [from, to]: Point[] = view.stage === "delta" ? [edge.end, edge.start] : [edge.start, edge.end];
  const [dx, dy] = [to[0] - from[0], to[1] - from[1]], length = Math.hypot(dx, dy);
  const lit = view.stage === "new" ? view.seat.active.value === `new:${edge.parameter}` : isLit(view, edge);
  return (
    <g
      class={`${weight < 0 ? "minus" : "plus"} ${lit ? "lit" : ""}`}
      transform={`translate(${to}) rotate(${Math.atan2(dy, dx) * 180 / Math.PI})`}
    >
      <line x1={-length} x2={-8} stroke-width={1 + Math.abs(weight)} />
      <path d="M0 0-10 3.6v-7.2z" />
    </g>
  );
}

function Neuron({ view, node }: { view: View; node: Node }) {
  const { seat, figure, stage, focus, owners } = view, [x, y, dx, dy] = node.box, { font } = figure;
  const own = [...owners].filter(([, owner]) => owner === node).map(([parameter]) => `new:${parameter}`);
  const weights = seat.names.filter((name) => own.includes(name));
  const opens = stage === "new" && weights.length > 0;
  const filled = stage === "output" && node.role === "neuron";
  const size = { width: `${2 * dx}px`, height: `${2 * dy}px` },
    style = { ...size, left: `${x - dx}px`, top: `${y - dy}px` };
  const shape = `node ${node.role} ${figure.round ? "round" : ""} ${node === focus ? "focus" : ""}`;
  const bias = node.bias_at && stage !== "delta" && (node.bias_always || node === focus);
  return (
    <>
      {opens
        ? (
          <button
            type="button"
            class={shape}
            style={style}
            aria-label={t("practice.student.links_of", { neuron: spoken(node.symbol) })}
            onClick={() => seat.selectAmong(weights)}
          />
        )
        : <div class={shape} style={style} />}
      {filled && (
        <At at={[x, y]} kind={`whole ${figure.round ? "round" : ""} ${node.named ? "named" : ""}`} size={size}>
          <Box seat={seat} name={`output:${node.unit}`} />
        </At>
      )}
      {(node.named || node.role !== "neuron") && (
        <At at={[x, node.named ? y - 0.82 * font : y + dy + 0.5 * font]} kind="faint">
          <Formula of={node.symbol} />
        </At>
      )}
      {!filled && (
        <At at={[x, y + (node.named ? 0.55 * font : 0)]}>
          <Value view={view} name={`output:${node.unit}`} />
        </At>
      )}
      {node.role === "neuron" && stage !== "output" && (
        <At at={[x, node.below[0][1] + (stage === "delta" ? 8 : 0)]} kind={stage === "new" ? "backed small" : "backed"}>
          <span class="faint">
            <i>δ</i>
            {stage === "new" && (figure.round || !figure.narrow) && " ="}
          </span>
          <Value view={view} name={`delta:${node.unit}`} />
        </At>
      )}
      {bias && (stage !== "new" || figure.all_labels || node === focus) && (
        <At at={[x, node.bias_at![1] - (node.bias_always ? (stage === "new" ? 7 : 3) : -4)]} kind="backed">
          <span class="faint">
            {node.bias_always
              ? <i>{seat.task.letters.bias}</i>
              : <Formula of={seat.task.givens[`weight:${node.bias}`][0]} />}
            {stage !== "new" && " ="}
          </span>
          <Weight view={view} parameter={node.bias!} at={node} />
        </At>
      )}
      {node.target_at && (
        <At at={node.target_at} kind="start">
          <Formula of={seat.task.givens[`target:${node.target}`][0]} /> = {seat.text(`target:${node.target}`)}
        </At>
      )}
    </>
  );
}

function Drawing({ view }: { view: View }) {
  const { figure, seat, stage } = view;
  const size = { width: `${figure.width}px`, height: `${figure.height}px`, fontSize: `${figure.font}px` };
  return (
    <div class={`drawing ${figure.all_labels ? "" : "fans"}`} style={{ ...size, "--digits": seat.task.digits }}>
      <svg width={figure.width} height={figure.height} aria-hidden="true">
        {figure.edges.map((edge, n) => <Link key={n} view={view} edge={edge} />)}
      </svg>
      {figure.headings.map(({ at, key, column, decay }) => (
        <At key={column} at={[at[0], at[1] + (decay === null ? 0 : 8)]} kind="heading">
          {t(key, { column })}
          {decay !== null && <Formula of={["row", ["i", "α"], ` = ${show(decay, seat.task.digits)}`]} />}
        </At>
      ))}
      {figure.nodes.map((node, n) => [
        ...figure.edges.filter((edge) => edge.target === n && (figure.all_labels || isLit(view, edge))).map((edge) => (
          <At
            key={`${edge.source} ${n}`}
            at={stage === "delta" ? edge.back_label : edge.label}
            kind={figure.framed ? "backed framed" : "backed"}
          >
            <Weight view={view} parameter={edge.parameter} at={node} />
          </At>
        )),
        <Neuron key={n} view={view} node={node} />,
      ])}
    </div>
  );
}

export function Diagram({ seat }: { seat: Seat }) {
  const { ref, figure } = useFigure(seat);
  useLayoutEffect(() => {
    ref.current!.querySelector(".active input")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [seat.active.value, figure]);
  return (
    <div class="diagram" ref={ref} role="group" aria-label={t("practice.diagram")}>
      {figure && <Drawing view={viewOf(seat, figure)} />}
    </div>
  );
}
