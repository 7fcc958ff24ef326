// The worksheet of the update on screen, and everything that can be saved from a run.
import { useEffect, useRef, useState } from "preact/hooks";
import { api, request } from "../api.ts";
import { language, t } from "../messages.ts";
import { complain, say, withProgress } from "../run/feedback.ts";
import { runId, runKey } from "../run/session.ts";
import { digits, isOwner, parts, updates } from "../run/shown.ts";
import { loadLessons } from "../Header.tsx";
import { closeDialog, Dialog } from "./Dialog.tsx";
import { useReach } from "./Share.tsx";

function fetchFile(name: string): Promise<Blob> {
  const path =
    `/api/runs/${runId()}/${name}?updates=${updates.value}&language=${language.value}&digits=${digits.value}`;
  return withProgress("wait.writing", async (signal) => (await request(path, { signal })).blob());
}

async function download(name: string) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await fetchFile(name));
  link.download = `chalknet-${name === "file" ? "run.json" : name.split("/").pop()}`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export function Worksheet() {
  const frame = useRef<HTMLIFrameElement>(null), [html, setHtml] = useState<string>();
  useEffect(() => {
    fetchFile("worksheet.html").then((file) => file.text()).then(setHtml, (error) => (closeDialog(), complain(error)));
  }, [language.value]);
  const print = (
    <button type="button" disabled={!html} onClick={() => frame.current!.contentWindow!.print()}>
      {t("export.print")}
    </button>
  );
  return (
    <Dialog name="worksheet" tools={print}>
      {html && <iframe ref={frame} title={t("top.worksheet")} srcdoc={html} />}
    </Dialog>
  );
}

function SaveLesson() {
  const [title, setTitle] = useState(parts.settings.value!.about.name);
  async function save() {
    await api(`/api/runs/${runId()}/lesson`, { json: { title, digits: digits.value }, key: runKey() });
    await loadLessons();
    closeDialog();
    say("export.lesson_saved");
  }
  return (
    <form class="row" onSubmit={(event) => (event.preventDefault(), save().catch(complain))}>
      <input
        id="lesson-title"
        required
        maxLength={80}
        aria-label={t("export.lesson_title")}
        placeholder={t("export.lesson_title")}
        value={title}
        onInput={(event) => setTitle(event.currentTarget.value)}
      />
      <button type="submit">{t("export.lesson")}</button>
    </form>
  );
}

export function Exports() {
  const { drawn, network } = parts.scene.value!, reach = useReach();
  const figures = drawn ? ["forward", "backward", "after", ...network.kind === "recurrent" ? ["folded"] : []] : [];
  const group = (title: string, files: string[][]) => (
    <div class="stack tight">
      <h3>{title}</h3>
      <div class="row">
        {files.map(([key, name]) => (
          <button
            key={key}
            type="button"
            data-file={name}
            onClick={() => download(name).catch(complain)}
          >
            {t(`export.${key}`)}
          </button>
        ))}
      </div>
    </div>
  );
  return (
    <Dialog name="export">
      {group(t("export.update", { update: updates.value + 1 }), [
        ["html", "worksheet.html"],
        ["latex", "worksheet.tex"],
        ["steps", "steps.html"],
      ])}
      {drawn && group(t("export.figures"), figures.map((which) => [which, `figures/${which}.svg`]))}
      {group(t("export.run"), [["file", "file"], ["history", "history.csv"], ["script", "network.py"]])}
      {isOwner.value && reach?.local && <h3>{t("export.as_lesson")}</h3>}
      {isOwner.value && reach?.local && <SaveLesson />}
    </Dialog>
  );
}
