// A phone's numeric keyboard may have no minus, and hides the diagram, so the page has its own.
import { localise, t } from "../page/messages.ts";
import type { Seat } from "./seat.ts";

export function Keypad({ seat }: { seat: Seat }) {
  const name = seat.active.value, shown = seat.text(name);
  // Only the eraser changes a checked value. Any other key starts a new number.
  const draft = seat.drafts.value[name] ?? "";
  const key = (face: string, text: string, label?: string) => (
    <button
      key={face}
      type="button"
      aria-label={label}
      data-repeats
      onClick={() => seat.type(name, text.slice(0, 20))}
    >
      {face}
    </button>
  );
  const digits = (faces: string) => [...faces].map((digit) => key(digit, draft + digit));
  const mark = localise("."), pointed = /[.,]/.test(draft) ? draft : draft + (/\d/.test(draft) ? "" : "0") + mark;
  return (
    <div class="keypad">
      {digits("123")}
      {key("±", /^[−-]/.test(draft) ? draft.slice(1) : `−${draft}`, t("practice.student.sign"))}
      {key("⌫", shown.slice(0, -1), t("practice.student.erase"))}
      {digits("456")}
      {key(mark, pointed, t("practice.student.mark"))}
      <button type="button" class="primary" onClick={() => seat.check()}>{t("practice.student.check")}</button>
      {digits("7890")}
    </div>
  );
}
