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
import type { Figure } from "../generated.ts";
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
  if (!parts.neuron_maps.value || !figure.sketch) return null;
  return (
    <div class="neuron-maps">
      {figure.nodes.map(({ map, unit }, n) =>
        map && (
          <NeuronMap
            key={n}
            unit={unit}
            style={`left:${rem(map[0] - map[2])};top:${rem(map[1] - map[3])};width:${rem(2 * map[2])}`}
          />
        )
      )}
    </div>
  );
}

/** Follows the lit place, and is drawn from the current frame, so it stays current while the run trains. */
export function Tooltip({ figure }: { figure: Figure }) {
  const place = lit.value ?? "", n = Number(place.slice(1));
  const node = place[0] === "y" && parts.neuron_maps.value &&
    figure.nodes.find((each) => each.map && each.unit === n);
  const edge = place[0] === "p" && document.querySelector("#figure .link:hover") &&
    figure.edges.find((each) => each.parameter === n);
  if (typing.value || (!node && !edge)) return null;
  const [x, y, dx = 0] = node ? node.box : edge ? edge.label : [0, 0], height = node ? 190 : 34;
  const left = node ? (x > figure.width / 2 ? x - dx - 176 : x + dx + 8) : Math.min(x - 70, figure.width - 190);
  const top = Math.max(0, Math.min(node ? y - height / 2 : y - 52, figure.height - height));
  const weight = reading.value.weights[n];
  return (
    <div class="tooltip" role="tooltip" style={`left:${rem(Math.max(0, left))};top:${rem(top)}`}>
      <Formula of={node ? node.symbol : ["row", parts.scene.value!.symbols[n], " = "]} />
      {node
        ? <NeuronMap unit={n} />
        : <span class="math">{racing.value || inFull(weight).length > 9 ? show(weight, 6) : inFull(weight)}</span>}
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
      style={`left:${rem(Math.max(0, Math.min(open.at[0] - 95, figure.width - 190)))};top:${rem(open.at[1] - 16)}`}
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
