import { t } from "./messages.ts";

interface Props<Option> {
  label: string;
  /** Each with its message, which also gives its button's id. */
  options: [Option, string][];
  value: Option;
  choose(option: Option): unknown;
  id?: string;
  disabled?: boolean;
}

/** A choice among a few options, all in sight. */
export function Switch<Option>({ label, options, value, choose, id, disabled }: Props<Option>) {
  return (
    <div id={id} class="switch" role="group" aria-label={label}>
      {options.map(([option, key]) => (
        <button
          key={key}
          type="button"
          id={key.replace(".", "-")}
          aria-pressed={option === value}
          disabled={disabled && option !== value}
          onClick={() => choose(option)}
        >
          {t(key)}
        </button>
      ))}
    </div>
  );
}
