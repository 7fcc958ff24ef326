// What lies over the figure as HTML: the neurons' maps, the tooltip, and the field for typing in place.
import { useMemo } from "preact/hooks";
import { NumberInput } from "../fields.tsx";
import { inFull } from "../format.ts";
import { Formula } from "../Math.tsx";
import { t } from "../messages.ts";
import { Picture } from "../Picture.tsx";
import { setCell, setParameter } from "../run/edits.ts";
import { numbers, parts, racing, weights } from "../run/shown.ts";
import { lit } from "../run/view.ts";
import type { Figure } from "../generated.ts";
import { show } from "../format.ts";
import { typing } from "./actions.ts";
import { reading } from "./reading.ts";

function NeuronMap({ unit, style }: { unit: number; style?: string }) {
  const all = parts.neuron_maps.value!, { first, size } = parts.scene.value!.columns.at(-1)!;
  const points = all.length / (first + size);
  const bytes = useMemo(() => all.subarray(unit * points, (unit + 1) * points), [all, unit]);
  return bytes.length ? <Picture bytes={bytes} width={Math.sqrt(points)} style={style} /> : null;
}

export function NeuronMaps({ figure }: { figure: Figure }) {
  if (!parts.neuron_maps.value) return null;
  return (
    <div class="neuron-maps">
      {figure.nodes.map(({ map, unit, stride }, n) =>
        map && !stride && (
          <NeuronMap
            key={n}
            unit={unit}
            style={`left:${map[0] - map[2] + 1}px;top:${map[1] - map[3] + 1}px;width:${2 * map[2] - 2}px`}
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
    figure.nodes.find((each) => each.map && !each.stride && each.unit === n);
  const edge = place[0] === "p" && document.querySelector("#figure .link:hover") &&
    figure.edges.find((each) => each.parameter === n);
  if (typing.value || (!node && !edge)) return null;
  const [x, y] = node ? node.box : edge ? edge.label : [0, 0], height = node ? 190 : 34;
  const left = node ? (x > figure.width / 2 ? x - 220 : x + 56) : Math.min(x - 70, figure.width - 190);
  const top = Math.max(0, Math.min(node ? y - height / 2 : y - 52, figure.height - height));
  const weight = reading.value.weights[n];
  return (
    <div class="tooltip" role="tooltip" style={`left:${Math.max(0, left)}px;top:${top}px`}>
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
      style={`left:${Math.max(0, Math.min(open.at[0] - 95, figure.width - 190))}px;top:${open.at[1] - 16}px`}
    >
      <NumberInput
        focused
        id="typing"
        label={t("diagram.type")}
        value={isWeight ? weights.value.old[n] : parts.scene.value!.data.table?.[side][row]?.[n]}
        onCommit={(value) => isWeight ? setParameter(n, value) : setCell(row, side, n, value)}
        onDone={() => {
          if (typing.value !== open) return;
          typing.value = null;
          (open.opener as SVGElement | null)?.focus();
        }}
      />
    </div>
  );
}
