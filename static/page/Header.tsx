// The top bar: the lesson, and the ways into everything that opens on demand.
import { computed } from "@preact/signals";
import { Icon, IconButton } from "./Icon.tsx";
import { LanguageSwitch } from "./LanguageSwitch.tsx";
import { lessons, lessonTitle, ownLessons } from "./lessons.ts";
import { Digits } from "./Look.tsx";
import { inLanguage, t } from "./messages.ts";
import { complain } from "./run/feedback.ts";
import { retrace } from "./run/moves.ts";
import { whyNot } from "./run/offer.ts";
import { startLesson } from "./run/session.ts";
import { desk, isOwner, parts, resultHidden, state } from "./run/shown.ts";
import { dialog, settingUp } from "./run/view.ts";

const followers = computed(() => isOwner.value ? state.value?.followers ?? 0 : 0);
const hasRun = computed(() => state.value !== null);

// No file can have this name.
const MANAGE = "/";

function Lessons() {
  const about = parts.settings.value?.about, title = lessonTitle(about?.lesson);
  const own = !about || about.name || about.altered || !title, edited = Boolean(parts.settings.value?.edits.length);
  const value = own || edited ? "" : about.lesson!;
  const damaged = ownLessons.value?.filter(({ problem }) => problem).length;
  const groups = [...new Set(lessons.value.map(({ group }) => group))];
  return (
    <select
      id="lesson"
      aria-label={t("top.lesson")}
      value={value}
      onChange={({ currentTarget: select }) => {
        const chosen = select.value;
        const putBack = (error: unknown) => (select.value = value, complain(error));
        if (chosen === MANAGE) [select.value, dialog.value] = [value, "lessons"];
        else startLesson(chosen).catch(putBack);
        if (!select.matches(":focus-visible")) select.blur();
      }}
    >
      {own && <option value="">{about ? about.name || t("top.own") : t("top.lesson")}</option>}
      {!own && edited && <option value="">{t("own.changed", { title })}</option>}
      {groups.map((group) => (
        <optgroup key={group} label={t(`group.${group}`)}>
          {lessons.value.filter((lesson) => lesson.group === group).map(({ name, title }) => (
            <option key={name} value={name}>{inLanguage(title)}</option>
          ))}
        </optgroup>
      ))}
      {Boolean(damaged) && <option value={MANAGE}>{t("own.damaged", { count: damaged! })}</option>}
    </select>
  );
}

const undos = computed(() => desk.value?.undos), redos = computed(() => desk.value?.redos);
const Trail = () =>
  isOwner.value
    ? (
      <div id="trail" class="row" data-repeats>
        <IconButton
          id="undo"
          name="undo"
          label={t("keys.undo")}
          disabled={!undos.value}
          onClick={() => retrace("undo")}
        />
        <IconButton
          id="redo"
          name="redo"
          label={t("keys.redo")}
          disabled={!redos.value}
          onClick={() => retrace("redo")}
        />
      </div>
    )
    : null;

export const Header = () => (
  <header>
    <h1>Chalknet</h1>
    <Lessons />
    <Trail />
    <div class="row wide-only">
      <button
        type="button"
        id="open-setup"
        class="quiet"
        disabled={!hasRun.value}
        aria-pressed={settingUp.value}
        onClick={() => settingUp.value = !settingUp.value}
      >
        <Icon name="sliders" /> {t("top.setup")}
      </button>
      <button
        type="button"
        id="open-worksheet"
        class="quiet"
        disabled={!hasRun.value || resultHidden.value || Boolean(whyNot("worksheet.html"))}
        title={whyNot("worksheet.html")}
        onClick={() => dialog.value = "worksheet"}
      >
        {t("top.worksheet")}
      </button>
    </div>
    <div class="row wide-only end">
      <Digits />
      <button
        type="button"
        id="open-share"
        class="quiet"
        disabled={!hasRun.value}
        onClick={() => dialog.value = "share"}
      >
        {t("top.share")}
        {followers.value > 0 && (
          <span id="followers" class="badge" title={t("follow.count", { count: followers.value })}>
            {followers.value}
          </span>
        )}
      </button>
    </div>
    <LanguageSwitch />
    <IconButton id="open-menu" name="menu" label={t("top.menu")} onClick={() => dialog.value = "menu"} />
  </header>
);
