// The board under the diagram: the current beat's arithmetic and its sentence.
import { useLayoutEffect, useRef } from "preact/hooks";
import { count, percent, show } from "./format.ts";
import { Lines, spokenLine } from "./Lines.tsx";
import { inLanguage, language, t } from "./messages.ts";
import { step } from "./run/moves.ts";
import { beat, digits, isOwner, lesson, parts, question, racing, resultHidden, state, updates } from "./run/shown.ts";
import { diagramSize, projector } from "./run/view.ts";

const SMALLEST_TYPE = 14;

function Progress() {
  const { epochs, error, test_error } = state.value!, score = parts.insight.value?.test ?? parts.insight.value?.train;
  const figures = [
    [t("run.epochs"), count(epochs)],
    [t("run.error"), show(error, digits.value)],
    test_error !== null && [t("run.test_error"), show(test_error, digits.value)],
    score && [t(parts.insight.value?.test ? "score.test" : "score.train"), percent(score.accuracy)],
  ];
  return (
    <dl class="progress">
      {figures.map((figure) =>
        figure && (
          <div key={figure[0]}>
            <dt>{figure[0]}</dt>
            <dd>{figure[1]}</dd>
          </div>
        )
      )}
    </dl>
  );
}

function Opening() {
  const summary = inLanguage(lesson.value?.summary ?? {});
  const credit = !parts.settings.value!.edits.length && inLanguage(lesson.value?.credit ?? {});
  return (
    <>
      {summary && <p class="note">{summary}</p>}
      {credit && <p class="credit">{credit}</p>}
    </>
  );
}

export function Board() {
  const now = beat.value, board = useRef<HTMLElement>(null);
  const { about, edits, training } = parts.settings.value!;
  const asPrinted = !updates.value && !about.altered && !edits.length;
  const opening = !updates.value && now?.index === 0;
  const note = asPrinted && !resultHidden.value && lesson.value?.notes.find((each) => each.beat === now?.index);

  // The type is as large as fits; a very long sum scrolls, from its first line.
  useLayoutEffect(() => {
    const element = board.current!;
    let size = projector.value ? 28 : diagramSize.value[0] < 560 ? 19 : 24;
    for (;;) {
      element.style.fontSize = `${size}px`;
      const excess = (element.scrollHeight - 1) / element.clientHeight;
      if (excess <= 1 || size <= SMALLEST_TYPE) break;
      size = Math.max(SMALLEST_TYPE, Math.min(size - 1, Math.round(size / Math.sqrt(excess))));
    }
    element.scrollTop = 0;
  }, [now, language.value, projector.value, diagramSize.value, question.value, lesson.value]);

  return (
    <section
      id="board"
      class={training.optimizer !== "sgd" ? "deepest" : parts.scene.value!.network.kind === "recurrent" ? "deeper" : ""}
      ref={board}
      aria-label={t("board.label")}
      tabIndex={0}
      data-beat={now?.index}
      data-updates={now ? updates.value : undefined}
    >
      {racing.value && <Progress />}
      {racing.value && <p class="sentence">{t("board.racing")}</p>}
      {now && (
        <div class="lines">
          <Lines of={resultHidden.value ? question.value!.formulas : now.lines} />
          {opening && isOwner.value && !projector.value && (
            <button
              type="button"
              class="primary begin"
              onClick={() => step(false, "beat")}
            >
              {t("board.begin")}
            </button>
          )}
        </div>
      )}
      {resultHidden.value && (
        <div class="lines givens">
          <Lines of={question.value!.givens} />
        </div>
      )}
      {now && !resultHidden.value && <p class="sentence">{t(now.sentence, now.values)}</p>}
      {opening && !about.altered && <Opening />}
      {note && <p class="note">{inLanguage(note.text)}</p>}
    </section>
  );
}

/** What a screen reader hears at each beat. */
export function Announcer() {
  const now = beat.value;
  const text = resultHidden.value
    ? t("question.open")
    : now && [t(now.sentence, now.values), ...now.lines.map(spokenLine)].join("; ");
  return <div id="announcer" class="unseen" role="status">{text}</div>;
}
