// The top bar: the lesson, and the ways into everything that opens on demand.
import { computed, signal } from "@preact/signals";
import { api } from "./api.ts";
import { Icon, IconButton } from "./Icon.tsx";
import { LanguageSwitch } from "./LanguageSwitch.tsx";
import { inLanguage, t } from "./messages.ts";
import { complain } from "./run/feedback.ts";
import { startLesson } from "./run/session.ts";
import { digits, isOwner, parts, resultHidden, state } from "./run/shown.ts";
import { chosenDigits, dialog, settingUp } from "./run/view.ts";
import type { LessonEntry } from "./generated.ts";

const lessons = signal<LessonEntry[]>([]);
export const loadLessons = () => api<LessonEntry[]>("/api/lessons").then((all) => lessons.value = all, complain);
export const lessonTitle = (name?: string | null) =>
  inLanguage(lessons.value.find((lesson) => lesson.name === name)?.title);

const followers = computed(() => isOwner.value ? state.value?.followers ?? 0 : 0);
const hasRun = computed(() => state.value !== null);

function Lessons() {
  const about = parts.settings.value?.about, title = lessonTitle(about?.lesson);
  const own = !about || about.name || about.altered || !title;
  const groups = [...new Set(lessons.value.map(({ group }) => group))];
  return (
    <select
      id="lesson"
      aria-label={t("top.lesson")}
      value={own ? "" : about.lesson!}
      onChange={({ currentTarget: select }) => {
        startLesson(select.value).catch(complain);
        if (!select.matches(":focus-visible")) select.blur();
      }}
    >
      {own && <option value="">{about ? about.name || t("top.own") : t("top.lesson")}</option>}
      {groups.map((group) => (
        <optgroup key={group} label={t(`group.${group}`)}>
          {lessons.value.filter((lesson) => lesson.group === group).map(({ name, title }) => (
            <option key={name} value={name}>{inLanguage(title)}</option>
          ))}
        </optgroup>
      ))}
    </select>
  );
}

export const Digits = () => (
  <label class="row digits">
    {t("top.digits")}
    <select value={digits.value} onChange={(event) => chosenDigits.value = Number(event.currentTarget.value)}>
      {[1, 2, 3, 4, 5, 6, 7, 8, 9].map((n) => <option key={n} value={n}>{n}</option>)}
    </select>
  </label>
);

export const Header = () => (
  <header>
    <h1>Chalknet</h1>
    <Lessons />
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
        disabled={!hasRun.value || resultHidden.value}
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
