// The link that a class follows, and the practice sets made from the run.
import { signal } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import { api } from "../api.ts";
import { Check, NumberField } from "../fields.tsx";
import { moment } from "../format.ts";
import { recall, remember } from "../memory.ts";
import { t } from "../messages.ts";
import { complain, withProgress } from "../run/feedback.ts";
import { act, leading, runId, runKey } from "../run/session.ts";
import { digits, isOwner, state } from "../run/shown.ts";
import { Dialog } from "./Dialog.tsx";
import type { OwnedSet, Reach } from "../generated.ts";

export function useReach() {
  const [reach, setReach] = useState<Reach>();
  useEffect(() => void api<Reach>("/reach").then(setReach, complain), []);
  return reach;
}

type PracticeSet = OwnedSet & { made: number };

/** A practice set outlives its run, so the browser keeps its own list of those that it made. */
export const PracticeSets = () => (
  <>
    {sets.value.map(({ id, key, count, made }) => (
      <a key={id} class="practice-link" href={`/practice/${id}#key=${key}`} target="_blank" rel="noopener">
        {t("share.open_set", { count, when: moment(made) })}
      </a>
    ))}
  </>
);
const sets = signal(recall<PracticeSet[]>("practice.sets", []));
const listSet = (set: OwnedSet) =>
  remember(
    "practice.sets",
    sets.value = [{ ...set, made: Date.now() / 1000 }, ...recall<PracticeSet[]>("practice.sets", [])],
  );

function Practice() {
  const [count, setCount] = useState(30), path = `/api/runs/${runId()}/practice`;
  const json = { count, digits: Math.max(3, Math.min(digits.value, 4)) };
  const make = () =>
    withProgress("wait.variants", (signal) => api<OwnedSet>(path, { json, key: runKey(), signal })).then(listSet)
      .catch(
        complain,
      );
  return (
    <section class="stack tight practice">
      <h3>{t("share.practice")}</h3>
      <div class="row">
        <NumberField id="variants" label={t("share.variants")} value={count} onCommit={setCount} />
        <button type="button" id="make-practice" onClick={make}>{t("share.make")}</button>
        <PracticeSets />
      </div>
    </section>
  );
}

export function Share() {
  const { sharing: { code }, followers } = state.value!, reach = useReach(), [chosen, choose] = useState(0);
  useEffect(() => void (isOwner.value && (leading.value ??= true, act({ do: "share" }))), []);
  const origin = reach?.addresses[chosen] ?? location.origin;
  const link = code ? `${origin}/${code}` : `${origin}/r/${runId()}`, ready = reach && (code || !isOwner.value);
  const isPrivate = reach?.local && !reach.addresses.length;
  return (
    <Dialog name="share">
      {ready && (
        <div class="sharing">
          {!isPrivate && (
            <img id="qr" src={`/qr.svg?text=${encodeURIComponent(`${origin}/r/${runId()}`)}`} alt={t("share.qr")} />
          )}
          <div class="stack">
            {isPrivate && (
              <p id="unreachable">
                {t("share.private")} <code>chalknet --lan</code>
              </p>
            )}
            <p class="hint">{t(isPrivate ? "share.only_here" : "share.how")}</p>
            <a id="short-link" href={link} target="_blank" rel="noopener">
              {link.replace("http://", "").split("/").map((piece, n, all) => (
                <span key={n}>{piece}{n < all.length - 1 && "/"}</span>
              ))}
            </a>
            {reach.addresses.length > 1 && (
              <label class="row hint">
                {t("share.address")}
                <select value={chosen} onChange={(event) => choose(Number(event.currentTarget.value))}>
                  {reach.addresses.map((address, n) => <option key={n} value={n}>{address}</option>)}
                </select>
              </label>
            )}
            {!isPrivate && <p class="hint">{t("share.trouble")}</p>}
            {isOwner.value && (
              <div class="row">
                <span>{t("follow.count", { count: followers })}</span>
                <button type="button" id="recall" onClick={() => act({ do: "recall" })}>{t("follow.recall")}</button>
                <Check label={t("share.leading")} on={leading.value !== false} onToggle={(on) => leading.value = on} />
              </div>
            )}
          </div>
        </div>
      )}
      {isOwner.value && <Practice />}
    </Dialog>
  );
}
