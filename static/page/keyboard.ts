// The keys. Under a layout without Latin letters, such as the Russian one, letters are matched by position.
import { embedded, published } from "./base.ts";
import { takeOffer } from "./lesson/steps.ts";
import {
  askOrReveal,
  jumpToBookmark,
  retrace,
  seekEnd,
  seekStart,
  select,
  STEP_SIZES,
  stepBack,
  stepForward,
  stepSize,
  toggleBookmark,
} from "./run/moves.ts";
import { playOrPause, train } from "./run/playing.ts";
import { whenAnswered } from "./run/session.ts";
import { resultHidden, selected, state } from "./run/shown.ts";
import { isAnyWaiting } from "./run/turns.ts";
import { dialog, notice, projector, settingUp, waiting } from "./run/view.ts";
import { toggleDerivation } from "./why/moves.ts";
import { derivation } from "./why/unfolding.ts";

export function toggleProjector() {
  projector.value = !projector.value;
  settingUp.value = false;
  // A browser may refuse full screen; the large type is there all the same.
  if (projector.value) document.documentElement.requestFullscreen?.().catch(() => {});
  else if (document.fullscreenElement) document.exitFullscreen();
}

function closeTopmost() {
  if (selected.value || derivation.value) select(null);
  else if (projector.value) toggleProjector();
  else settingUp.value = false;
}

/** It waits for what the keys before it will open, though not through a long wait. */
function escape() {
  if (notice.value) notice.value = null;
  else if (waiting.value) closeTopmost();
  else whenAnswered(closeTopmost);
}

const EVERY_SHORTCUT: { name: string; caps: string[]; codes: string[]; run(event: KeyboardEvent): unknown }[] = [
  { name: "next", caps: ["→", "PageDown"], codes: ["ArrowRight", "PageDown"], run: stepForward },
  { name: "back", caps: ["←", "PageUp"], codes: ["ArrowLeft", "PageUp"], run: stepBack },
  {
    name: "size",
    caps: ["1", "2", "3", "4", "5"],
    codes: STEP_SIZES.map((_, n) => `Digit${n + 1}`),
    run: ({ code }) => stepSize.value = STEP_SIZES[+code[5] - 1],
  },
  { name: "play", caps: ["Space"], codes: ["Space"], run: playOrPause },
  { name: "train", caps: ["T"], codes: ["KeyT"], run: train },
  { name: "lesson", caps: ["N"], codes: ["KeyN"], run: takeOffer },
  { name: "gallery", caps: ["L"], codes: ["KeyL"], run: () => dialog.value = "gallery" },
  {
    name: "ends",
    caps: ["Home", "End"],
    codes: ["Home", "End"],
    run: ({ code }) => code === "End" ? seekEnd() : seekStart(),
  },
  { name: "bookmark", caps: ["M"], codes: ["KeyM"], run: toggleBookmark },
  {
    name: "jump",
    caps: ["[", "]"],
    codes: ["BracketLeft", "BracketRight"],
    run: ({ code }) => jumpToBookmark(code === "BracketLeft"),
  },
  { name: "undo", caps: ["Z", "Ctrl+Z"], codes: ["KeyZ"], run: ({ shiftKey }) => retrace(shiftKey ? "redo" : "undo") },
  { name: "redo", caps: ["Shift+Z", "Ctrl+Y"], codes: ["KeyY"], run: () => retrace("redo") },
  { name: "ask", caps: ["Q"], codes: ["KeyQ"], run: askOrReveal },
  { name: "why", caps: ["D"], codes: ["KeyD"], run: () => whenAnswered(toggleDerivation) },
  { name: "worksheet", caps: ["W"], codes: ["KeyW"], run: () => !resultHidden.value && (dialog.value = "worksheet") },
  { name: "setup", caps: ["S"], codes: ["KeyS"], run: () => settingUp.value = !settingUp.value },
  { name: "projector", caps: ["F"], codes: ["KeyF"], run: toggleProjector },
  { name: "open", caps: ["Tab", "Enter", "F2"], codes: [], run() {} },
  { name: "escape", caps: ["Esc"], codes: ["Escape"], run: escape },
  { name: "keys", caps: ["?"], codes: ["?"], run: () => dialog.value = "keys" },
];
export const SHORTCUTS = EVERY_SHORTCUT.filter(({ name }) => !published || name !== "ask");

const WHEN_EMBEDDED = ["next", "back", "size", "play", "train", "ends", "escape"];
let byPointer = false;

function codeOf({ key, code }: KeyboardEvent) {
  if (/^[a-z]$/i.test(key)) return `Key${key.toUpperCase()}`;
  return key === "?" || /^(Arrow|Page|Home|End)/.test(key) ? key : code;
}

function onKey(event: KeyboardEvent) {
  const target = event.target as HTMLElement, code = codeOf(event);
  if (code === "Tab") byPointer = false;
  const withControl = event.ctrlKey || event.metaKey;
  if (withControl ? code !== "KeyZ" && code !== "KeyY" : code === "KeyY") return;
  if (event.altKey || dialog.value || !state.value) return;
  // A clicker always works. Other keys belong to a field that has the focus, unless a pointer just left it there.
  if (!code.startsWith("Page")) {
    if (target.matches("input:not([type=checkbox], [type=range]), textarea")) return;
    if (
      !byPointer && !withControl &&
      (target.matches("select, [type=range]") || (code === "Space" && target.matches("button, summary, input")))
    ) return;
  }
  const shortcut = SHORTCUTS.find(({ codes }) => codes.includes(code));
  if (!shortcut || (embedded && !WHEN_EMBEDDED.includes(shortcut.name))) return;
  event.preventDefault();
  // A key that is held down does not get ahead of a slow line.
  if (!event.repeat || !isAnyWaiting()) shortcut.run(event);
}

export function listenToKeys() {
  addEventListener("keydown", onKey);
  addEventListener("pointerdown", () => byPointer = true);
  document.addEventListener("fullscreenchange", () => document.fullscreenElement || (projector.value = false));
}
