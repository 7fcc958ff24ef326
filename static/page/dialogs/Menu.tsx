import { published, urlOf } from "../base.ts";
import { toggleProjector } from "../keyboard.ts";
import { goToStep } from "../lesson/steps.ts";
import { ownLessons } from "../lessons.ts";
import { Digits, Theme } from "../Look.tsx";
import { t } from "../messages.ts";
import { hasWorksheet } from "../run/offer.ts";
import { desk, isOwner, lesson, resultHidden, state } from "../run/shown.ts";
import { dialog, type DialogName, settingUp, showsNotes } from "../run/view.ts";
import { ask } from "../run/moves.ts";
import { closeDialog, Dialog } from "./Dialog.tsx";

export function Menu() {
  const action = (name: string, run: () => unknown, disabled = !state.value) => (
    <button type="button" id={`menu-${name}`} disabled={disabled} onClick={() => (closeDialog(), run())}>
      {t(`top.${name}`)}
    </button>
  );
  const opener = (name: DialogName, disabled?: boolean) => action(name, () => dialog.value = name, disabled);
  const stepsAreAway = isOwner.value && lesson.value && desk.value?.steps_away;
  return (
    <Dialog name="menu">
      <div class="stack tight">
        <div class="narrow-only stack tight">
          {action("setup", () => settingUp.value = true)}
          {opener("worksheet", !hasWorksheet.value)}
          {!published && opener("practice")}
          {opener("share")}
          <hr />
        </div>
        {action("projector", toggleProjector)}
        {!published && action("ask", ask, !state.value || !isOwner.value || resultHidden.value)}
        {stepsAreAway && action("show_steps", () => goToStep(0))}
        {!showsNotes.value && action("show_notes", () => showsNotes.value = true)}
        {opener("bookmarks")}
        <hr />
        {opener("runs", false)}
        {ownLessons.value && opener("lessons", false)}
        {opener("import")}
        {opener("export", !state.value || resultHidden.value)}
        <hr />
        <div class="narrow-only stack">
          <Digits />
        </div>
        <Theme />
        {opener("keys", false)}
        {!published && <a class="button" href={urlOf("/docs")} target="_blank" rel="noopener">{t("top.api")}</a>}
      </div>
    </Dialog>
  );
}
