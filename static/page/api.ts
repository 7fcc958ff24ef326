// Calls to the server, and its refusals in the reader's language.
import { signal } from "@preact/signals";
import { published, urlOf } from "./base.ts";
import type { Fault } from "./generated.ts";
import { ownHeaders } from "./host.ts";
import { has, t } from "./messages.ts";

export class Refused extends Error {
  constructor(readonly status: number, readonly faults: Fault[]) {
    super(faults[0]?.msg);
  }
}

/** A refusal that the page makes itself; `error.<cause>` is its message. */
export const refusal = (cause: string, ctx: Fault["ctx"] = {}) =>
  new Refused(0, [{ loc: [], field: "", msg: cause, type: cause, ctx, general: false }]);

function nameOf({ field, loc }: Fault): string {
  const key = `field.${loc.findLast((part) => typeof part === "string")}`;
  return has(key) ? t(key) : field;
}

function worded(fault: Fault, label = fault.general ? nameOf(fault) : ""): string {
  const { type, ctx, msg, because } = fault;
  const key = [...published ? [`error_on_site.${type}`] : [], `error.${type}`].find((each) => has(each));
  const own = key ? t(key, ctx) : msg;
  const reason = because ? `${own} ${worded(because, because.field)}` : own;
  return label ? t("field.named", { field: label, reason }) : reason;
}

/** `label` is that of the control whose value was refused. */
export function reasonOf(error: unknown, label?: string): string {
  if (!(error instanceof Refused)) throw error;
  return worded(error.faults[0], label);
}

/** Whether the server answered the last call. */
export const reachable = signal(true);

/** False for no error, and for a failure to reach a server that has answered since. */
export const holds = (error: unknown) =>
  error !== null && !(error instanceof Refused && error.faults[0].type === "unreachable" && reachable.value);

function unreachable() {
  reachable.value = false;
  return refusal("unreachable");
}

const PATIENCE_MS = 5000;

/** For a quick call that others wait behind, which a failed network might never end. A published site needs none. */
export const deadline = () => published ? undefined : AbortSignal.timeout(PATIENCE_MS);

interface Options {
  method?: string;
  json?: unknown;
  body?: BodyInit;
  key?: string;
  signal?: AbortSignal;
}

export async function request(path: string, { json, body, key, method, signal }: Options = {}): Promise<Response> {
  body ??= json === undefined ? undefined : JSON.stringify(json);
  method ??= body ? "POST" : "GET";
  const headers = { ...ownHeaders(), ...key && { authorization: `Bearer ${key}` } };
  const response = await fetch(urlOf(path), { method, body, headers, signal }).catch(() => {
    throw signal?.reason?.name === "AbortError" ? refusal("cancelled") : unreachable();
  });
  reachable.value = true;
  if (response.ok) return response;
  const answer = await response.json().catch(() => null);
  throw Array.isArray(answer?.detail) ? new Refused(response.status, answer.detail) : unreachable();
}

export async function api<T>(path: string, options: Options = {}): Promise<T> {
  const response = await request(path, options);
  return response.status === 204 ? null as T : response.json().catch(() => Promise.reject(unreachable()));
}
