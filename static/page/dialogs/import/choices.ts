// The file being imported and all that its owner has said of it. It outlives the dialog, and a new reading of the file.
import { signal } from "@preact/signals";
import { refusal } from "../../api.ts";
import type { Choice, ImportedTable, ReadOptions, Roles } from "../../generated.ts";
import { t } from "../../messages.ts";
import { complain } from "../../run/feedback.ts";
import { dialog } from "../../run/view.ts";

export type Role = "input" | "target" | "unused";
export type Kind = Roles["kinds"][string];

/** Columns go by `keysOf`, so that a choice stays with its column when others come or go. */
interface Chosen {
  targets?: string[];
  roles: Record<string, "input" | "unused">;
  kinds: Record<string, Kind>;
  test?: number;
  /** Set when the target is a series, to be forecast from so many of its own last values. */
  window?: number;
  standardize: boolean;
}

const NOTHING_CHOSEN: Chosen = { roles: {}, kinds: {}, standardize: true };
// The server refuses far less. This only keeps a film dropped by mistake out of memory.
const MOST_COPIED_BYTES = 200e6;

export const file = signal<{ name: string; content: Blob } | null>(null);
export const options = signal<Partial<ReadOptions>>({});
export const chosen = signal(NOTHING_CHOSEN);

/** The bytes are copied: a browser will not read a file again once it has been saved over. */
export async function importTable(given: Blob) {
  const name = given instanceof File ? given.name : "";
  let content = given;
  try {
    if (given.size < MOST_COPIED_BYTES) content = new Blob([await given.arrayBuffer()]);
  } catch {
    return complain(refusal("file_unreadable", { name }));
  }
  const isCorrected = name !== "" && name === file.value?.name;
  options.value = isCorrected ? { sheet: options.value.sheet, decimal: options.value.decimal } : {};
  if (!isCorrected) chosen.value = NOTHING_CHOSEN;
  file.value = { name, content };
  dialog.value = "import";
}

export const choose = (change: Partial<Chosen>) => chosen.value = { ...chosen.value, ...change };

export const titleOf = (table: ImportedTable, n: number) =>
  table.columns[n].name || t("import.column", { column: n + 1 });

/** Each column's name, with the count of namesakes before it. */
export function keysOf(table: ImportedTable): string[] {
  const seen = new Map<string, number>();
  return table.columns.map(({ name }) => {
    seen.set(name, (seen.get(name) ?? 0) + 1);
    return `${seen.get(name)} ${name}`;
  });
}

/** The targets and kinds that were chosen, by index. The server guesses the rest around them. */
export function chosenIn(table: ImportedTable) {
  const keys = keysOf(table), { targets, kinds } = chosen.value;
  const found = targets?.map((key) => keys.indexOf(key)).filter((n) => n >= 0);
  return {
    targets: found?.length === targets?.length ? found : undefined,
    kinds: Object.fromEntries(keys.flatMap((key, n) => key in kinds ? [[n, kinds[key]]] : [])),
  };
}

export function rolesOf(table: ImportedTable, { guess }: Choice): Role[] {
  const inputs = new Set(guess.inputs);
  if (chosen.value.window !== undefined) {
    return table.columns.map((_, n) => guess.targets.includes(n) ? "target" : "unused");
  }
  return keysOf(table).map((key, n) =>
    guess.targets.includes(n) ? "target" : chosen.value.roles[key] ?? (inputs.has(n) ? "input" : "unused")
  );
}

/** A chosen target replaces the guessed one, and joins any that were chosen before. */
export function assign(table: ImportedTable, choice: Choice, n: number, role: Role) {
  const keys = keysOf(table), { targets } = choice.guess;
  if (role === "target") return choose({ targets: [...chosenIn(table).targets ?? [], n].map((each) => keys[each]) });
  if (targets.includes(n)) choose({ targets: targets.filter((each) => each !== n).map((each) => keys[each]) });
  choose({ roles: { ...chosen.value.roles, [keys[n]]: role } });
}
