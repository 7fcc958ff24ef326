// My runs, each with its branches: name, reopen, compare and delete them; fork the one on screen; open a run file.
import { useEffect, useState } from "preact/hooks";
import { api } from "../api.ts";
import { published } from "../base.ts";
import { Check, FileButton, NameInput } from "../fields.tsx";
import { moment } from "../format.ts";
import { lessonTitle } from "../lessons.ts";
import { IconButton } from "../Icon.tsx";
import { t } from "../messages.ts";
import { once } from "../presses.ts";
import { label } from "../run/differences.ts";
import { browserKey, dropKey, heldKeys, holdKey } from "../run/keys.ts";
import { reach } from "../reach.tsx";
import { complain, withProgress } from "../run/feedback.ts";
import { act, open, send } from "../run/session.ts";
import { desk, isOwner, state } from "../run/shown.ts";
import { PracticeSets } from "./Practice.tsx";
import { closeDialog, Dialog } from "./Dialog.tsx";
import { Guests } from "./Guests.tsx";
import type { Listed, RunState } from "../generated.ts";

async function openRun({ id, key }: { id: string; key?: string | null }) {
  holdKey(id, key!);
  await open({ run: id, key: key! });
  closeDialog();
}

export function openRunFile(body: Blob) {
  const upload = (signal: AbortSignal) => api<RunState>("/api/runs/open", { body, signal });
  return once("run-file", () => withProgress("wait.opening", upload).then(openRun)).catch(complain);
}

function titleOf({ predicts, began_as }: Listed) {
  if (!predicts) return lessonTitle(began_as) || t("runs.unnamed");
  return [t("runs.table"), predicts.filter(Boolean).join(", ")].filter(Boolean).join(": ");
}

function Branch({ run, alone, reload }: { run: Listed; alone: boolean; reload(): unknown }) {
  const { id, key } = run, current = id === state.value?.id, when = moment(run.changed);
  const differs = alone ? "" : label(run.differences) || t("runs.original");
  // Some damage shows only when the run is read in full.
  const reopen = () => once("open", () => openRun(run)).catch((error) => (complain(error), reload()));
  async function remove() {
    const name = [run.name || titleOf(run), differs].filter(Boolean).join(": ");
    if (!confirm(t("runs.confirm", { name }))) return;
    await api(`/api/runs/${id}`, { method: "DELETE", key });
    dropKey(id);
    reload();
  }
  return (
    <li class={current ? "current" : ""} data-run={id}>
      <div>
        {run.damaged ? <p class="problem">{t("runs.damaged", { when })}</p> : (
          <>
            {differs && <p class="differs">{differs}</p>}
            <p class="hint">
              {t("runs.about", { shape: run.shape, updates: run.head, when })}
              {run.code && ` · ${t("runs.shared", { code: run.code })}`}
            </p>
          </>
        )}
      </div>
      <div class="row">
        {current && <span class="hint">{t("runs.current")}</span>}
        {!current && !run.damaged && (
          <>
            {state.value && (
              <Check
                label={t("runs.compare")}
                on={isOwner.value && Boolean(desk.value?.compared.includes(id))}
                onToggle={(on) => act({ do: "compare", run: id, remove: !on }).then(reload)}
              />
            )}
            <button type="button" class="open" onClick={reopen}>{t("runs.open")}</button>
          </>
        )}
        <IconButton name="bin" class="quiet delete" label={t("runs.delete")} onClick={() => remove().catch(complain)} />
      </div>
    </li>
  );
}

/** The runs of one descent. They share a name, unless a script or an older version gave some their own. */
function Family({ runs, reload }: { runs: Listed[]; reload(): unknown }) {
  const sound = runs.filter((run) => !run.damaged), { name } = runs[0];
  const rename = (name: string) =>
    Promise.all(sound.map(({ id, key }) => api(`/api/runs/${id}/commands`, { json: { do: "describe", name }, key })))
      .catch(complain).then(reload);
  return (
    <section class="family">
      {sound.length > 0 && (
        <NameInput
          label={t("runs.name")}
          placeholder={titleOf(sound[0])}
          value={name}
          maxLength={200}
          onCommit={rename}
        />
      )}
      <ul class="listed">
        {runs.toSorted((a, b) => a.made - b.made).map((run) => (
          <Branch key={run.id} alone={runs.length === 1} {...{ run, reload }} />
        ))}
      </ul>
    </section>
  );
}

function byFamily(runs: Listed[]) {
  const families = new Map<string, Listed[]>();
  for (const run of runs) {
    const name = JSON.stringify([run.family, run.name, run.predicts]);
    families.set(name, [...families.get(name) ?? [], run]);
  }
  return [...families.values()];
}

export function Runs() {
  const [runs, setRuns] = useState<Listed[]>(), [host, setHost] = useState(false);
  const reload = () =>
    api<Listed[]>(`/api/runs/mine?host=${host}`, { json: heldKeys(), key: browserKey() }).then(setRuns, complain);
  const now = state.value;
  useEffect(() => void reload(), [now?.id, now?.kept, host]);
  async function fork() {
    await send({ do: "fork" });
    closeDialog();
  }
  const keep = () => act({ do: "describe" });
  return (
    <Dialog name="runs">
      <div class="row">
        {now && isOwner.value && !now.kept && (
          <button type="button" id="keep" class="primary" onClick={keep}>{t("runs.keep")}</button>
        )}
        {now && (
          <button type="button" id="fork" onClick={() => once("fork", fork).catch(complain)}>{t("runs.fork")}</button>
        )}
        <FileButton id="run-file" accept=".json" label={t("runs.open_file")} onChoose={openRunFile} />
      </div>
      {runs?.length === 0 && <p class="hint">{t("runs.none")}</p>}
      {byFamily(runs ?? []).map((family) => (
        <Family key={Math.min(...family.map(({ made }) => made))} runs={family} reload={reload} />
      ))}
      {reach.value?.local && !published && (
        <div id="all-runs">
          <Check label={t("runs.all_here")} on={host} onToggle={setHost} />
        </div>
      )}
      {!reach.value?.local && !published && Boolean(runs?.length) && <p class="hint">{t("runs.this_address")}</p>}
      <PracticeSets />
      {reach.value?.local && <Guests />}
    </Dialog>
  );
}
