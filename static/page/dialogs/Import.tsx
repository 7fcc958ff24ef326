// Importing a table: what to predict, then a preview in which every guess about the file can be overruled.
import { useEffect, useState } from "preact/hooks";
import { api, reasonOf, Refused } from "../api.ts";
import { Check, Field, FileButton, NumberField } from "../fields.tsx";
import type { Choice, ImportedTable } from "../generated.ts";
import { t } from "../messages.ts";
import { setData } from "../run/edits.ts";
import { withProgress } from "../run/feedback.ts";
import { closeDialog, Dialog } from "./Dialog.tsx";
import { choose, chosen, chosenIn, file, importTable, keysOf, options, rolesOf, titleOf } from "./import/choices.ts";
import { Preview } from "./import/Preview.tsx";
import { Reading } from "./import/Reading.tsx";

const Problem = ({ error }: { error: unknown }) =>
  error === null ? null : <p class="problem" role="alert" id="import-problem">{reasonOf(error)}</p>;

function Series() {
  const { window } = chosen.value;
  return (
    <>
      <Check
        label={t("forecast.ask")}
        on={window !== undefined}
        onToggle={(on) => choose({ window: on ? 12 : undefined })}
      />
      {window !== undefined && (
        <NumberField
          whole
          id="import-window"
          label={t("data.window")}
          value={window}
          onCommit={(window) => choose({ window })}
        />
      )}
    </>
  );
}

function Target({ table, choice }: { table: ImportedTable; choice: Choice }) {
  const { targets } = choice.guess, keys = keysOf(table), pick = (n: number) => choose({ targets: [keys[n]] });
  return (
    <div id="import-question" class={`row ${targets.length ? "" : "open"}`}>
      <Field label={t("import.question")}>
        <select
          id="import-target"
          value={targets.length === 1 ? targets[0] : ""}
          onChange={(event) => pick(Number(event.currentTarget.value))}
        >
          {targets.length !== 1 && (
            <option value="" disabled>{targets.map((n) => titleOf(table, n)).join(", ") || t("import.pick")}</option>
          )}
          {keys.map((key, n) => <option key={key} value={n}>{titleOf(table, n)}</option>)}
        </select>
      </Field>
      {(chosen.value.window !== undefined || table.columns[targets[0]]?.kind === "number") && <Series />}
      {!targets.length && choice.guess.candidates.length > 0 && (
        <>
          <span>{t("import.likely")}</span>
          {choice.guess.candidates.map((n) => (
            <button key={n} type="button" onClick={() => pick(n)}>{titleOf(table, n)}</button>
          ))}
        </>
      )}
    </div>
  );
}

function Columns({ table }: { table: ImportedTable }) {
  const own = chosenIn(table), asked = JSON.stringify(own), allGuessed = !own.targets && !Object.keys(own.kinds).length;
  const [answer, setAnswer] = useState<{ asked: string; choice: Choice } | null>(null);
  const [problem, setProblem] = useState<unknown>(null);
  useEffect(() => {
    setProblem(null);
    if (allGuessed) return;
    let wanted = true;
    api<Choice>("/api/tables/columns", { json: { table: table.id, ...own } }).then(
      (choice) => wanted && setAnswer({ asked, choice }),
      (error) => wanted && setProblem(error),
    );
    return () => wanted = false;
  }, [asked]);

  const choice = allGuessed ? table : answer?.choice ?? table, roles = rolesOf(table, choice);
  const inputs = roles.flatMap((role, n) => role === "input" ? [n] : []), { targets, kinds } = choice.guess;
  const { test, standardize, window } = chosen.value, isCurrent = allGuessed || answer?.asked === asked;
  const start = () =>
    setData({ table: table.id, inputs, targets, kinds, test, standardize, window }).then(closeDialog, setProblem);
  return (
    <>
      <Target {...{ table, choice }} />
      <Preview {...{ table, choice, roles }} />
      <p>
        <span id="import-size">{t("import.size", { rows: table.rows, columns: table.columns.length })}</span>{" "}
        {targets.length > 0 && (window ?? inputs.length) > 0 && (
          <span id="import-roles">
            {t(window ? "forecast.roles" : "import.roles", {
              targets: targets.map((n) => titleOf(table, n)).join(", "),
              inputs: window ?? inputs.length,
            })} {t(choice.left_out ? "import.some_rows" : "import.all_rows", {
              rows: table.rows - choice.left_out,
              left_out: choice.left_out,
            })}
          </span>
        )} {table.notes.length > 0 && <span class="hint">{t("import.notes", { lines: table.notes.join(", ") })}</span>}
      </p>
      <Problem error={problem} />
      <div class="row reading" id="import-start">
        <NumberField
          label={t("data.test")}
          value={test}
          placeholder={t("import.mark.guess")}
          onCommit={(test) => choose({ test })}
          onEmpty={() => choose({ test: undefined })}
        />
        <Check label={t("import.standardize")} on={standardize} onToggle={(standardize) => choose({ standardize })} />
        <button type="button" class="primary" id="use-table" disabled={!targets.length || !isCurrent} onClick={start}>
          {t("import.use")}
        </button>
      </div>
    </>
  );
}

/** A workbook's refusal lists its sheets, so that another can be tried. */
function sheetsIn(error: unknown): string[] {
  const listed = error instanceof Refused ? error.faults[0].ctx.sheets : undefined;
  return listed === undefined ? [] : `${listed}`.split("\n");
}

function Table({ content }: { content: Blob }) {
  const [read, setRead] = useState<{ table?: ImportedTable; error: unknown }>({ error: null });
  const given = Object.entries(options.value).filter(([, value]) => value != null);
  const query = `${new URLSearchParams(given.map(([name, value]) => [name, `${value}`]))}`;
  useEffect(() => {
    let wanted = true;
    withProgress("wait.reading", (signal) => api<ImportedTable>(`/api/tables?${query}`, { body: content, signal }))
      .then((table) => wanted && setRead({ table, error: null }), (error) => wanted && setRead({ error }));
    return () => wanted = false;
  }, [query]);
  const { table, error } = read;
  return (
    <>
      <Problem error={error} />
      {table && <Columns key={table.id} table={table} />}
      <Reading guessed={table?.options} sheets={table?.sheets ?? sheetsIn(error)} />
    </>
  );
}

export function Import() {
  const current = file.value;
  return (
    <Dialog name="import">
      <div class={current ? "row" : "row drop"}>
        <FileButton id="table-file" label={t("import.choose")} onChoose={importTable} />
        <span class="hint">{current?.name || t("import.how")}</span>
      </div>
      {current && <Table key={current} content={current.content} />}
    </Dialog>
  );
}
