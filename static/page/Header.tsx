// The top bar: the lesson, and the ways into everything that opens on demand.
import { computed } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { published } from "./base.ts";
import { Icon, IconButton } from "./Icon.tsx";
import { LanguageSwitch } from "./LanguageSwitch.tsx";
import { LessonPicker } from "./lesson/Gallery.tsx";
import { Digits } from "./Look.tsx";
import { t } from "./messages.ts";
import { retrace } from "./run/moves.ts";
import { hasWorksheet, whyNot } from "./run/offer.ts";
import { desk, isOwner, state } from "./run/shown.ts";
import { dialog, type DialogName, settingUp } from "./run/view.ts";

const followers = computed(() => isOwner.value ? state.value?.followers ?? 0 : 0);
const hasRun = computed(() => state.value !== null);

const left = { undo: computed(() => desk.value?.undos), redo: computed(() => desk.value?.redos) };

const Retrace = ({ way }: { way: "undo" | "redo" }) => (
  <IconButton
    id={way}
    name={way}
    label={t(`keys.${way}`)}
    disabled={!left[way].value}
    onClick={() => retrace(way)}
  />
);

interface OpenerProps {
  name: DialogName;
  disabled?: boolean;
  title?: string;
  children?: ComponentChildren;
}

const Opener = ({ name, disabled = !hasRun.value, title, children }: OpenerProps) => (
  <button
    type="button"
    id={`open-${name}`}
    class="quiet"
    {...{ disabled, title }}
    onClick={() => dialog.value = name}
  >
    {t(`top.${name}`)}
    {children}
  </button>
);

export const Header = () => (
  <header>
    <h1>Chalknet</h1>
    <LessonPicker />
    {isOwner.value && (
      <div id="trail" class="row" data-repeats>
        <Retrace way="undo" />
        <Retrace way="redo" />
      </div>
    )}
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
      <Opener name="worksheet" disabled={!hasWorksheet.value} title={whyNot("worksheet.html")} />
      {!published && <Opener name="practice" />}
    </div>
    <div class="row wide-only end">
      <Digits />
      <Opener name="share">
        {followers.value > 0 && (
          <span id="followers" class="badge" title={t("follow.count", { count: followers.value })}>
            {followers.value}
          </span>
        )}
      </Opener>
    </div>
    <LanguageSwitch />
    <IconButton id="open-menu" name="menu" label={t("top.menu")} onClick={() => dialog.value = "menu"} />
  </header>
);
