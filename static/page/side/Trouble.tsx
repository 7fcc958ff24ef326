// Why training is going badly, and what would help.
import { computed, signal } from "@preact/signals";
import { IconButton } from "../Icon.tsx";
import { leads } from "../lesson/steps.ts";
import { t } from "../messages.ts";
import { act } from "../run/session.ts";
import { diagnoses, resultHidden, state } from "../run/shown.ts";
import { settingUp } from "../run/view.ts";

const dismissed = signal("");
const troubleKey = computed(() => `${state.value?.id} ${diagnoses.value[0]?.kind}`);

export const trouble = computed(() =>
  leads.value || resultHidden.value || dismissed.value === troubleKey.value || state.value?.status === "converged"
    ? undefined
    : diagnoses.value[0]
);

/** The first diagnosis, with the remedies that the server has tried. The neurons concerned are tagged on the diagram. */
export function Trouble() {
  const first = trouble.value;
  if (!first) return null;
  return (
    <div id="trouble" role="status" class={first.mild ? "mild" : ""} data-kind={first.kind}>
      <p>{t(`diagnosis.${first.kind}`, first.values)}</p>
      <div class="row">
        {first.remedies.map(({ kind, values, command }) => (
          <button
            key={kind}
            type="button"
            data-remedy={kind}
            onClick={() => act(command as { do: string })}
          >
            {t(`remedy.${kind}`, values)}
          </button>
        ))}
        {!first.mild && !first.remedies.length && !settingUp.value && (
          <button
            type="button"
            onClick={() => settingUp.value = true}
          >
            {t("top.setup")}
          </button>
        )}
      </div>
      <IconButton
        name="close"
        class="quiet dismiss"
        label={t("top.close")}
        onClick={() => dismissed.value = troubleKey.value}
      />
    </div>
  );
}
