// How this browser shows things: the number of digits, and the theme.
import { Choice } from "./fields.tsx";
import { t } from "./messages.ts";
import { digits, lessonsDigits } from "./run/shown.ts";
import { chosenDigits, theme } from "./run/view.ts";

export const Digits = () => (
  <label class="field digits chooser">
    <span>{t("top.digits")}</span>
    <b aria-hidden="true">{digits.value}</b>
    <select
      value={chosenDigits.value ?? ""}
      onChange={(event) => chosenDigits.value = +event.currentTarget.value || null}
    >
      <option value="">{t("look.as_in_lesson", { digits: lessonsDigits.value })}</option>
      {[1, 2, 3, 4, 5, 6, 7, 8, 9].map((n) => <option key={n} value={n}>{n}</option>)}
    </select>
  </label>
);

export const Theme = () => (
  <Choice
    id="theme"
    label={t("look.theme")}
    words="look"
    options={["system", "paper", "chalkboard"] as const}
    value={theme.value}
    onChoose={(to) => theme.value = to}
  />
);
