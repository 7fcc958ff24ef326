// The page's end of the bridge: it starts the worker, and opens lines to the app in it.
import { embedded, urlOf } from "../page/base.ts";
import { banner } from "./banner.ts";
import type { Manifest } from "../page/generated.ts";
import type { Body, Carried, FromApp, Start, Status, ToApp } from "./notes.ts";

export const manifest: Manifest = JSON.parse(document.getElementById("published")!.textContent!);
export const randomId = () =>
  [...crypto.getRandomValues(new Uint8Array(8))].map((byte) => byte.toString(16).padStart(2, "0")).join("");

type Hear = (note: FromApp, body: Body) => void;
const lines = new Map<string, { hear: Hear; leave(): void }>(), show = banner(manifest.words);
let port: Pick<MessagePort, "postMessage" | "onmessage"> | undefined;

export const python = { isReady: false, isGone: false };

function onStatus(status: Status) {
  show(status);
  if (status.is === "failed" || status.is === "elsewhere") {
    python.isGone = true;
    lines.forEach(({ hear }) => hear({ kind: "end", status: 503, headers: [] }, new Uint8Array()));
  } else if (!python.isReady && (status.is === "ready" || status.is === "not_kept")) {
    python.isReady = true;
    dispatchEvent(new Event("pythonready"));
  }
}

function startWorker() {
  // Sites under one host name share its storage, so each has a database of its own. A frame keeps nothing.
  const store = embedded ? null : `chalknet ${new URL(urlOf("/")).pathname}`;
  const url = urlOf(`/static/worker.js${new URL(import.meta.url).search}`);
  const options = { type: "module", name: "chalknet", extendedLifetime: true } as const;
  // A browser refuses a shared worker wherever it refuses storage, as it may in another site's frame.
  const canShare = store && navigator.cookieEnabled && "SharedWorker" in globalThis;
  const worker = canShare ? new SharedWorker(url, options) : new Worker(url, options);
  const opened = "port" in worker ? worker.port : worker as unknown as MessagePort;
  worker.onerror = () => onStatus({ is: "failed" });
  opened.onmessage = ({ data }: MessageEvent<Status | Carried<FromApp>>) => {
    if ("is" in data) return onStatus(data);
    const line = lines.get(data.note.line);
    if (data.note.kind === "end") lines.delete(data.note.line);
    line?.hear(data.note, data.body!);
  };
  opened.postMessage({ python: manifest.python, store } satisfies Start);
  return opened;
}

/** Returns the way to say more on it. `leaving` is what to say if the page goes away first. */
export function openLine(first: ToApp, leaving: ToApp, hear: Hear, body?: Body) {
  const line = randomId();
  const say = (note: ToApp, body?: Body) => (port ??= startWorker()).postMessage({ note: { ...note, line }, body });
  lines.set(line, { hear, leave: () => say(leaving) });
  say(first, body);
  return say;
}

// A shared worker outlives the page, and is not told when it goes.
addEventListener("pagehide", () => lines.forEach(({ leave }) => leave()));
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
