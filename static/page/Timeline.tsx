// The run from its start to its head, with its bookmarks, and where the cursor is.
import { useRef, useState } from "preact/hooks";
import { readNumber, show } from "./format.ts";
import { IconButton } from "./Icon.tsx";
import { t } from "./messages.ts";
import { WholeError } from "./Transport.tsx";
import { bookmarkHere, seek, toggleBookmark } from "./run/moves.ts";
import { goal } from "./run/goal.ts";
import { digits, numbers, parts, racing, resultHidden, state } from "./run/shown.ts";

export function Timeline() {
  const { updates, head, epochs, error, beats } = state.value!, { bookmarks } = parts.settings.value!.about;
  const [dragged, setDragged] = useState<number | null>(null), wanted = useRef<number | null>(null);

  // One seek at a time; whatever the thumb passes in the meantime is skipped.
  async function drag(to: number) {
    const idle = wanted.current === null;
    setDragged(wanted.current = to);
    if (!idle) return;
    for (let sent = null; sent !== wanted.current;) await seek({ updates: sent = wanted.current!, beat: 0 });
    setDragged(wanted.current = null);
  }

  const where = [
    t("run.done", { epochs, updates }),
    !racing.value && numbers.value && t("run.sample", { sample: numbers.value.index + 1 }),
  ].filter(Boolean).join(" · ");
  const bookmarked = bookmarkHere(), label = bookmarked?.label;
  // An error that has just got below the goal must not read as equal to it.
  let places = digits.value;
  while (places < 9 && error < (goal.value.error ?? 0) && readNumber(show(error, places))! >= goal.value.error!) {
    places++;
  }
  return (
    <div id="timeline">
      <IconButton
        id="bookmark"
        name="bookmark"
        class={bookmarked ? "quiet on" : "quiet"}
        label={label || t("keys.bookmark")}
        onClick={toggleBookmark}
      />
      {label && <span id="bookmark-label" title={label}>{label}</span>}
      <div class="track">
        {bookmarks.map((mark, n) => (
          <span
            key={n}
            class="mark"
            style={`left:calc(8px + (100% - 16px) * ${Math.min(1, (mark.updates + mark.beat / beats) / (head || 1))})`}
          />
        ))}
        <input
          type="range"
          aria-label={t("run.timeline")}
          aria-valuetext={where}
          min={0}
          max={head}
          disabled={!head}
          value={dragged ?? updates}
          onInput={(event) => drag(Number(event.currentTarget.value))}
        />
      </div>
      <p id="where">
        {where}
        {!resultHidden.value && (
          <span title={t("run.error")}>
            {" · "}
            <WholeError />
            {` = ${show(error, places)}`}
          </span>
        )}
      </p>
    </div>
  );
}
