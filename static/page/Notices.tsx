// Messages that float over the page: a lost connection, a wait, a refusal, and why training is going badly.
import { computed, signal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { IconButton } from "./Icon.tsx";
import { leads } from "./lesson/steps.ts";
import { t } from "./messages.ts";
import { act } from "./run/session.ts";
import { connected, diagnoses, isOwner, resultHidden, state } from "./run/shown.ts";
import { notice, settingUp, waiting } from "./run/view.ts";

const NOTICE_MS = 5000;

export function Notices() {
  const said = notice.value, wait = waiting.value;
  useEffect(() => {
    const timer = setTimeout(
      () => notice.value === said && (notice.value = null),
      said?.bad ? 4 * NOTICE_MS : NOTICE_MS,
    );
    return () => clearTimeout(timer);
  }, [said]);
  return (
    <div class="notices" role="status">
      {!connected.value && isOwner.value && (
        <p id="offline">
          <progress aria-hidden="true" /> {t("notice.offline")}
        </p>
      )}
      {wait && (
        <p id="waiting">
          <progress aria-hidden="true" /> {t(wait.label)}{" "}
          <button type="button" onClick={wait.cancel}>{t("wait.cancel")}</button>
        </p>
      )}
      {said && (
        <p id="notice" class={said.bad ? "bad" : ""}>
          {said.text()} <IconButton name="close" label={t("top.close")} onClick={() => notice.value = null} />
        </p>
      )}
    </div>
  );
}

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
        <IconButton name="close" label={t("top.close")} onClick={() => dismissed.value = troubleKey.value} />
      </div>
    </div>
  );
}
