// Messages that float over the page: a lost connection, a missing part, a wait, and a remark or a refusal.
import { effect, signal } from "@preact/signals";
import { IconButton } from "./Icon.tsx";
import { t } from "./messages.ts";
import { connected, failedParts, isOwner, state } from "./run/shown.ts";
import { notice, waiting } from "./run/view.ts";

const REMARK_MS = 5000, REFUSAL_MS = 20_000;

// With no run on screen a refusal stays, since it is all that the page shows.
effect(() => {
  if (!notice.value || !state.peek()) return;
  const timer = setTimeout(() => notice.value = null, notice.value.bad ? REFUSAL_MS : REMARK_MS);
  return () => clearTimeout(timer);
});

const dismissedFailures = signal<string[]>([]);

export function Notices() {
  const said = notice.value, wait = connected.value && waiting.value;
  return (
    <div class="notices" role="status">
      {!connected.value && isOwner.value && (
        <p id="offline">
          <progress aria-hidden="true" /> {t("notice.offline")}
        </p>
      )}
      {failedParts.value.length > 0 && failedParts.value !== dismissedFailures.value && (
        <p id="part-failed" class="bad">
          {t("notice.part_failed")}{" "}
          <IconButton name="close" label={t("top.close")} onClick={() => dismissedFailures.value = failedParts.value} />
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
