// Making a practice set from the run, and the links to those that were made.
import { signal } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import { api } from "../api.ts";
import { urlOf } from "../base.ts";
import { NumberField } from "../fields.tsx";
import { moment } from "../format.ts";
import { t } from "../messages.ts";
import { listedSets, listSet } from "../practiceSets.ts";
import { once } from "../presses.ts";
import { complain, withProgress } from "../run/feedback.ts";
import { whyNot } from "../run/offer.ts";
import { runKey } from "../run/session.ts";
import { digits, state } from "../run/shown.ts";
import type { OwnedSet } from "../generated.ts";

const sets = signal(listedSets());
addEventListener("storage", () => sets.value = listedSets());

export function PracticeSets() {
  // One that was deleted elsewhere is hidden and not forgotten: the server may only be on another data folder today.
  const [missing, setMissing] = useState<string[]>([]);
  useEffect(() => {
    for (const { id, key } of sets.value) {
      api(`/api/practice/${id}`, { key }).catch(({ status }) => status === 404 && setMissing((ids) => [...ids, id]));
    }
  }, []);
  return (
    <>
      {sets.value.filter(({ id }) => !missing.includes(id)).map(({ id, key, count, made }) => (
        <a key={id} class="practice-link" href={urlOf(`/practice/${id}#key=${key}`)} target="_blank" rel="noopener">
          {t("share.open_set", { count, when: moment(made) })}
        </a>
      ))}
    </>
  );
}

export function Practice() {
  const [count, setCount] = useState(30), refused = whyNot("practice");
  async function make() {
    const path = `/api/runs/${state.value!.id}/practice`;
    const json = { count, digits: Math.max(3, Math.min(digits.value, 4)) };
    listSet(await withProgress("wait.variants", (signal) => api<OwnedSet>(path, { json, key: runKey(), signal })));
    sets.value = listedSets();
  }
  return (
    <section class="stack tight practice">
      <h3>{t("share.practice")}</h3>
      {refused && <p class="hint refused">{refused}</p>}
      <div class="row">
        {!refused && (
          <>
            <NumberField whole id="variants" label={t("share.variants")} value={count} onCommit={setCount} />
            <button type="button" id="make-practice" onClick={() => once("make practice", make).catch(complain)}>
              {t("share.make")}
            </button>
          </>
        )}
        <PracticeSets />
      </div>
    </section>
  );
}
