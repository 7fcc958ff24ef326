// The websocket of a desk or a run: it notices silence, reconnects, hands over whole frames, and answers commands.
import { decode, decodeMulti, ExtensionCodec } from "@msgpack/msgpack";
import { inflateSync } from "fflate";
import { refusal, Refused } from "../api.ts";
import { urlOf } from "../base.ts";
import { ownProtocols } from "../host.ts";
import { randomText } from "../memory.ts";
import type { Done, Failed, PageState, Receipt, View } from "../generated.ts";

export type Part = [name: string, content: unknown];
export type State = PageState & Receipt;
export interface Listener {
  view(): Partial<View>;
  /** `state` is null for beats sent ahead of the cursor. */
  frame(parts: Part[], state: State | null): void;
  link?(up: boolean): void;
  /** There is no such desk or run, or it is damaged. */
  gone(why: Refused): void;
  /** The server has no room for this socket just now, or cannot make its frame. It is tried again. */
  turnedAway?(why: Refused): void;
}

const GONE = [404, 410];
const NOT_NOW = [413, 429, 500, 503];
const TICK_MS = 400;
/** The server sends something every 0.8 s. Ticks are counted, not time, so a busy page does not blame the network. */
const SILENT_TICKS = 5;
const PROBE_MS = 1500;
/** How long a command waits for a connection that is being mended. */
const PATIENCE_MS = 3000;

/** A large part comes deflated. The server does that once for all pages, where the socket would do it for each. */
const extensionCodec = new ExtensionCodec();
extensionCodec.register({ type: 0, encode: () => null, decode: (bytes) => decode(inflateSync(bytes)) });
/** Stands for the content of a part that the server failed to make. */
export const FAILED = Symbol("failed");
extensionCodec.register({ type: 1, encode: () => null, decode: () => FAILED });

export class Connection {
  seq = 0;
  private socket: WebSocket | null = null;
  /** Whether this socket has brought a frame, and has not been silent since. */
  private up = false;
  private framed = false;
  private staged: Part[] = [];
  private waiting = new Map<number, { resolve(): void; reject(error: Error): void }>();
  private held = new Set<() => void>();
  private answeredSeq = 0;
  private shownSeq = 0;
  private quiet = 0;
  /** Sockets in a row that brought no frame. Each is given longer, in case the line is only slow. */
  private attempts = 0;
  private closed = false;
  private readonly ticker = setInterval(() => this.tick(), TICK_MS);
  private heardAt = Date.now();
  /** A phone that has slept has counted no ticks. */
  private readonly onWaking = () => {
    if (Date.now() - this.heardAt > SILENT_TICKS * TICK_MS) this.quiet = Math.max(this.quiet, SILENT_TICKS);
    this.tick();
  };

  /** `path` is desks/ID or runs/ID. */
  constructor(readonly path: string, private key: string | undefined, private listener: Listener) {
    this.connect();
    document.addEventListener("visibilitychange", this.onWaking);
  }

  get open() {
    return this.up;
  }

  private connect() {
    this.hangUp();
    const socket = this.socket = new WebSocket(urlOf(`/ws/${this.path}`).replace(/^http/, "ws"), ownProtocols());
    this.quiet = 0;
    this.attempts++;
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      if (this.key) this.tell({ type: "key", key: this.key });
      this.sendView();
    };
    socket.onmessage = ({ data }) => this.receive(data);
    socket.onclose = () => {
      this.hangUp();
      this.setUp(false);
    };
  }

  private hangUp() {
    if (this.socket) this.socket.onopen = this.socket.onmessage = this.socket.onclose = null;
    this.socket?.close();
    this.socket = null;
    this.framed = this.up = false;
    this.staged = [];
    for (const { reject } of this.waiting.values()) reject(refusal("interrupted"));
    this.waiting.clear();
  }

  private setUp(up: boolean) {
    if (up && this.up) return;
    this.up = up;
    this.listener.link?.(up);
    if (up) [...this.held].forEach((release) => release());
  }

  private isStuck() {
    const patience = 2 ** Math.max(0, Math.min(this.attempts - 1, 3));
    return !this.closed && this.quiet >= patience * (this.socket ? SILENT_TICKS : 1);
  }

  private tick() {
    if (++this.quiet >= SILENT_TICKS) this.setUp(false);
    if (!this.isStuck()) return;
    // After failed sockets, Firefox delays the next by up to a minute. So none is tried until the server answers.
    // It is asked at every tick, since each of the browser's idle connections may be dead too, and swallow one try.
    fetch(urlOf("/alive"), { cache: "no-store", signal: AbortSignal.timeout(PROBE_MS) })
      .then((answer) => answer.ok && this.isStuck() && this.connect(), () => {});
  }

  private receive(data: string | ArrayBuffer): void {
    this.quiet = 0;
    this.heardAt = Date.now();
    if (typeof data !== "string") {
      const parts = [...decodeMulti(data, { extensionCodec })] as Part[];
      const [name, content] = parts.at(-1)!;
      if (name === "ahead") return this.listener.frame(parts.slice(0, -1), null);
      this.staged.push(...parts.slice(0, name === "state" ? -1 : undefined));
      if (name === "state") this.receive(content as string);
      return;
    }
    const message: State | Done | Failed | { type: "alive" } = JSON.parse(data);
    // The first state may have been sent before the view arrived, and is then the one that scripts get.
    if (message.type === "state" && "explained" in message) this.takeFrame(message);
    else if (message.type === "done" || message.type === "error") this.takeAnswer(message);
    if (this.framed) this.setUp(true);
    // A command is over once its result is on screen. A seek that a later one overtook gets no answer of its own.
    for (const [seq, { resolve }] of this.waiting) {
      if (seq <= Math.min(this.answeredSeq, this.shownSeq) && this.waiting.delete(seq)) resolve();
    }
  }

  private takeFrame(state: State) {
    const { socket } = this;
    this.framed = true;
    this.attempts = 0;
    this.shownSeq = state.seq;
    requestAnimationFrame(() => socket === this.socket && this.tell({ type: "ack" }));
    this.listener.frame(this.staged.splice(0), state);
  }

  private takeAnswer(answer: Done | Failed) {
    this.answeredSeq = Math.max(this.answeredSeq, answer.seq ?? 0);
    if (answer.type === "done") return;
    const refused = new Refused(answer.status, answer.detail);
    if (answer.seq) {
      this.waiting.get(answer.seq)?.reject(refused);
      this.waiting.delete(answer.seq);
    } else if (GONE.includes(answer.status)) {
      this.close();
      this.listener.gone(refused);
    } else if (NOT_NOW.includes(answer.status)) this.listener.turnedAway?.(refused);
  }

  private tell(message: object) {
    if (this.socket?.readyState === WebSocket.OPEN) this.socket.send(JSON.stringify(message));
  }

  sendView() {
    this.tell({ type: "view", browser: randomText("follower"), ...this.listener.view() });
  }

  /** While the connection is down, a command is held for a moment, and then refused without having been sent. */
  command(command: object): Promise<void> {
    return new Promise((resolve, reject) => {
      const send = () => {
        this.tell({ ...command, seq: ++this.seq });
        this.waiting.set(this.seq, { resolve, reject });
      };
      if (this.up) return send();
      const release = () => this.held.delete(release) && send();
      this.held.add(release);
      setTimeout(() => this.held.delete(release) && reject(refusal("interrupted")), PATIENCE_MS);
    });
  }

  close() {
    this.closed = true;
    this.hangUp();
    clearInterval(this.ticker);
    document.removeEventListener("visibilitychange", this.onWaking);
  }
}
