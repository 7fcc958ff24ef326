// A student's variant: what is given, what has been typed, and what the server made of it.
import { batch, signal } from "@preact/signals";
import { api, deadline, refusal } from "../page/api.ts";
import { urlOf } from "../page/base.ts";
import { inFull, readNumber } from "../page/format.ts";
import type { Joined, Marked, Task } from "../page/generated.ts";
import { browserToken, recall, remember } from "../page/memory.ts";
import { t } from "../page/messages.ts";
import { once } from "../page/presses.ts";
import { slipWords } from "./Frame.tsx";

export const STAGES = ["output", "delta", "new"] as const;
export type Stage = typeof STAGES[number];

export const stageOf = (name: string) => name.split(":")[0] as Stage;
export const subjectOf = (name: string) => Number(name.split(":")[1]);
export const accepted = (answer?: Marked) => answer?.verdict === "right" || answer?.verdict === "follows";
export const SIGNS = { right: "✓", follows: "→", wrong: "✕", outdated: "?" };

export class Seat {
  readonly names: string[];
  readonly answers = signal<Record<string, Marked>>({});
  /** Typed, and not yet checked. */
  readonly drafts = signal<Record<string, string>>({});
  readonly active = signal("");
  /** The value whose verdict is spelt out: the active one, or the one just accepted, until the next is typed. */
  readonly told = signal("");
  readonly problem = signal<unknown>(null);
  #checking: Promise<unknown> = Promise.resolve();
  #keystrokes = 0;

  constructor(readonly path: string, readonly task: Task) {
    this.names = task.blanks.map((blank) => blank.name);
    this.answers.value = task.answers;
    // A phone may drop the tab while its owner is in the calculator, or while the server cannot be reached.
    const kept = `practice.drafts.${path}`;
    this.drafts.value = recall(kept, {}, "tab");
    this.drafts.subscribe((drafts) => remember(kept, drafts, "tab"));
    this.selectAmong(this.names);
  }

  blank(name: string) {
    return this.task.blanks[this.names.indexOf(name)];
  }

  /** What stands in a value's box, or on the diagram if the value is given. */
  text(name: string): string {
    const value = this.task.givens[name]?.[1] ?? this.answers.value[name]?.value;
    return this.drafts.value[name] ?? (value === undefined ? "" : inFull(value));
  }

  /** The verdict on what stands in the box. */
  answer(name: string): Marked | undefined {
    return name in this.drafts.value ? undefined : this.answers.value[name];
  }

  verdictWords(name: string, { verdict, slips }: Marked): string {
    if (slips.length) return t("practice.verdict.slip", { slips: slipWords(slips) });
    const earlier = this.names.slice(0, this.names.indexOf(name)).map((other) => this.answers.value[other]);
    const waits = verdict === "outdated" && earlier.some((answer) => !answer || answer.verdict === "wrong");
    return t(waits ? "practice.verdict.waits" : `practice.verdict.${verdict}`);
  }

  select(name: string) {
    if (name === this.active.value) return;
    batch(() => {
      this.active.value = this.told.value = name;
      this.problem.value = null;
    });
  }

  /** Goes to the first of these that is empty, or else to the first that needs work. */
  selectAmong(names: string[]) {
    const answers = this.answers.value;
    this.select(names.find((name) => !answers[name]) ?? names.find((name) => !accepted(answers[name])) ?? names[0]);
  }

  move(by: number) {
    this.select(this.names[(this.names.indexOf(this.active.value) + by + this.names.length) % this.names.length]);
  }

  type(name: string, text: string) {
    this.#keystrokes++;
    this.drafts.value = { ...this.drafts.value, [name]: text };
    this.told.value = name;
    this.problem.value = null;
  }

  /**
   * Sends all that has been typed. Checks go one at a time, so that their verdicts arrive in order.
   * A second press with nothing typed in between would move on, so it counts only once the verdict could be seen.
   */
  check() {
    const earlier = this.#checking;
    const mine = once(`check ${this.#keystrokes}`, () => earlier.then(() => this.#send()));
    this.#checking = Promise.all([earlier, mine.catch((error) => this.problem.value = error)]);
  }

  async #send() {
    const name = this.active.value, sent = this.drafts.value;
    this.problem.value = null;
    const typed = Object.entries(sent).filter(([, text]) => text.trim());
    for (const [other, text] of typed) {
      if (readNumber(text) !== null) continue;
      this.select(other);
      throw refusal("not_a_number", { text });
    }
    const json = { answers: Object.fromEntries(typed.map(([other, text]) => [other, readNumber(text)])) };
    const answers = typed.length
      ? await api<Task["answers"]>(`${this.path}/answers`, { json, signal: deadline() })
      : this.answers.value;
    batch(() => {
      this.answers.value = answers;
      const unsent = Object.entries(this.drafts.value).filter(([other, text]) => sent[other] !== text);
      this.drafts.value = Object.fromEntries(unsent);
      if (this.active.value !== name) return;
      // Checking a wrong value a second time means going on with it.
      if (name in answers && !typed.length) return this.move(1);
      if (accepted(answers[name])) this.#advance();
      this.told.value = name;
    });
  }

  #advance() {
    const at = this.names.indexOf(this.active.value), answers = this.answers.value;
    const onward = [...this.names.slice(at), ...this.names.slice(0, at)];
    const open = onward.find((name) => !accepted(answers[name]));
    if (open) this.select(open);
  }
}

/** Takes a seat through the link for the class, and puts the seat's own link in the address. */
export async function join(id: string): Promise<string> {
  const { token } = await api<Joined>(`/api/practice/${id}/seats`, { json: { browser: browserToken() } });
  history.replaceState(null, "", urlOf(`/v/${token}`));
  return token;
}

export async function openSeat(token: string): Promise<Seat> {
  const path = `/api/seats/${token}`;
  return new Seat(path, await api<Task>(path));
}
