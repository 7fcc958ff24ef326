// The recurrent network's two choices: which picture is the large one, and which way its gradient is worked out.
import { t } from "../messages.ts";
import { act } from "../run/session.ts";
import { parts } from "../run/shown.ts";
import { folded } from "../run/view.ts";

interface Props<Option> {
  label: string;
  options: [Option, string][];
  value: Option;
  choose(option: Option): void;
}

function Switch<Option>({ label, options, value, choose }: Props<Option>) {
  return (
    <div class="switch" role="group" aria-label={label}>
      {options.map(([option, key]) => (
        <button
          key={key}
          type="button"
          id={key.replace(".", "-")}
          aria-pressed={option === value}
          onClick={() => choose(option)}
        >
          {t(key)}
        </button>
      ))}
    </div>
  );
}

export function Tools() {
  const { notation } = parts.settings.value!.about;
  return (
    <div class="figure-tools">
      <Switch
        label={t("diagram.label")}
        options={[[false, "picture.unrolled"], [true, "picture.folded"]]}
        value={folded.value}
        choose={(to) => folded.value = to}
      />
      <span class="hint" aria-hidden="true">{t("route.label")}</span>
      <Switch
        label={t("route.label")}
        options={[["backward", "route.backward"], ["forward", "route.forward"]]}
        value={notation.route}
        choose={(route) => act({ do: "describe", notation: { ...notation, route } })}
      />
    </div>
  );
}
