// Importing a table: a preview in which every guess about the file and its columns can be overruled.
import { signal } from "@preact/signals";
import { useEffect, useRef, useState } from "preact/hooks";
import { api, reasonOf } from "../api.ts";
import { Check, Choice, Field, NumberField, Select } from "../fields.tsx";
import { inFull } from "../format.ts";
import { t } from "../messages.ts";
import { setData } from "../run/edits.ts";
import { withProgress } from "../run/feedback.ts";
import { dialog } from "../run/view.ts";
import { closeDialog, Dialog } from "./Dialog.tsx";
import type { ImportedTable, ReadOptions, Roles } from "../generated.ts";

type Options = Partial<ReadOptions>;

/** The last file stays at hand, so that its columns can be chosen again. */
const file = signal<Blob | null>(null);

export function importTable(content: Blob) {
  file.value = content;
  dialog.value = "import";
}

function Reading(
  { options, sheets, overrule }: { options: Options; sheets: string[]; overrule(change: Options): void },
) {
  const choice = (name: keyof Options, all: string[]) => (
    <Choice
      id={name}
      label={t(`import.${name}`)}
      words="import.mark"
      options={["guess", ...all]}
      value={`${options[name] ?? "guess"}`}
      onChoose={(to) => overrule({ [name]: to === "guess" ? null : to })}
    />
  );
  return (
    <div class="row reading">
      {sheets.length > 0
        ? (
          <Field label={t("import.sheet")}>
            <select value={`${options.sheet}`} onChange={(event) => overrule({ sheet: event.currentTarget.value })}>
              {sheets.map((sheet) => <option key={sheet}>{sheet}</option>)}
            </select>
          </Field>
        )
        : choice("separator", ["comma", "semicolon", "tab", "bar", "space"])}
      {choice("decimal", ["point", "comma"])}
      <NumberField
        whole
        label={t("import.skip")}
        value={options.skip as number}
        onCommit={(skip) => overrule({ skip })}
        onEmpty={() => overrule({ skip: null })}
      />
      <Check label={t("import.header")} on={Boolean(options.header)} onToggle={(header) => overrule({ header })} />
    </div>
  );
}

const titleOf = (table: ImportedTable, n: number) => table.columns[n].name || t("import.column", { column: n + 1 });

function Columns({ table, roles, setRoles }: { table: ImportedTable; roles: Roles; setRoles(roles: Roles): void }) {
  const scroller = useRef<HTMLDivElement>(null);
  useEffect(
    () => scroller.current!.querySelector("th.target")?.scrollIntoView({ block: "nearest", inline: "nearest" }),
    [table],
  );
  const roleOf = (n: number) => roles.targets.includes(n) ? "target" : roles.inputs.includes(n) ? "input" : "unused";
  function assign(n: number, role: string) {
    const having = (wanted: string) =>
      table.columns.map((_, each) => each).filter((each) => (each === n ? role : roleOf(each)) === wanted);
    setRoles({ ...roles, inputs: having("input"), targets: having("target") });
  }
  return (
    <div class="scroller" ref={scroller} tabIndex={0} role="group" aria-label={t("import.preview")}>
      <table id="preview">
        <thead>
          <tr>
            {table.columns.map(({ kind, missing }, n) => {
              const title = titleOf(table, n);
              return (
                <th key={n} scope="col" class={roleOf(n)}>
                  <div class="stack tight">
                    <span title={title}>{title}</span>
                    <Select
                      label={t("import.role_of", { title })}
                      words="import.role"
                      options={["input", "target", "unused"]}
                      value={roleOf(n)}
                      onChoose={(role) => assign(n, role)}
                    />
                    <Select
                      label={t("import.kind_of", { title })}
                      words="import.kind"
                      options={["number", "text"]}
                      value={roles.kinds[n] ?? kind}
                      onChoose={(to) => setRoles({ ...roles, kinds: { ...roles.kinds, [n]: to } })}
                    />
                    <span class="hint">{missing ? t("import.missing", { missing }) : "\u00a0"}</span>
                  </div>
                </th>
              );
            })}
          </tr>
        </thead>
        <tbody>
          {table.preview.slice(0, 8).map((row, n) => (
            <tr key={n}>
              {row.map((cell, column) => (
                <td key={column} class={roleOf(column)}>{typeof cell === "number" ? inFull(cell) : cell ?? "—"}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function Chooser({ content }: { content: Blob }) {
  const [given, setGiven] = useState<Options>({}), [table, setTable] = useState<ImportedTable | null>(null);
  const [roles, setRoles] = useState<Roles>(),
    [use, setUse] = useState<{ test?: number; standardize: boolean }>({ standardize: true });
  const [problem, setProblem] = useState<unknown>(null);
  useEffect(() => {
    const query = new URLSearchParams(
      Object.entries(given).filter(([, value]) => value !== null).map(([name, value]) => [name, `${value}`]),
    );
    let wanted = true;
    withProgress("wait.reading", (signal) => api<ImportedTable>(`/api/tables?${query}`, { body: content, signal }))
      .then(
        (read) => wanted && (setTable(read), setRoles(read.guess), setProblem(null)),
        (error) => wanted && (setTable(null), setProblem(error)),
      );
    return () => wanted = false;
  }, [given]);
  const start = () =>
    withProgress("wait.starting", () => setData({ table: table!.id, ...roles, ...use })).then(closeDialog, setProblem);
  return (
    <>
      <Reading
        options={{ ...table?.options, ...given }}
        sheets={table?.sheets ?? []}
        overrule={(change) => setGiven({ ...given, ...change })}
      />
      {table && roles && (
        <p id="import-roles">
          {t("import.roles", {
            targets: roles.targets.map((n) => titleOf(table, n)).join(", ") || "—",
            inputs: roles.inputs.length,
          })}
        </p>
      )}
      {table && roles && <Columns {...{ table, roles, setRoles }} />}
      {problem !== null && <p class="problem" role="alert" id="import-problem">{reasonOf(problem)}</p>}
      {table && (
        <div class="row reading">
          <span id="import-size">{t("import.size", { rows: table.rows, columns: table.columns.length })}</span>
          {table.notes.length > 0 && <span class="hint">{t("import.notes", { lines: table.notes.join(", ") })}</span>}
          <NumberField
            label={t("data.test")}
            value={use.test}
            placeholder={t("import.mark.guess")}
            onCommit={(test) => setUse({ ...use, test })}
            onEmpty={() => setUse({ ...use, test: undefined })}
          />
          <Check
            label={t("import.standardize")}
            on={use.standardize}
            onToggle={(standardize) => setUse({ ...use, standardize })}
          />
          <button type="button" class="primary" id="use-table" onClick={start}>{t("import.use")}</button>
        </div>
      )}
    </>
  );
}

export function Import() {
  const content = file.value;
  return (
    <Dialog name="import">
      <div class={content ? "row" : "row drop"}>
        <label class="button">
          {t("import.choose")}
          <input
            id="table-file"
            class="unseen"
            type="file"
            onChange={({ currentTarget: { files } }) => files?.[0] && importTable(files[0])}
          />
        </label>
        <span class="hint">{t("import.how")}</span>
      </div>
      {content && <Chooser key={content} content={content} />}
    </Dialog>
  );
}
