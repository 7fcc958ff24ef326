// The run from its start to its head, with its bookmarks, and where the cursor is.
import { useRef, useState } from "preact/hooks";
import { refusal } from "./api.ts";
import { shownError } from "./board/Result.tsx";
import { NumberInput } from "./fields.tsx";
import { IconButton } from "./Icon.tsx";
import { t } from "./messages.ts";
import { WholeError } from "./Transport.tsx";
import { bookmarkHere, placeInWords, seek, toggleBookmark } from "./run/moves.ts";
import { goToEpoch } from "./run/playing.ts";
import { numbers, parts, state } from "./run/shown.ts";
import { watching } from "./run/watching.ts";

function Marks() {
  const { head, beats } = state.value!, here = bookmarkHere();
  return (
    <>
      {parts.settings.value!.about.bookmarks.map((mark) => {
        const name = mark.label || placeInWords(mark);
        const share = Math.min(1, (mark.updates + mark.beat / beats) / (head || 1));
        return (
          <button
            key={`${mark.updates} ${mark.beat}`}
            type="button"
            class={mark.updates > head ? "mark unreached" : "mark"}
            style={`--share:${share}`}
            title={name}
            aria-label={name}
            onClick={() => seek(mark)}
          >
            {mark === here && mark.label && <span id="bookmark-label">{mark.label}</span>}
          </button>
        );
      })}
    </>
  );
}

/** A click on it opens a field for the epoch to go to. Beside a step, the whole error would give results away. */
function Where({ words }: { words: string }) {
  const [isTyping, setTyping] = useState(false), { epochs, error } = state.value!;
  function go(to: number) {
    if (to < 0) throw refusal("greater_than_equal", { ge: 0 });
    return goToEpoch(to);
  }
  return (
    <div id="where">
      {isTyping
        ? (
          <label class="row">
            {t("timeline.go")}
            <NumberInput
              focused
              whole
              id="epoch"
              label={t("timeline.go")}
              value={epochs}
              onCommit={go}
              onDone={() => setTyping(false)}
            />
          </label>
        )
        : (
          <button type="button" class="quiet" title={t("timeline.go")} onClick={() => setTyping(true)}>
            <span>
              {words}
              {watching.value && parts.scene.value!.data.has_targets && (
                <>
                  {" · "}
                  <WholeError />
                  {`\u00a0=\u00a0${shownError(error)}`}
                </>
              )}
            </span>
          </button>
        )}
    </div>
  );
}

export function Timeline() {
  const { updates, head, epochs } = state.value!;
  const [dragged, setDragged] = useState<number | null>(null), wanted = useRef<number | null>(null);

  // One seek at a time; whatever the thumb passes in the meantime is skipped.
  async function drag(to: number) {
    const isSeeking = wanted.current !== null;
    wanted.current = to;
    setDragged(to);
    if (isSeeking) return;
    let sent;
    do {
      sent = wanted.current;
      await seek({ updates: sent, beat: 0 });
    } while (sent !== wanted.current);
    wanted.current = null;
    setDragged(null);
  }

  const learns = parts.scene.value!.learning !== "none"; // or else it only walks from sample to sample
  const words = [
    learns && t("run.done", { epochs, updates }),
    !(learns && watching.value) && numbers.value && t("run.sample", { sample: numbers.value.index + 1 }),
  ].filter(Boolean).join(" · ");
  const bookmarked = bookmarkHere();
  return (
    <div id="timeline">
      <IconButton
        id="bookmark"
        name="bookmark"
        class={bookmarked ? "quiet on" : "quiet"}
        label={bookmarked?.label || t("keys.bookmark")}
        onClick={toggleBookmark}
      />
      <div class="track">
        <input
          type="range"
          aria-label={t("run.timeline")}
          aria-valuetext={words}
          min={0}
          max={head}
          disabled={!head}
          value={dragged ?? updates}
          style={`--share:${(dragged ?? updates) / (head || 1)}`}
          onInput={(event) => drag(Number(event.currentTarget.value))}
        />
        <Marks />
      </div>
      <Where words={words} />
    </div>
  );
}
