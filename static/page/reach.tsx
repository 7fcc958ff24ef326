// Where other devices can find the server, and the host's way to let them in.
import { signal } from "@preact/signals";
import { useState } from "preact/hooks";
import { api, holds, reasonOf } from "./api.ts";
import { embedded, urlOf } from "./base.ts";
import { holdHostKey } from "./host.ts";
import { t } from "./messages.ts";
import type { Opened, Reach } from "./generated.ts";

export const reach = signal<Reach | null>(null);

export async function loadReach() {
  const found = await api<Reach>("/reach");
  return reach.value = { ...found, local: found.local && !embedded };
}

/** The app's addresses for students; none if it can be reached from this computer alone. */
export function publicAddresses(): string[] {
  const { addresses = [], local } = reach.value ?? {};
  const isLoopback = /^(localhost|127\.[\d.]+|\[::1\])$/.test(location.hostname);
  return isLoopback && (local || addresses.length) ? addresses : [urlOf("")];
}

export function LetPhonesIn() {
  const [problem, setProblem] = useState<unknown>(null);
  async function letIn() {
    const { addresses, host_key } = await api<Opened>("/api/host/lan", { method: "POST" });
    holdHostKey(host_key);
    reach.value = { addresses, local: true };
  }
  return (
    <div id="unreachable" class="stack tight">
      <p>{t("share.private")}</p>
      <div class="row">
        <button type="button" id="let-in" class="primary" onClick={() => letIn().catch(setProblem)}>
          {t("share.let_in")}
        </button>
      </div>
      {holds(problem) && <p class="problem" role="alert">{reasonOf(problem)}</p>}
    </div>
  );
}
