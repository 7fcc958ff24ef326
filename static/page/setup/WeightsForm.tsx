// Every weight matrix and bias vector, to type into or to paste over.
import { NumberInput } from "../fields.tsx";
import { show } from "../format.ts";
import { t } from "../messages.ts";
import { cutterOf, gridOf, isAbsent, pasteMatrix, rowsAreSenders, setParameter } from "../run/edits.ts";
import { complain } from "../run/feedback.ts";
import { digits, parts, weights } from "../run/shown.ts";
import type { Tensor } from "../generated.ts";

function Grid({ tensor, title }: { tensor: Tensor; title: string }) {
  const paste = (row: number) => (text: string) => pasteMatrix(tensor, row, text);
  if (!parts.scene.value!.drawn) {
    return (
      <input
        aria-label={title}
        placeholder={t("weights.paste", {
          shape: (rowsAreSenders() ? tensor.shape.toReversed() : tensor.shape).join("×"),
        })}
        onPaste={(event) => {
          event.preventDefault();
          paste(0)(event.clipboardData!.getData("text")).catch((error) => complain(error, title));
        }}
      />
    );
  }
  const grid = gridOf(tensor), width = grid[0].length;
  return (
    <div class="weight-grid" data-path={tensor.path} style={`grid-template-columns:repeat(${width},minmax(58px,84px))`}>
      {grid.flat().map((parameter, n) => {
        const value = weights.value.old[parameter], row = Math.floor(n / width);
        return (
          <NumberInput
            key={parameter}
            value={isAbsent(parameter) ? null : value}
            brief={isAbsent(parameter) ? "—" : show(value, digits.value)}
            onEmpty={cutterOf(parameter)}
            label={`${title} (${row + 1}, ${n % width + 1})`}
            onCommit={(typed) => setParameter(parameter, typed)}
            onPasteMany={paste(row)}
          />
        );
      })}
    </div>
  );
}

export function WeightsForm() {
  const { tensors, network, bias_sign } = parts.scene.value!;
  const used = tensors.filter(({ name }) =>
    name !== "biases" || network.kind === "recurrent" || network.bias !== "none"
  );
  return (
    <>
      <p class="hint">{t(rowsAreSenders() ? "weights.hint_from_to" : "weights.hint")} {t("wiring.hint")}</p>
      {used.toSorted((a, b) => (a.layer ?? 0) - (b.layer ?? 0)).map((tensor) => {
        const name = t(`weights.${tensor.name === "biases" && bias_sign < 0 ? "thresholds" : tensor.name}`);
        const title = tensor.layer === null ? name : `${t("figure.layer", { column: tensor.layer + 1 })} · ${name}`;
        return (
          <div key={tensor.path} class="stack tight">
            <h3>{title}</h3>
            <Grid {...{ tensor, title }} />
          </div>
        );
      })}
    </>
  );
}
