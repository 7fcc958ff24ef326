// For the host: what guests have stored on her server, and the way to clear it.
import { useEffect, useState } from "preact/hooks";
import { api } from "../api.ts";
import { t } from "../messages.ts";
import { complain, withProgress } from "../run/feedback.ts";
import type { GuestsHold } from "../generated.ts";

const PATH = "/api/host/guests";

export function Guests() {
  const [held, setHeld] = useState<GuestsHold>(), [cleared, setCleared] = useState(false);
  useEffect(() => void api<GuestsHold>(PATH).then(setHeld, complain), []);
  async function clear() {
    setHeld(await withProgress("wait.working", (signal) => api<GuestsHold>(PATH, { method: "DELETE", signal })));
    setCleared(true);
  }
  if (!held || !(held.stored_bytes || cleared)) return null;
  const { runs, tables, practice_sets: sets, stored_bytes, limit_bytes } = held;
  const sizes = { used: Math.ceil(stored_bytes / 1e5) / 10, limit: limit_bytes / 1e6 };
  return (
    <section id="guests" class="stack tight">
      <h3>{t("guests.title")}</h3>
      <div class="row">
        <p role="status">{stored_bytes ? t("guests.hold", { runs, tables, sets, ...sizes }) : t("guests.nothing")}</p>
        {stored_bytes > 0 && (
          <button
            type="button"
            id="clear-guests"
            onClick={() => confirm(t("guests.confirm")) && clear().catch(complain)}
          >
            {t("guests.clear")}
          </button>
        )}
      </div>
    </section>
  );
}
