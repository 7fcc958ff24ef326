// The worksheet of the update on screen, and everything that can be saved from a run.
import { useEffect, useRef, useState } from "preact/hooks";
import { request } from "../api.ts";
import { surfaceQuery } from "../explore/Surface.tsx";
import { fileFrom, saveFile } from "../files.ts";
import { ownLessons } from "../lessons.ts";
import { language, t } from "../messages.ts";
import { once } from "../presses.ts";
import { complain, withProgress } from "../run/feedback.ts";
import { whyNot } from "../run/offer.ts";
import { beat, digits, isOwner, numbers, parts, state, updates } from "../run/shown.ts";
import { derivation } from "../why/unfolding.ts";
import { closeDialog, Dialog } from "./Dialog.tsx";
import { SaveLesson } from "./Lessons.tsx";

function fetchFile(name: string): Promise<File> {
  const query = `updates=${updates.value}&slot=${beat.value?.slot ?? 0}&language=${language.value}`;
  const more = name === "surface.svg" ? surfaceQuery() : "";
  const why = derivation.value ? `&why=${derivation.value.place}` : "";
  const path = `/api/runs/${state.value!.id}/${name}?${query}&digits=${digits.value}${why}${more}`;
  return withProgress("wait.writing", (signal) => request(path, { signal }).then(fileFrom));
}

/** Makes the browser's own Print give this document in place of the page, until the returned function is called. */
function printInstead(html: string) {
  const sheet = new DOMParser().parseFromString(html, "text/html");
  const screenStyles = document.querySelector<HTMLLinkElement>("link[rel=stylesheet]")!;
  const printStyles = sheet.querySelector("style")!, printout = document.createElement("div");
  printStyles.media = "print";
  printStyles.append("#app { display: none; }");
  printout.id = "printout";
  printout.append(printStyles, ...sheet.body.children);
  document.body.append(printout);
  screenStyles.media = "screen";
  return () => {
    printout.remove();
    screenStyles.media = "all";
  };
}

export function Worksheet() {
  const frame = useRef<HTMLIFrameElement>(null), [html, setHtml] = useState<string>();
  useEffect(() => {
    fetchFile("worksheet.html").then((file) => file.text()).then(setHtml, (error) => (closeDialog(), complain(error)));
  }, [language.value]);
  useEffect(() => html ? printInstead(html) : undefined, [html]);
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

/** A button for each file that can be made; if none can, the reason. `files` has their names by message. */
function Group({ title, files }: { title: string; files: Record<string, string> }) {
  const possible = Object.entries(files).filter(([, name]) => !whyNot(name));
  const download = (name: string) => once(`save ${name}`, () => fetchFile(name).then(saveFile)).catch(complain);
  return (
    <div class="stack tight">
      <h3>{title}</h3>
      {!possible.length && <p class="hint refused">{whyNot(Object.values(files)[0])}</p>}
      <div class="row">
        {possible.map(([key, name]) => (
          <button key={key} type="button" data-file={name} onClick={() => download(name)}>{t(`export.${key}`)}</button>
        ))}
      </div>
    </div>
  );
}

export function Exports() {
  const recurrent = parts.scene.value!.network.kind === "recurrent", sample = beat.value && numbers.value?.index;
  const figures = ["forward", "backward", "after", ...recurrent ? ["folded"] : []];
  return (
    <Dialog name="export">
      <Group
        title={t("export.update", { update: updates.value + 1 })}
        files={{ html: "worksheet.html", latex: "worksheet.tex", steps: "steps.html" }}
      />
      <Group
        title={typeof sample === "number" ? t("export.figures_of", { sample: sample + 1 }) : t("export.figures")}
        files={Object.fromEntries(figures.map((which) => [which, `figures/${which}.svg`]))}
      />
      <Group title={t("export.plots")} files={{ surface: "surface.svg", images: "weight-images.svg" }} />
      <Group title={t("export.run")} files={{ file: "file", history: "history.csv", script: "network.py" }} />
      {isOwner.value && ownLessons.value && <SaveLesson />}
    </Dialog>
  );
}
