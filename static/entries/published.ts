// On a published site this runs before the page, and takes the place of its fetch and its WebSocket.
import { urlOf } from "../page/base.ts";
import { fetchPart, isFirstLesson, Recording } from "../published/first.ts";
import { manifest, openLine, python } from "../published/lines.ts";
import type { ToApp } from "../published/notes.ts";

const ALIVE_MS = 400;
const pathOf = (url: string) => url.replace(/^ws/, "http").slice(urlOf("").length);

let promised: { recording: Recording; made: Promise<unknown> } | undefined;

async function ask(request: Request, ids?: string[]) {
  const { method, signal } = request, body = new Uint8Array(await request.arrayBuffer());
  signal.throwIfAborted();
  if (python.isGone) throw new TypeError("Python has stopped");
  return new Promise<Response>((resolve, reject) => {
    const first: ToApp = { kind: "request", method, path: pathOf(request.url), headers: [...request.headers], ids };
    const say = openLine(first, { kind: "abort" }, (note, content) => {
      if (note.kind === "end") resolve(new Response(content.length ? content : null, note));
    }, body);
    signal.onabort = () => (say({ kind: "abort" }), reject(signal.reason));
  });
}

globalThis.fetch = async (url, options) => {
  const request = new Request(url, options), path = pathOf(request.url);
  const answer = manifest.fixed_answers[decodeURI(path)] ?? (!python.isReady && manifest.early_answers[path]);
  if (request.method === "GET" && answer) return fetchPart(answer);
  if (path === "/api/desks" && !python.isReady && !promised && isFirstLesson(options!.body as string)) {
    const recording = new Recording(), real = new Request(url, { method: "POST", headers: request.headers });
    // Python's download waits for the first screen's.
    promised = { recording, made: Promise.allSettled([recording.parts]).then(() => ask(real, recording.ids)) };
    promised.made.catch(() => {}); // the banner tells of it
    return Response.json({ id: recording.desk });
  }
  await promised?.made;
  return ask(request);
};

class Socket {
  static readonly OPEN = 1;
  readyState = Socket.OPEN;
  onopen?: () => void;
  onmessage?: (event: { data: unknown }) => void;
  onclose?: () => void;
  private recording?: Recording;
  private views = 0;
  private readonly say: Promise<(note: ToApp) => void>;
  /** Python says nothing while it works, and a worker is never cut off, so its signs of life are given here. */
  private readonly pulse = setInterval(() => this.onmessage?.({ data: '{"type":"alive"}' }), ALIVE_MS);

  constructor(url: string) {
    const path = pathOf(url);
    if (!python.isReady && path === `/ws/desks/${promised?.recording.desk}`) this.recording = promised!.recording;
    this.say = Promise.allSettled([promised?.made]).then(() =>
      openLine({ kind: "socket", path }, { kind: "close" }, (note, body) => {
        this.recording = undefined;
        if (note.kind !== "end") return this.onmessage?.({ data: note.kind === "text" ? note.text : body.buffer });
        this.close();
        this.onclose?.();
      })
    );
    queueMicrotask(() => this.onopen?.());
  }

  send(text: string) {
    this.say.then((say) => say({ kind: "text", text }));
    const message = this.recording && JSON.parse(text);
    if (message?.type !== "view" || message.sketch) return;
    const view = ++this.views;
    this.recording!.frame(message.size).then((frame) => {
      if (this.recording && view === this.views) frame.forEach((data) => this.onmessage?.({ data }));
    }, () => {}); // Python's own frame will come
  }

  close() {
    this.readyState = 3;
    clearInterval(this.pulse);
    this.say.then((say) => say({ kind: "close" }));
  }
}

globalThis.WebSocket = Socket as unknown as typeof WebSocket;
document.getElementById("needs-host")!.remove();
