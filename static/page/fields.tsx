// Form controls. A number is committed on Enter or on leaving the field; what is refused stays as long as the reason.
import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { refusal } from "./api.ts";
import { inFull, readNumber } from "./format.ts";
import { language, t } from "./messages.ts";
import { complain } from "./run/feedback.ts";
import { notice } from "./run/view.ts";
import { marks } from "./wording.ts";

interface NumberProps {
  value: number | null | undefined;
  label: string;
  onCommit(value: number): unknown;
  /** Only whole numbers will do, so 10,000 is ten thousand in any language. */
  whole?: boolean;
  /** With this, the field may be emptied. */
  onEmpty?(): unknown;
  /** Takes over when several numbers are pasted at once. */
  onPasteMany?(text: string): unknown;
  onDone?(): void;
  /** Shown until the field is entered, in place of every digit. */
  brief?: string;
  id?: string;
  placeholder?: string;
  focused?: boolean;
}

/** What a field holds while it is being typed in. `began` is the text that it was entered with. */
interface Draft {
  text: string;
  began: string;
  escaped?: boolean;
}

export function NumberInput(
  { value, label, onCommit, whole, onEmpty, onPasteMany, onDone, brief, focused, ...rest }: NumberProps,
) {
  const input = useRef<HTMLInputElement>(null), full = value == null ? "" : inFull(value);
  const [draft, setDraft] = useState<Draft | null>(null);
  const [bad, setBad] = useState(false);
  const pending = useRef<string | null>(null);
  useLayoutEffect(() => void (focused && input.current!.focus()), []);
  // Left to stand, a refused number would pass for the one in force.
  useEffect(() => {
    const isLeft = () => document.activeElement !== input.current && pending.current === null;
    if (bad) return notice.subscribe((reason) => !reason && isLeft() && finish());
  }, [bad]);

  /** Selects the text now. A render could come after the next key, and select that too. */
  function begin(escaped = false) {
    input.current!.value = full;
    input.current!.select();
    setDraft({ text: full, began: full, escaped });
  }
  function finish() {
    setDraft(null);
    setBad(false);
    onDone?.();
  }
  /** Whether the field is done with. It is not if the value was refused, or if typing went on during the wait. */
  async function attempt(action: () => unknown): Promise<boolean> {
    const sent = input.current!.value;
    try {
      await action();
    } catch (error) {
      setBad(true);
      complain(error, label);
      return false;
    }
    if (input.current && input.current.value !== sent) return false;
    finish();
    return true;
  }
  function take(text: string) {
    if (text === draft!.began) return;
    if (!text && onEmpty) return onEmpty();
    const number = readNumber(text, whole ? ",." : marks(language.value).group);
    if (number === null) throw text ? refusal("not_a_number", { text }) : refusal("float_type");
    if (whole && !Number.isInteger(number)) throw refusal("int_type");
    return onCommit(number);
  }
  async function commit(): Promise<boolean> {
    // A field that is being removed loses the focus too.
    if (!draft || !input.current) return true;
    const text = input.current.value.trim();
    if (pending.current === text) return false;
    pending.current = text;
    const done = await attempt(() => take(text));
    pending.current = null;
    return done;
  }

  return (
    <input
      {...rest}
      ref={input}
      class="number"
      style={brief ? `min-width:${brief.length + 1.6}ch` : undefined}
      aria-label={label}
      aria-invalid={bad}
      autocomplete="off"
      spellcheck={false}
      value={draft?.text ?? brief ?? full}
      onFocus={() => draft ? input.current!.select() : begin()}
      onInput={(event) => setDraft({ began: draft?.began ?? full, text: event.currentTarget.value })}
      onBlur={commit}
      onPaste={(event) => {
        const text = event.clipboardData?.getData("text") ?? "";
        if (!onPasteMany || readNumber(text) !== null) return;
        event.preventDefault();
        attempt(() => onPasteMany(text));
      }}
      onKeyDown={(event) => {
        // The field is left at once, so that the next key steps or trains. A refusal brings the focus back.
        if (event.key === "Enter") {
          commit().then((done) => done || input.current?.focus());
          input.current!.blur();
        }
        if (event.key !== "Escape") return;
        // The first Esc takes the typing back. A second leaves the field, and closes its dialog if it is in one.
        if (draft?.escaped) return input.current!.blur();
        event.stopPropagation();
        event.preventDefault();
        finish();
        begin(true);
      }}
    />
  );
}

export const Field = ({ label, children }: { label: string; children: ComponentChildren }) => (
  <label class="field">
    <span>{label}</span>
    {children}
  </label>
);

export const NumberField = (props: NumberProps) => (
  <Field label={props.label}>
    <NumberInput {...props} />
  </Field>
);

interface ChoiceProps<Option> {
  value: Option;
  options: readonly Option[];
  /** Each option's message is `<words>.<option>`. */
  words: string;
  label: string;
  onChoose(option: Option): unknown;
  id?: string;
}

export function Select<Option extends string>({ value, options, words, label, onChoose, id }: ChoiceProps<Option>) {
  async function choose(select: HTMLSelectElement) {
    try {
      await onChoose(select.value as Option);
    } catch (error) {
      select.value = value;
      complain(error, label);
    }
  }
  return (
    <select id={id} aria-label={label} value={value} onChange={(event) => choose(event.currentTarget)}>
      {options.map((option) => <option key={option} value={option}>{t(`${words}.${option}`)}</option>)}
    </select>
  );
}

export const Choice = <Option extends string>(props: ChoiceProps<Option>) => (
  <Field label={props.label}>
    <Select {...props} />
  </Field>
);

/** If `onToggle` resolves to false, the change was refused, and the tick goes back. */
export function Check({ label, on, onToggle }: { label: string; on: boolean; onToggle(on: boolean): unknown }) {
  async function toggle(box: HTMLInputElement) {
    const done = onToggle(box.checked);
    if (done instanceof Promise && await done === false) box.checked = on;
  }
  return (
    <label class="check">
      <input type="checkbox" checked={on} onChange={(event) => toggle(event.currentTarget)} /> {label}
    </label>
  );
}

interface NameProps {
  value: string;
  label: string;
  placeholder: string;
  maxLength: number;
  onCommit(name: string): unknown;
}

/** A name is committed on Enter, on leaving the field, and when its dialog closes. */
export function NameInput({ value, label, onCommit, ...rest }: NameProps) {
  const pending = useRef<(() => unknown) | null>(null);
  function commit() {
    pending.current?.();
    pending.current = null;
  }
  useLayoutEffect(() => commit, []);
  return (
    <input
      {...rest}
      aria-label={label}
      defaultValue={value}
      onInput={({ currentTarget: { value: typed } }) => pending.current = () => onCommit(typed)}
      onChange={commit}
    />
  );
}

interface FileProps {
  id: string;
  label: string;
  accept?: string;
  onChoose(file: File): unknown;
}

export function FileButton({ label, onChoose, ...rest }: FileProps) {
  function take({ currentTarget: input }: { currentTarget: HTMLInputElement }) {
    if (input.files?.[0]) onChoose(input.files[0]);
    input.value = ""; // or the same file, corrected, could not be chosen again
  }
  return (
    <label class="button">
      {label}
      <input class="unseen" type="file" onChange={take} {...rest} />
    </label>
  );
}
