// What can be copied: a link that itself carries the run and its place, and the HTML that embeds a link.
import { useEffect, useRef, useState } from "preact/hooks";
import { api, reasonOf } from "../api.ts";
import { urlOf } from "../base.ts";
import { language, t } from "../messages.ts";
import { playing, state } from "../run/shown.ts";
import { Dialog } from "./Dialog.tsx";
import type { Link } from "../generated.ts";

function Copyable({ id, label, text }: { id: string; label: string; text: string }) {
  const field = useRef<HTMLInputElement>(null), [copied, setCopied] = useState("");
  function copy() {
    field.current!.select();
    // navigator.clipboard is missing on plain HTTP.
    if (document.execCommand("copy")) setCopied(text);
  }
  return (
    <div class="copyable">
      <input id={id} ref={field} readOnly aria-label={label} value={text} onFocus={() => field.current!.select()} />
      <button type="button" onClick={copy}>{t(copied === text ? "link.copied" : "link.copy")}</button>
    </div>
  );
}

export function EmbedCode({ url }: { url: string }) {
  const source = new URL(url);
  source.search += source.search ? "&embed" : "embed";
  const code = `<iframe src="${source}" title="Chalknet" width="100%" height="600" style="border: 0"></iframe>`;
  return <Copyable id="embed-code" label={t("share.embed_code")} text={code} />;
}

function Links({ base, withEmbed = false }: { base: string; withEmbed?: boolean }) {
  const [link, setLink] = useState(""), [problem, setProblem] = useState<unknown>(null);
  const { id, updates, beat } = state.value!;
  useEffect(() => {
    api<Link>(`/api/runs/${id}/link?language=${language.value}`)
      .then(({ link }) => (setLink(link), setProblem(null)), setProblem);
  }, [id, playing.value || `${updates}.${beat}`]);
  if (problem) return <p class="hint refused">{reasonOf(problem)}</p>;
  if (!link) return <progress aria-label={t("wait.working")} />;
  return (
    <div class="stack tight">
      <p class="hint">{t(link.startsWith("/#") ? "link.carries" : "link.names")}</p>
      <Copyable id="step-link" label={t("link.title")} text={base + link} />
      {withEmbed && <h3>{t("share.embed")}</h3>}
      {withEmbed && <EmbedCode url={base + link} />}
    </div>
  );
}

/** For the Share dialog of a server. */
export function StepLink({ base }: { base: string }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <details id="link-to-step" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{t("link.title")}</summary>
      {isOpen && <Links base={base} />}
    </details>
  );
}

/** A published site has no class, so this is all that it can share. */
export const ShareStep = () => (
  <Dialog name="share">
    <h3>{t("link.title")}</h3>
    <Links base={urlOf("")} withEmbed />
  </Dialog>
);
