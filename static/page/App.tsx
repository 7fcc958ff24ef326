// The page, put together.
import { computed } from "@preact/signals";
import { embedded, published } from "./base.ts";
import { Announcer } from "./board/Board.tsx";
import { Exports, Worksheet } from "./dialogs/Handouts.tsx";
import { Import } from "./dialogs/Import.tsx";
import { OwnLessons } from "./dialogs/Lessons.tsx";
import { Practice } from "./dialogs/Practice.tsx";
import { Runs } from "./dialogs/Runs.tsx";
import { Share } from "./dialogs/Share.tsx";
import { ShareStep } from "./dialogs/Links.tsx";
import { Bookmarks } from "./dialogs/Bookmarks.tsx";
import { Keys } from "./dialogs/Keys.tsx";
import { Menu } from "./dialogs/Menu.tsx";
import { EmbeddedHeader } from "./EmbeddedHeader.tsx";
import { Header } from "./Header.tsx";
import { IconButton } from "./Icon.tsx";
import { toggleProjector } from "./keyboard.ts";
import { Gallery } from "./lesson/Gallery.tsx";
import { StepEditor } from "./lesson/StepEditor.tsx";
import { t } from "./messages.ts";
import { Notices } from "./Notices.tsx";
import { startLesson } from "./run/session.ts";
import { failedParts, isOwner, parts, resultHidden, state } from "./run/shown.ts";
import { dialog, notice, projector, settingUp } from "./run/view.ts";
import { isWalked, watching } from "./run/watching.ts";
import { Setup } from "./setup/Setup.tsx";
import { Side } from "./side/Side.tsx";
import { Knobs } from "./stage/Knobs.tsx";
import { useScrolling } from "./stage/scrolling.ts";
import { Stage } from "./stage/Stage.tsx";
import { Timeline } from "./Timeline.tsx";
import { Following, Playing, Steps, Views } from "./Transport.tsx";

const DIALOGS = {
  worksheet: Worksheet,
  share: published ? ShareStep : Share,
  runs: Runs,
  lessons: OwnLessons,
  gallery: Gallery,
  steps: StepEditor,
  practice: Practice,
  export: Exports,
  import: Import,
  keys: Keys,
  bookmarks: Bookmarks,
  menu: Menu,
};
/** Without one of these parts, nothing of a run can be drawn. */
const ready = computed(() => Boolean(state.value && parts.scene.value && parts.settings.value && parts.weights.value));
const failed = computed(() => !ready.value && Boolean(notice.value?.bad || failedParts.value.length));

function Lost() {
  const reason = notice.peek()?.bad ? notice.peek()!.text() : t("error.not_shown");
  return (
    <main class="lost stack">
      <p id="lost" role="alert">{reason}</p>
      <button type="button" class="primary" onClick={() => startLesson("or")}>{t("notice.first_lesson")}</button>
    </main>
  );
}

const view = computed(() => watching.value ? "learn" : isWalked.value ? "work under-way" : "work");

/** A student cannot move the run until the answer is shown. */
const idle = computed(() => resultHidden.value && !isOwner.value ? "idle" : "");

function Run() {
  useScrolling();
  return (
    <main id="run" class={view}>
      <h2 class="unseen">{t("diagram.label")}</h2>
      <nav id="controls" aria-label={t("run.controls")}>
        <Views />
        <Steps />
        <Following />
        <Knobs />
        {projector.value && (
          <IconButton id="leave-projector" name="close" label={t("top.close")} onClick={toggleProjector} />
        )}
      </nav>

      {settingUp.value && <Setup />}
      <Stage />
      <Side />
      <div id="foot" class={idle}>
        <Playing />
        <Timeline />
      </div>
      <Announcer />
    </main>
  );
}

export function App() {
  const Open = dialog.value && DIALOGS[dialog.value];
  return (
    <div id="app" class={embedded ? "embedded" : projector.value ? "projector" : ""}>
      {embedded ? <EmbeddedHeader /> : <Header />}
      {ready.value ? <Run /> : failed.value ? <Lost /> : (
        <main class="lost">
          <progress aria-label={t("wait.starting")} />
        </main>
      )}
      {Open ? <Open /> : !failed.value && <Notices />}
    </div>
  );
}
