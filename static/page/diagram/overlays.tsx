// What lies over the figure as HTML: the neurons' maps, the tooltip, and the field for typing in place.
import { useMemo } from "preact/hooks";
import { NumberInput } from "../fields.tsx";
import { inFull, show } from "../format.ts";
import { Formula } from "../Math.tsx";
import { t } from "../messages.ts";
import { Picture } from "../Picture.tsx";
import { cutterOf, isAbsent, setCell, setParameter } from "../run/edits.ts";
import { numbers, parts, racing, weights } from "../run/shown.ts";
import { lit } from "../run/view.ts";
import type { Figure, Point } from "../generated.ts";
import { rem } from "../useSize.ts";
import { typing } from "./actions.ts";
import { reading } from "./reading.ts";

function NeuronMap({ unit, style }: { unit: number; style?: string }) {
  const all = parts.neuron_maps.value!, { first, size } = parts.scene.value!.columns.at(-1)!;
  const points = all.length / (first + size);
  const bytes = useMemo(() => all.subarray(unit * points, (unit + 1) * points), [all, unit]);
  if (!bytes.length) return null;
  if (parts.scene.value!.data.plane!.bounds.length === 2) {
    return <Picture {...{ bytes, style }} width={Math.sqrt(points)} />;
  }
  // Along one input, a neuron's output is a line, which is blue above its middle and orange below.
  const line = [...bytes].map((byte, n) => `${100 * n / (points - 1)} ${50 - (byte - 127.5) / 3.2}`).join("L");
  return (
    <svg class="picture along" viewBox="0 0 100 100" style={style} aria-hidden="true">
      {["plus", "minus"].map((sign, n) => (
        <svg key={sign} y={50 * n} height="50" viewBox={`0 ${50 * n} 100 50`}>
          <path class={sign} d={`M0 50L${line}L100 50`} />
        </svg>
      ))}
      <path d={`M${line}`} />
    </svg>
  );
}

export function NeuronMaps({ figure }: { figure: Figure }) {
  if (!parts.neuron_maps.value || !figure.maps) return null;
  return (
    <div class="neuron-maps">
      {figure.nodes.map(({ unit, box: [x, y, dx, dy] }) => (
        <NeuronMap key={unit} unit={unit} style={`left:${rem(x - dx)};top:${rem(y - dy)};width:${rem(2 * dx)}`} />
      ))}
    </div>
  );
}

/** The room that a field or a tooltip takes, and that of a tooltip with a map. */
const WIDE = 190, LOW = 34, MAP_WIDTH = 176, MAP_HEIGHT = 190;

const keptInside = (figure: Figure, [x, y]: Point, [width, height]: Point) =>
  `left:${rem(Math.max(0, Math.min(x, figure.width - width)))};top:${
    rem(Math.max(0, Math.min(y, figure.height - height)))
  }`;

/** Follows the lit place, and is drawn from the current frame, so it stays current while the run trains. */
export function Tooltip({ figure }: { figure: Figure }) {
  if (typing.value || !lit.value) return null;
  const node = figure.maps && parts.neuron_maps.value && figure.nodes.find(({ unit }) => lit.value === `y${unit}`);
  if (node) {
    const [x, y, dx] = node.box, left = x > figure.width / 2 ? x - dx - MAP_WIDTH : x + dx + 8;
    return (
      <div
        class="tooltip"
        role="tooltip"
        style={keptInside(figure, [left, y - MAP_HEIGHT / 2], [MAP_WIDTH, MAP_HEIGHT])}
      >
        <Formula of={node.symbol} />
        <NeuronMap unit={node.unit} />
      </div>
    );
  }
  const edge = figure.edges.find(({ parameter }) => lit.value === `p${parameter}`);
  if (!edge || !document.querySelector("#figure .link:hover")) return null;
  const [x, y] = edge.label, weight = reading.value.weight(edge.parameter);
  const text = racing.value || inFull(weight).length > 9 ? show(weight, 6) : inFull(weight);
  return (
    <div class="tooltip" role="tooltip" style={keptInside(figure, [x - 70, y - 52], [WIDE, LOW])}>
      <Formula of={["row", parts.scene.value!.symbols[edge.parameter], " = ", text]} />
    </div>
  );
}

export function Typing({ figure }: { figure: Figure }) {
  const open = typing.value;
  if (!open) return null;
  const n = Number(open.place.slice(1)),
    row = numbers.value?.index ?? 0,
    side = open.place[0] === "y" ? "inputs" : "targets";
  const isWeight = open.place[0] === "p";
  return (
    <div
      class="typing"
      key={open.place}
      style={keptInside(figure, [open.at[0] - WIDE / 2, open.at[1] - 16], [WIDE, LOW])}
    >
      <NumberInput
        focused
        id="typing"
        label={t("diagram.type")}
        value={isWeight ? (isAbsent(n) ? null : weights.value.old[n]) : parts.scene.value!.data.table?.[side][row]?.[n]}
        onCommit={(value) => isWeight ? setParameter(n, value) : setCell(row, side, n, value)}
        onEmpty={isWeight ? cutterOf(n) : undefined}
        onDone={() => {
          if (typing.value !== open) return;
          typing.value = null;
          (open.opener as SVGElement | null)?.focus();
        }}
      />
    </div>
  );
}
