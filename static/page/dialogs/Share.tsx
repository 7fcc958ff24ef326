// The link that a class follows, and the practice sets made from the run.
import { useEffect, useState } from "preact/hooks";
import { api } from "../api.ts";
import { t } from "../messages.ts";
import { complain } from "../run/feedback.ts";
import { act } from "../run/session.ts";
import { isOwner, state } from "../run/shown.ts";
import { Dialog } from "./Dialog.tsx";
import { Practice } from "./Practice.tsx";
import type { Reach } from "../generated.ts";

export function useReach() {
  const [reach, setReach] = useState<Reach>();
  useEffect(() => void api<Reach>("/reach").then(setReach, complain), []);
  return reach;
}

export function Share() {
  const { id, desk, followers } = state.value!, reach = useReach(), [chosen, choose] = useState(0);
  useEffect(() => void (isOwner.value && act({ do: "share" })), []);
  const origin = reach?.addresses[chosen] ?? location.origin;
  const code = desk?.code, full = desk ? `${origin}/d/${desk.id}` : `${origin}/r/${id}`;
  const link = code ? `${origin}/${code}` : full, ready = reach && (code || !isOwner.value);
  const isPrivate = reach?.local && !reach.addresses.length;
  return (
    <Dialog name="share">
      {ready && (
        <div class="sharing">
          {!isPrivate && <img id="qr" src={`/qr.svg?text=${encodeURIComponent(full)}`} alt={t("share.qr")} />}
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
              </div>
            )}
          </div>
        </div>
      )}
      {isOwner.value && <Practice />}
    </Dialog>
  );
}
