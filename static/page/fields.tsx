// Form controls. A number is committed on Enter or on leaving the field; what is refused stays there, with the reason.
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { refusal } from "./api.ts";
import { inFull, readNumber } from "./format.ts";
import { t } from "./messages.ts";
import { complain } from "./run/feedback.ts";

interface NumberProps {
  value: number | null | undefined;
  label: string;
  onCommit(value: number): unknown;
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

export function NumberInput(
  { value, label, onCommit, onEmpty, onPasteMany, onDone, brief, focused, ...rest }: NumberProps,
) {
  const input = useRef<HTMLInputElement>(null), full = value == null ? "" : inFull(value);
  const [draft, setDraft] = useState<{ text: string; began: string } | null>(null);
  const [bad, setBad] = useState(false);
  const failed = useRef(false);
  const pending = useRef<string | null>(null);
  useLayoutEffect(() => void (focused && input.current!.focus()), []);
  useLayoutEffect(() => void (draft && draft.text === draft.began && input.current!.select()), [draft?.began]);

  function finish() {
    setDraft(null);
    setBad(failed.current = false);
    onDone?.();
  }
  async function attempt(action: () => unknown) {
    try {
      await action();
      finish();
    } catch (error) {
      setBad(failed.current = true);
      complain(error);
    }
  }
  async function commit() {
    // A field that is being removed loses the focus too.
    const text = input.current?.value.trim() ?? "", number = readNumber(text);
    if (!draft || !input.current || pending.current === text) return;
    if (text === draft.began) return finish();
    pending.current = text;
    await attempt(() => {
      if (!text && onEmpty) return onEmpty();
      if (number === null) throw refusal("not_a_number", { text });
      return onCommit(number);
    });
    pending.current = null;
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
      onFocus={() => setDraft(draft ?? { text: full, began: full })}
      onInput={(event) => setDraft({ began: draft?.began ?? full, text: event.currentTarget.value })}
      onBlur={commit}
      onPaste={(event) => {
        const text = event.clipboardData?.getData("text") ?? "";
        if (!onPasteMany || readNumber(text) !== null) return;
        event.preventDefault();
        attempt(() => onPasteMany(text));
      }}
      onKeyDown={(event) => {
        // Once a value is taken the field is left, so that the arrow keys step again.
        if (event.key === "Enter") {commit().then(() =>
            failed.current || document.activeElement !== input.current || input.current?.blur()
          );}
        if (event.key === "Escape" && draft) {
          event.stopPropagation();
          finish();
        }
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
      complain(error);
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

export const Check = ({ label, on, onToggle }: { label: string; on: boolean; onToggle(on: boolean): unknown }) => (
  <label class="check">
    <input type="checkbox" checked={on} onChange={(event) => onToggle(event.currentTarget.checked)} /> {label}
  </label>
);
