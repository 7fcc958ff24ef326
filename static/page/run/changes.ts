// Changing the set-up, and telling the user of any setting that the change forced on the way.
import { inFull } from "../format.ts";
import { t } from "../messages.ts";
import { send, whenCaughtUp } from "./session.ts";
import { parts } from "./shown.ts";
import { notice } from "./view.ts";
import type { Training } from "../generated.ts";

interface Change {
  network?: object;
  data?: object;
  training?: Partial<Training>;
  keep_weights?: boolean;
}

/** The settings that the server may fit to a change. Each is named by the message `setup.<name>`. */
function settings(): Record<string, string | number> {
  const { network } = parts.scene.value!, { training } = parts.settings.value!;
  const { rule, loss, rate, momentum, batch, reduce, order } = training;
  const output = (network.kind === "layered" ? network.layers.at(-1)! : network).activation;
  return { output, rule, loss, rate, momentum, batch, reduce, order, first_sample: training.first_sample + 1 };
}

function worded([name, value]: [string, string | number]): string {
  const table = { output: "activation", batch: "setup" }[name] ?? name;
  const shown = typeof value === "number" ? inFull(value) : t(`${table}.${value}`);
  return t("notice.setting", { name: t(`setup.${name}`), value: shown });
}

function tellOfForced(before: ReturnType<typeof settings>, asked: string[]) {
  const forced = Object.entries(settings()).filter(([name, value]) => value !== before[name] && !asked.includes(name));
  if (!forced.length) return;
  const earlier = notice.value;
  const said = () => t("notice.forced_too", { settings: forced.map(worded).join("; ") });
  notice.value = { text: () => earlier ? `${said()} ${earlier.text()}` : said(), bad: false };
}

/** `wanted` is called once all earlier changes are on screen, so it may build on them. */
export const change = (wanted: () => Change) =>
  whenCaughtUp(async () => {
    const before = settings(), given = wanted();
    await send({ do: "change", ...given });
    tellOfForced(before, given.network ? ["output"] : Object.keys(given.training ?? {}));
  });
