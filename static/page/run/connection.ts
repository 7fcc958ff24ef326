// One run's websocket: it reconnects by itself, hands over whole frames, and matches answers to commands.
import { decodeMulti } from "@msgpack/msgpack";
import { refusal, Refused } from "../api.ts";
import type { Done, Failed, PageState, Receipt, View } from "../generated.ts";

export type Part = [name: string, content: unknown];
export type State = PageState & Receipt;
type Forked = Pick<Done, "id" | "key">;
export interface Listener {
  view(): Partial<View>;
  /** `state` is null for beats sent ahead of the cursor. */
  frame(parts: Part[], state: State | null): void;
  link?(open: boolean): void;
  gone?(): void;
  wrongKey?(): void;
}

const GONE = 4404;
const SILENCE_MS = 3000;

export class Connection {
  seq = 0;
  private socket!: WebSocket;
  private staged: Part[] = [];
  private waiting = new Map<number, { resolve(forked: Forked): void; reject(error: Error): void }>();
  private heard = false;
  private failures = 0;
  private timer = 0;
  private readonly wake = () => this.checkAlive();

  constructor(readonly id: string, public key: string | undefined, private listener: Listener) {
    this.connect();
    addEventListener("online", this.wake);
    document.addEventListener("visibilitychange", this.wake);
  }

  get open() {
    return this.socket.readyState === WebSocket.OPEN;
  }

  private connect() {
    const socket = this.socket = new WebSocket(`${location.origin.replace(/^http/, "ws")}/ws/runs/${this.id}`);
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      if (this.key) this.tell({ type: "key", key: this.key });
      this.sendView();
    };
    socket.onmessage = ({ data }) => this.receive(data);
    socket.onclose = ({ code }) => this.lost(code);
    this.expectAnswer(4 * SILENCE_MS);
  }

  private expectAnswer(within: number) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.lost(0), within);
  }

  /** A phone that has slept may hold a socket that is dead at the other end. Any view is answered, so ask. */
  private checkAlive() {
    if (document.hidden) return;
    if (this.open) {
      this.sendView();
      this.expectAnswer(SILENCE_MS);
    } else if (this.socket.readyState !== WebSocket.CONNECTING) this.connect();
  }

  private hangUp() {
    clearTimeout(this.timer);
    this.socket.onopen = this.socket.onmessage = this.socket.onclose = null;
    this.socket.close();
    [this.staged, this.heard] = [[], false];
    for (const { reject } of this.waiting.values()) reject(refusal("interrupted"));
    this.waiting.clear();
  }

  private lost(code: number) {
    if (code === GONE) {
      this.close();
      return this.listener.gone?.();
    }
    this.hangUp();
    this.listener.link?.(false);
    const pause = Math.min(2000, 200 * 2 ** this.failures++) * (0.75 + Math.random() / 2);
    this.timer = setTimeout(() => this.connect(), pause);
  }

  private receive(data: string | ArrayBuffer): void {
    clearTimeout(this.timer);
    if (typeof data !== "string") {
      const parts = [...decodeMulti(data)] as Part[];
      const [name, content] = parts.at(-1)!;
      if (name === "ahead") return this.listener.frame(parts.slice(0, -1), null);
      this.staged.push(...parts.slice(0, name === "state" ? -1 : undefined));
      if (name === "state") this.receive(content as string);
      return;
    }
    const message: State | Done | Failed = JSON.parse(data);
    // The first state may have been sent before the view arrived, and is then the one that scripts get.
    if (message.type === "state" && "explained" in message) {
      const { socket } = this;
      const first = !this.heard;
      [this.heard, this.failures] = [true, 0];
      requestAnimationFrame(() => socket === this.socket && this.tell({ type: "ack" }));
      this.listener.frame(this.staged.splice(0), message);
      if (first && socket === this.socket && this.open) this.listener.link?.(true);
    } else if (message.type === "error" && message.detail[0].type === "wrong_key") {
      this.key = undefined;
      this.listener.wrongKey?.();
    }
    if (message.type === "state" || !message.seq) return;
    if (message.type === "error") this.waiting.get(message.seq)?.reject(new Refused(message.status, message.detail));
    // A seek that was overtaken by a later one gets no answer of its own.
    for (const [seq, { resolve }] of this.waiting) {
      if (seq === message.seq || (seq < message.seq && message.type === "done")) {
        resolve(seq === message.seq && message.type === "done" ? message : {});
        this.waiting.delete(seq);
      }
    }
  }

  private tell(message: object) {
    if (this.open) this.socket.send(JSON.stringify(message));
  }

  sendView() {
    this.tell({ type: "view", ...this.listener.view() });
  }

  command(command: object): Promise<Forked> {
    if (!this.open) return Promise.reject(refusal("interrupted"));
    this.tell({ ...command, seq: ++this.seq });
    return new Promise((resolve, reject) => this.waiting.set(this.seq, { resolve, reject }));
  }

  close() {
    this.hangUp();
    removeEventListener("online", this.wake);
    document.removeEventListener("visibilitychange", this.wake);
  }
}
