// This browser's stored runs: name, reopen, compare and delete them; fork the one on screen; open a run file.
import { useEffect, useState } from "preact/hooks";
import { api } from "../api.ts";
import { Check } from "../fields.tsx";
import { moment } from "../format.ts";
import { lessonTitle } from "../lessons.ts";
import { IconButton } from "../Icon.tsx";
import { t } from "../messages.ts";
import { once } from "../presses.ts";
import { dropKey, keptKeys } from "../run/keys.ts";
import { complain, say, withProgress } from "../run/feedback.ts";
import { act, adopt, fork, leading, type Made, runId, startLesson } from "../run/session.ts";
import { isOwner, state } from "../run/shown.ts";
import { compared } from "../side/ErrorCurve.tsx";
import { PracticeSets } from "./Practice.tsx";
import { closeDialog, Dialog } from "./Dialog.tsx";
import type { HistoryPoint, Listed } from "../generated.ts";

export async function openRunFile(file: Blob) {
  await adopt(await withProgress("wait.opening", (signal) => api<Made>("/api/runs/open", { body: file, signal })));
  closeDialog();
}

async function compare(run: Listed, name: string, on: boolean) {
  const { [run.id]: _, ...others } = compared.value;
  const history = on ? await api<HistoryPoint[]>(`/api/runs/${run.id}/history`) : null;
  compared.value = history
    ? { ...others, [run.id]: { name, points: history.map(({ epochs, error }) => [epochs, error]) } }
    : others;
}

function Row({ run, reload }: { run: Listed; reload(): unknown }) {
  const { id, key } = run, current = id === state.value?.id, fallback = lessonTitle(run.lesson) || t("runs.unnamed");
  const when = moment(run.changed);
  const rename = (name: string) =>
    api(`/api/runs/${id}/commands`, { json: { do: "describe", name }, key }).then(reload, complain);
  async function remove() {
    if (!confirm(t("runs.confirm", { name: run.name || fallback }))) return;
    if (current) {
      leading.value &&= false;
      await startLesson("or");
    }
    await api(`/api/runs/${id}`, { method: "DELETE", key });
    dropKey(id);
    await compare(run, "", false);
    reload();
  }
  return (
    <li class={current ? "current" : ""} data-run={id}>
      <div class="stack tight">
        <input
          aria-label={t("runs.name")}
          placeholder={fallback}
          defaultValue={run.name}
          maxLength={200}
          onChange={(event) => rename(event.currentTarget.value)}
        />
        <span class="hint">
          {t("runs.about", { shape: run.shape, updates: run.head, when })}
          {run.code && ` · ${t("runs.shared", { code: run.code })}`}
        </span>
      </div>
      <div class="row">
        {current ? <span class="hint">{t("runs.current")}</span> : (
          <>
            <Check
              label={t("runs.compare")}
              on={id in compared.value}
              onToggle={(on) => compare(run, run.name || `${run.shape} · ${when}`, on).catch(complain)}
            />
            <button type="button" class="open" onClick={() => adopt(run).then(closeDialog, complain)}>
              {t("runs.open")}
            </button>
          </>
        )}
        <IconButton
          name="bin"
          class="quiet delete"
          label={t("runs.delete")}
          onClick={() => remove().catch(complain)}
        />
      </div>
    </li>
  );
}

export function Runs() {
  const [runs, setRuns] = useState<Listed[]>(),
    reload = () => api<Listed[]>("/api/runs/mine", { json: keptKeys() }).then(setRuns, complain);
  const now = state.value;
  useEffect(() => void reload(), [now?.id, now?.kept]);
  async function forkHere() {
    if (isOwner.value && !now!.kept) await act({ do: "describe" });
    const [id, made] = [runId(), await fork(true)];
    await compare({ id } as Listed, t("runs.original"), true);
    await adopt(made);
    closeDialog();
    say("runs.forked");
  }
  return (
    <Dialog name="runs">
      <div class="row">
        {now && isOwner.value && !now.kept && (
          <button
            type="button"
            id="keep"
            class="primary"
            onClick={() => act({ do: "describe" })}
          >
            {t("runs.keep")}
          </button>
        )}
        {now && (
          <button type="button" id="fork" onClick={() => once("fork", forkHere).catch(complain)}>
            {t("runs.fork")}
          </button>
        )}
        <label class="button">
          {t("runs.open_file")}
          <input
            id="run-file"
            class="unseen"
            type="file"
            accept=".json"
            onChange={({ currentTarget: { files } }) => files?.[0] && openRunFile(files[0]).catch(complain)}
          />
        </label>
      </div>
      {runs?.length === 0 && <p class="hint">{t("runs.none")}</p>}
      <ul class="listed">{runs?.map((run) => <Row key={run.id} {...{ run, reload }} />)}</ul>
      <PracticeSets />
    </Dialog>
  );
}
