// The link that a class follows, and the code that embeds the run.
import { useEffect, useState } from "preact/hooks";
import { urlOf } from "../base.ts";
import { t } from "../messages.ts";
import { LetPhonesIn, loadReach, publicAddresses, reach } from "../reach.tsx";
import { address } from "../run/address.ts";
import { complain, say } from "../run/feedback.ts";
import { act } from "../run/session.ts";
import { isOwner, state } from "../run/shown.ts";
import { Dialog } from "./Dialog.tsx";
import { EmbedCode, StepLink } from "./Links.tsx";

function Embed({ base, live }: { base: string; live: string }) {
  const [isLive, setLive] = useState(false);
  return (
    <details id="embed">
      <summary>{t("share.embed")}</summary>
      <div class="stack tight">
        <select aria-label={t("share.embed_what")} onChange={(event) => setLive(event.currentTarget.value === "live")}>
          <option value="copy">{t("share.embed_copy")}</option>
          <option value="live">{t("share.embed_live")}</option>
        </select>
        <EmbedCode url={isLive ? live : base + address.value} />
      </div>
    </details>
  );
}

const recall = () => act({ do: "recall" }).then((done) => done && say("follow.recalled"));

export function Share() {
  const { id, desk, followers } = state.value!, [chosen, choose] = useState(0);
  useEffect(() => {
    loadReach().catch(complain);
    if (isOwner.value) act({ do: "share" });
  }, []);
  const addresses = publicAddresses(), base = addresses[chosen] ?? urlOf("");
  const code = desk?.code, full = desk ? `${base}/d/${desk.id}` : `${base}/r/${id}`;
  const link = code ? `${base}/${code}` : full, ready = reach.value && (code || !isOwner.value);
  const isPrivate = !addresses.length, isNearby = /^http:\/\/[\d.]+(:\d+)?$/.test(base) && !isPrivate;
  return (
    <Dialog name="share">
      {ready && (
        <div class="sharing">
          {!isPrivate && <img id="qr" src={urlOf(`/qr.svg?text=${encodeURIComponent(full)}`)} alt={t("share.qr")} />}
          <div class="stack">
            {isPrivate && <LetPhonesIn />}
            <p class="hint">{t(isPrivate ? "share.only_here" : isNearby ? "share.how" : "share.anywhere")}</p>
            <a id="short-link" href={link} target="_blank" rel="noopener">
              {link.replace(/^https?:\/\//, "").split("/").map((piece, n, all) => (
                <span key={n}>{piece}{n < all.length - 1 && "/"}</span>
              ))}
            </a>
            {addresses.length > 1 && (
              <label class="row hint">
                {t("share.address")}
                <select value={chosen} onChange={(event) => choose(Number(event.currentTarget.value))}>
                  {addresses.map((each, n) => <option key={n} value={n}>{each}</option>)}
                </select>
              </label>
            )}
            {isNearby && <p class="hint">{t("share.trouble")}</p>}
            {isOwner.value && (
              <div class="row">
                <span>{t("follow.count", { count: followers })}</span>
                <button type="button" id="recall" onClick={recall}>{t("follow.recall")}</button>
              </div>
            )}
          </div>
        </div>
      )}
      {ready && <StepLink base={base} />}
      {ready && isOwner.value && <Embed base={base} live={full} />}
    </Dialog>
  );
}
