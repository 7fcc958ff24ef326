// The top bar: the lesson, and the ways into everything that opens on demand.
import { computed } from "@preact/signals";
import { published } from "./base.ts";
import { Icon, IconButton } from "./Icon.tsx";
import { LanguageSwitch } from "./LanguageSwitch.tsx";
import { LessonPicker } from "./lesson/Gallery.tsx";
import { Digits } from "./Look.tsx";
import { t } from "./messages.ts";
import { retrace } from "./run/moves.ts";
import { whyNot } from "./run/offer.ts";
import { desk, isOwner, resultHidden, state } from "./run/shown.ts";
import { dialog, settingUp } from "./run/view.ts";

const followers = computed(() => isOwner.value ? state.value?.followers ?? 0 : 0);
const hasRun = computed(() => state.value !== null);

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
    <LessonPicker />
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
      {!published && (
        <button
          type="button"
          id="open-practice"
          class="quiet"
          disabled={!hasRun.value}
          onClick={() => dialog.value = "practice"}
        >
          {t("top.practice")}
        </button>
      )}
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
