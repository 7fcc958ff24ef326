// The buttons over the diagram that add and remove neurons and layers while the set-up is open.
import { t } from "../messages.ts";
import { complain } from "../run/feedback.ts";
import { addLayer, resize } from "../run/layers.ts";
import { parts } from "../run/shown.ts";
import { rem } from "../useSize.ts";
import type { Figure } from "../generated.ts";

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
    <div class="builder" style={`width:${rem(figure.width)}`}>
      {figure.headings.map(({ at: [x], key, column }, n) => {
        const where = t(key, { column }), next = figure.headings[n + 1], end = !column || !next;
        const fixed = end && (!data.table || data.test_rows > 0);
        return (
          <>
            <div style={`left:${rem(x)}`} data-column={column} data-repeats>
              {button(
                "−",
                t("build.fewer", { where }),
                () => resize(column, (size) => size - 1),
                fixed || (end && sizes[column] === 1),
              )}
              {button("+", t("build.more", { where }), () => resize(column, (size) => size + 1), fixed)}
            </div>
            {next && (
              <div class="between" style={`left:${rem((x + next.at[0]) / 2)}`} data-after={column}>
                {button(next.at[0] - x > 140 ? t("build.layer") : "+", t("build.layer_after", { where }), () =>
                  addLayer(column))}
              </div>
            )}
          </>
        );
      })}
    </div>
  );
}
