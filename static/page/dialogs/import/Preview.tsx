// The table's first and last rows, under the role and the kind of each column.
import { useEffect, useRef } from "preact/hooks";
import { Select } from "../../fields.tsx";
import { inFull } from "../../format.ts";
import type { Choice, ImportedTable } from "../../generated.ts";
import { t } from "../../messages.ts";
import { assign, choose, chosen, keysOf, type Role, titleOf } from "./choices.ts";

const FIRST_ROWS = 5, LAST_ROWS = 3;

function remark(table: ImportedTable, choice: Choice, n: number, role: Role): string {
  const { missing } = table.columns[n], reason = choice.unused[n], words = choice.words[n];
  if (role === "unused") return reason ? t(`unused.${reason}`) : "";
  if (words) return t("import.words", words);
  return missing ? t(role === "input" ? "import.filled" : "import.missing", { missing }) : "";
}

export function Preview({ table, choice, roles }: { table: ImportedTable; choice: Choice; roles: Role[] }) {
  const scroller = useRef<HTMLDivElement>(null), keys = keysOf(table);
  useEffect(() => {
    const target = scroller.current!.querySelector<HTMLElement>("th.target"), box = scroller.current!;
    if (target) box.scrollLeft += Math.max(0, target.getBoundingClientRect().right - box.getBoundingClientRect().right);
  }, [table]);

  const known = [...table.preview, ...table.last_rows], hidden = table.rows - FIRST_ROWS - LAST_ROWS;
  const rows = (some: typeof known) =>
    some.map((row, n) => (
      <tr key={n}>
        {row.map((cell, column) => (
          <td key={column} class={roles[column]}>{typeof cell === "number" ? inFull(cell) : cell ?? "—"}</td>
        ))}
      </tr>
    ));
  return (
    <div class="scroller" ref={scroller} tabIndex={0} role="group" aria-label={t("import.preview")}>
      <table id="preview">
        <thead>
          <tr>
            {table.columns.map(({ kind }, n) => {
              const title = titleOf(table, n);
              return (
                <th key={keys[n]} scope="col" class={roles[n]}>
                  <div class="stack tight">
                    <span title={title}>{title}</span>
                    <Select
                      label={t("import.role_of", { title })}
                      words="import.role"
                      options={["input", "target", "unused"]}
                      value={roles[n]}
                      onChoose={(role) => assign(table, choice, n, role)}
                    />
                    <Select
                      label={t("import.kind_of", { title })}
                      words="import.kind"
                      options={["number", "text"]}
                      value={choice.guess.kinds[n] ?? kind}
                      onChoose={(to) => choose({ kinds: { ...chosen.value.kinds, [keys[n]]: to } })}
                    />
                    <span class="hint">{remark(table, choice, n, roles[n])}</span>
                  </div>
                </th>
              );
            })}
          </tr>
        </thead>
        <tbody>{rows(hidden > 1 ? known.slice(0, FIRST_ROWS) : known)}</tbody>
        {hidden > 1 && (
          <tbody>
            <tr>
              <td colSpan={roles.length} class="hint">
                <span class="between">{t("import.between", { rows: hidden })}</span>
              </td>
            </tr>
            {rows(known.slice(-LAST_ROWS))}
          </tbody>
        )}
      </table>
    </div>
  );
}
