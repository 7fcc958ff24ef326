// Words what tells a run from the others of its descent: "η = 0.01 from update 896".
import { inFull } from "../format.ts";
import { has, t } from "../messages.ts";
import type { Difference } from "../generated.ts";

const MOST = 3;

function worded({ what, value, updates }: Difference): string {
  const choice = (name: string) => has(`${what}.${name}`) ? t(`${what}.${name}`) : name;
  const text = typeof value === "number" ? inFull(value) : value.split(" ").map(choice).join(", ");
  const said = has(`differs.${what}`) ? t(`differs.${what}`, { value: text, count: value }) : text;
  return updates ? t("differs.from", { what: said, updates }) : said;
}

/** Empty if nothing differs. Of many differences, the first and the latest are given. */
export function label(differences: Difference[]): string {
  const all = differences.map(worded);
  return (all.length > MOST ? [all[0], "…", ...all.slice(1 - MOST)] : all).join("; ");
}
