// What a page and the worker tell each other. A line is one request or one socket; inside/bridge.py is its far end.
import type { BrowserPython } from "../page/generated.ts";

type Headers = [string, string][];
export type Body = Uint8Array<ArrayBuffer>;

export type ToApp =
  | { kind: "request"; method: string; path: string; headers: Headers; ids?: string[] }
  | { kind: "socket"; path: string }
  | { kind: "text"; text: string }
  | { kind: "abort" | "close" };

export type FromApp =
  | { kind: "text"; text: string }
  | { kind: "bytes" }
  | { kind: "end"; status: number; headers: Headers };

export type Carried<Note> = { note: Note & { line: string }; body?: Body };

/** Each is a message under `site.`, except `ready`. */
export type Status =
  | { is: "loading"; share: number }
  | { is: "starting" | "ready" | "not_kept" | "elsewhere" | "failed" };

/** `store` names the database that work is kept in. With none, it lasts as long as the worker. */
export type Start = { python: BrowserPython; store: string | null };
