// A network that reads pictures, as it is watched learning: what it sees, what it answers, and what its neurons look for.
import { useMemo } from "preact/hooks";
import { t } from "../messages.ts";
import { Picture } from "../Picture.tsx";
import { select } from "../run/moves.ts";
import { parts, weights } from "../run/shown.ts";
import { rem } from "../useSize.ts";
import { diagramRoom } from "../run/view.ts";
import { onOwnScale } from "./Grid.tsx";
import { reading } from "./reading.ts";

const MOST_NEURONS = 60, MOST_ANSWERS = 12, GAP = 5, CAPTION = 26;
/** The height of all that stands above the neurons. */
const ABOVE = 168;

function Answers() {
  const { columns, outputs, data } = parts.scene.value!, now = reading.value, { first } = columns.at(-1)!;
  return (
    <ol class="answer-bars math">
      {Array.from(
        { length: Math.min(outputs, MOST_ANSWERS) },
        (_, m) => (
          <li key={m} style={`--share:${Math.max(0, Math.min(1, now.output(first + m) || 0))}`}>
            {data.output_names[m] || m + 1}
          </li>
        ),
      )}
    </ol>
  );
}

/** The number across at which `count` pictures of this shape come out widest, and that width. */
function bestGrid(count: number, tallness: number, caption: number) {
  const [width, height] = diagramRoom.value.size;
  const widthAt = (across: number) =>
    Math.min(width / across - GAP, ((height - ABOVE) / Math.ceil(count / across) - GAP - caption) / tallness);
  const across = Array.from({ length: count }, (_, n) => n + 1).reduce((a, b) => widthAt(b) > widthAt(a) ? b : a);
  return `grid-template-columns:repeat(${across},${rem(Math.floor(widthAt(across)))})`;
}

export function ImageNetwork() {
  const { columns: [{ first, size }], inputs, data } = parts.scene.value!, [height, width] = data.image!;
  const now = reading.value, { old } = weights.value, count = Math.min(size, MOST_NEURONS);
  const names = parts.scene.value!.columns.length === 1 ? data.output_names : [];
  const neurons = useMemo(
    () => Array.from({ length: count }, (_, i) => onOwnScale(old.subarray(i * inputs, (i + 1) * inputs))),
    [old, count, inputs],
  );
  return (
    <div id="image-network">
      <div class="seen">
        <section>
          <h3>{t("image.sees")}</h3>
          <Picture bytes={onOwnScale(Array.from({ length: inputs }, (_, j) => now.output(j) ?? 0))} width={width} />
        </section>
        <section>
          <h3>{t("image.answers")}</h3>
          <Answers />
        </section>
      </div>
      <h3>{t("image.looks_for")}</h3>
      <div class="neurons" style={bestGrid(count, height / width, names.length ? CAPTION : 0)}>
        {neurons.map((bytes, i) => (
          <button
            key={i}
            type="button"
            aria-label={t("image.neuron", { neuron: i + 1 })}
            onClick={() => select(`y${first + i}`)}
          >
            <Picture {...{ bytes, width }} />
            {names[i] && <b>{names[i]}</b>}
          </button>
        ))}
      </div>
    </div>
  );
}
