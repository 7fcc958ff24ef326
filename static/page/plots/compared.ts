// What runs are called where several are drawn together.
import type { Compared } from "../generated.ts";
import { lessonTitle } from "../lessons.ts";
import { t } from "../messages.ts";
import { label } from "../run/differences.ts";
import { parts } from "../run/shown.ts";

export function nameOf({ name, lesson, shape, related, differences }: Compared) {
  if (related) return label(differences) || t("runs.original");
  return [name || lessonTitle(lesson) || shape, label(differences)].filter(Boolean).join(": ");
}

export const ownName = () =>
  [t("curve.this_run"), label(parts.comparison.value?.differences ?? [])].filter(Boolean).join(": ");
