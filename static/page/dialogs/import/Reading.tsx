// The guesses about how the file is written, each of which can be overruled.
import { Check, Choice, Field, NumberField } from "../../fields.tsx";
import type { ReadOptions } from "../../generated.ts";
import { t } from "../../messages.ts";
import { options } from "./choices.ts";

const overrule = (change: Partial<ReadOptions>) => options.value = { ...options.value, ...change };

/** `guessed` is missing while the file cannot be read. */
export function Reading({ guessed, sheets }: { guessed?: ReadOptions; sheets: string[] }) {
  const value = <Name extends keyof ReadOptions>(name: Name) => options.value[name] ?? guessed?.[name];
  const choice = (name: keyof ReadOptions, all: string[]) => (
    <Choice
      id={name}
      label={t(`import.${name}`)}
      words="import.mark"
      options={["guess", ...all]}
      value={`${value(name) ?? "guess"}`}
      onChoose={(to) => overrule({ [name]: to === "guess" ? null : to })}
    />
  );
  return (
    <div class="row reading">
      {sheets.length > 0 && (
        <Field label={t("import.sheet")}>
          <select
            id="sheet"
            value={value("sheet") ?? ""}
            onChange={(event) => overrule({ sheet: event.currentTarget.value, skip: null, header: null })}
          >
            {sheets.map((sheet) => <option key={sheet} value={sheet}>{sheet}</option>)}
          </select>
        </Field>
      )}
      {!sheets.length && choice("encoding", ["utf-8", "utf-16", "cp1251", "cp866", "koi8-r", "cp1252"])}
      {!sheets.length && choice("separator", ["comma", "semicolon", "tab", "bar", "space"])}
      {choice("decimal", ["point", "comma"])}
      <NumberField
        whole
        label={t("import.skip")}
        value={value("skip")}
        onCommit={(skip) => overrule({ skip })}
        onEmpty={() => overrule({ skip: null })}
      />
      <Check label={t("import.header")} on={Boolean(value("header"))} onToggle={(header) => overrule({ header })} />
    </div>
  );
}
