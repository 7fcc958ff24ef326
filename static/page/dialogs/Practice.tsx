// Making a practice set from the run, and the links to those that were made.
import { signal } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import { api } from "../api.ts";
import { urlOf } from "../base.ts";
import { Choice, NumberField } from "../fields.tsx";
import { moment } from "../format.ts";
import { t } from "../messages.ts";
import { listedSets, listSet } from "../practiceSets.ts";
import { once } from "../presses.ts";
import { complain, withProgress } from "../run/feedback.ts";
import { whyNot } from "../run/offer.ts";
import { runKey } from "../run/session.ts";
import { digits, isOwner, state } from "../run/shown.ts";
import { Dialog } from "./Dialog.tsx";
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

const PARTS = ["step", "forward", "deltas"] as const, NUMBERS = ["drawn", "own"] as const;
const whyNotPart = (part: string) => whyNot(part === "step" ? "practice" : `practice?asks=${part}`);

export function Practice() {
  const [asks, setAsks] = useState<typeof PARTS[number]>("step");
  const [numbers, setNumbers] = useState<typeof NUMBERS[number]>("drawn");
  const [counts, setCounts] = useState({ drawn: 30, own: 1 }), count = counts[numbers];
  const [decimals, setDecimals] = useState(Math.max(3, Math.min(digits.value, 4)));
  const refused = isOwner.value ? whyNotPart(asks) : t("lesson.practice_led");
  async function make() {
    const path = `/api/runs/${state.value!.id}/practice`;
    const json = { count, asks, numbers, digits: decimals };
    listSet(await withProgress("wait.variants", (signal) => api<OwnedSet>(path, { json, key: runKey(), signal })));
    sets.value = listedSets();
  }
  return (
    <Dialog name="practice">
      <p>{t("lesson.practice")}</p>
      {isOwner.value && !PARTS.every(whyNotPart) && (
        <div class="row choices">
          <Choice
            id="asks"
            label={t("practice.making.asks")}
            words="practice.part"
            options={PARTS}
            value={asks}
            onChoose={(part) => setAsks(part)}
          />
          <Choice
            id="numbers"
            label={t("practice.making.numbers")}
            words="practice.making"
            options={NUMBERS}
            value={numbers}
            onChoose={(source) => setNumbers(source)}
          />
        </div>
      )}
      {refused && <p class="hint refused">{refused}</p>}
      {!refused && numbers === "own" && <p class="hint">{t("practice.making.own_hint")}</p>}
      <div class="row">
        {!refused && (
          <>
            <NumberField
              whole
              id="variants"
              label={t("share.variants")}
              value={count}
              onCommit={(typed) => setCounts({ ...counts, [numbers]: typed })}
            />
            <NumberField
              whole
              id="decimals"
              label={t("practice.making.digits")}
              value={decimals}
              onCommit={setDecimals}
            />
            <button
              type="button"
              id="make-practice"
              class="primary"
              onClick={() => once("make practice", make).catch(complain)}
            >
              {t("share.make")}
            </button>
          </>
        )}
        <PracticeSets />
      </div>
    </Dialog>
  );
}
