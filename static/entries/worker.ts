// The worker of a published site. It runs the app, for all of the site's tabs where the browser can share a worker.
import { Displaced, Keeper } from "../published/keeping.ts";
import type { Carried, FromApp, Start, Status, ToApp } from "../published/notes.ts";
import { HOME, loadPython } from "../published/python.ts";

type Port = Pick<MessagePort, "postMessage" | "onmessage">;

const ports = new Set<Port>(), lines = new Map<string, Port>();
let status: Status = { is: "loading", share: 0 };
let started: Promise<(carried: Carried<ToApp>) => void> | undefined;

function report(now: Status) {
  status = now;
  ports.forEach((port) => port.postMessage(now));
}

/** The next page to open starts a new worker. */
function stop(why: "failed" | "elsewhere") {
  report({ is: why });
  close();
}

/** Whatever the app says waits until its files have been saved, so that nothing is shown that a reload would lose. */
function sender(keeper: Keeper | null) {
  const outbox: Carried<FromApp>[] = [];
  let sending = false;

  async function sendAll() {
    while (outbox.length) {
      const batch = outbox.splice(0);
      try {
        await keeper?.save();
        if (keeper && status.is === "not_kept") report({ is: "ready" });
      } catch (error) {
        if (error instanceof Displaced) return stop("elsewhere");
        if (status.is !== "not_kept") report({ is: "not_kept" });
      }
      for (const carried of batch) {
        lines.get(carried.note.line)?.postMessage(carried);
        if (carried.note.kind === "end") lines.delete(carried.note.line);
      }
    }
    sending = false;
  }

  return (carried: Carried<FromApp>) => {
    outbox.push(carried);
    if (!sending) queueMicrotask(sendAll);
    sending = true;
  };
}

async function start({ python, store }: Start) {
  const pyodide = await loadPython(
    python,
    (share) => report(share < 1 ? { is: "loading", share } : { is: "starting" }),
  );
  const app = pyodide.pyimport("chalknet.publishing.inside.start");
  const keeper = store === null ? null : await Keeper.open(store, pyodide.FS, HOME).catch(() => null);
  const send = sender(keeper);
  const bridge = await app.start((note, body) => send({ note: JSON.parse(note), body: body.toJs() }));
  report({ is: store !== null && !keeper ? "not_kept" : "ready" });
  return ({ note, body }: Carried<ToApp>) => {
    const content = pyodide.toPy(body ?? new Uint8Array());
    bridge.take(JSON.stringify(note), content);
    content.destroy();
  };
}

function fail(error: unknown) {
  console.error(error);
  stop("failed");
}

function welcome(port: Port) {
  ports.add(port);
  port.postMessage(status);
  port.onmessage = ({ data }: MessageEvent<Start | Carried<ToApp>>) => {
    if ("python" in data) return (started ??= start(data)).catch(fail);
    if (data.note.kind === "request" || data.note.kind === "socket") lines.set(data.note.line, port);
    started!.then((take) => take(data)).catch(fail);
  };
}

if ("onconnect" in self) self.onconnect = (event: MessageEvent) => welcome(event.ports[0]);
else welcome(self as unknown as Port);
