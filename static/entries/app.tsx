import { render } from "preact";
import "../styles/app.css";
import { App } from "../page/App.tsx";
import { embedded } from "../page/base.ts";
import { importTable } from "../page/dialogs/import/choices.ts";
import { openRunFile } from "../page/dialogs/Runs.tsx";
import { listenToKeys } from "../page/keyboard.ts";
import { loadLessons } from "../page/lessons.ts";
import { loadMessages, t } from "../page/messages.ts";
import { ignoreSecondClicks } from "../page/presses.ts";
import { openAddress } from "../page/run/address.ts";
import { clearStaleComplaints } from "../page/run/feedback.ts";
import { state } from "../page/run/shown.ts";
import { dialog, notice } from "../page/run/view.ts";

/** A file dropped anywhere is a saved run or a table; rows pasted outside a field are a table. */
function listenForData() {
  const take = (file: File) => file.name.endsWith(".json") ? openRunFile(file) : state.value && importTable(file);
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    take(file);
  });
  addEventListener("paste", ({ target, clipboardData }) => {
    if (!state.value || (target as Element).matches?.("input:not([type=file]), textarea")) return;
    const text = clipboardData!.getData("text");
    if (text.trim().includes("\n") || (text && dialog.value === "import")) importTable(new Blob([text]));
    else if (clipboardData!.files[0]) take(clipboardData!.files[0]);
  });
}

const { problem } = document.body.dataset;
loadMessages().then(() => {
  if (problem) notice.value = { text: () => t(problem), bad: true };
  else openAddress();
  render(<App />, document.body);
  loadLessons();
  listenToKeys();
  if (!embedded) listenForData();
  ignoreSecondClicks();
  clearStaleComplaints();
  addEventListener("popstate", openAddress);
});
