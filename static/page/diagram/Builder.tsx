// The buttons over the diagram that add and remove neurons and layers while the set-up is open.
import { t } from "../messages.ts";
import { setNetwork } from "../run/edits.ts";
import { complain } from "../run/feedback.ts";
import { parts } from "../run/shown.ts";
import { rem } from "../useSize.ts";
import type { Figure, Layered } from "../generated.ts";

/** Column 0 is the inputs. A hidden layer that loses its last neuron is removed. */
export function resize({ layers }: Layered, column: number, size: number) {
  if (!column) return setNetwork({ inputs: size });
  const changed = layers.with(column - 1, { ...layers[column - 1], size });
  return setNetwork({ layers: size || column === layers.length ? changed : layers.toSpliced(column - 1, 1) });
}

/** A new hidden layer goes in after `column`, and takes after a hidden neighbour, or else after the output. */
export function addLayer({ layers }: Layered, column: number) {
  const hidden = layers.slice(0, -1), model = hidden[column - 1] ?? hidden[column], { activation } = layers.at(-1)!;
  const layer = model ??
    { size: 2, slope: 1, activation: ["softmax", "linear"].includes(activation) ? "tanh" : activation };
  return setNetwork({ layers: layers.toSpliced(column, 0, layer) });
}

export function Builder({ figure }: { figure: Figure }) {
  const { network, data } = parts.scene.value!;
  if (network.kind !== "layered") return null;
  const sizes = [network.inputs, ...network.layers.map((layer) => layer.size)];
  const button = (text: string, label: string, action: () => Promise<void>, disabled = false) => (
    <button
      type="button"
      title={label}
      aria-label={label}
      disabled={disabled}
      onClick={() => action().catch(complain)}
    >
      {text}
    </button>
  );
  return (
    <div class="builder">
      {figure.headings.map(({ at: [x], key, column }, n) => {
        const where = t(key, { column }), next = figure.headings[n + 1], end = !column || !next;
        const fixed = end && (!data.table || data.test_rows > 0);
        return (
          <>
            <div style={`left:${rem(x)}`} data-column={column} data-repeats>
              {button(
                "−",
                t("build.fewer", { where }),
                () => resize(network, column, sizes[column] - 1),
                fixed || (end && sizes[column] === 1),
              )}
              {button("+", t("build.more", { where }), () => resize(network, column, sizes[column] + 1), fixed)}
            </div>
            {next && (
              <div class="between" style={`left:${rem((x + next.at[0]) / 2)}`} data-after={column}>
                {button(next.at[0] - x > 140 ? t("build.layer") : "+", t("build.layer_after", { where }), () =>
                  addLayer(network, column))}
              </div>
            )}
          </>
        );
      })}
    </div>
  );
}
