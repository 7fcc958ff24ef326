// On a phone the page is one long column, and scrolls by itself to what has just changed. A wide page does not scroll.
import { computed } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { lessonPlace, lessonStep } from "../run/shown.ts";
import { settingUp } from "../run/view.ts";
import { isWalked, watching } from "../run/watching.ts";

const lessonName = computed(() => lessonPlace.value?.name);

/** Where the lesson has led a worked step to, once it is past its opening. */
const ledTo = computed(() => {
  const place = lessonPlace.value;
  if (!place || !lessonStep.value || place.status === "astray" || watching.value || isWalked.value) return null;
  return place.step || place.status === "done" ? `${place.name} ${place.step} ${place.status}` : null;
});

export function useScrolling() {
  // The stage is at the top, and the button that changed the view or the lesson may be far below.
  useEffect(() => {
    if (!settingUp.peek()) scrollTo(0, 0);
  }, [watching.value, lessonName.value]);

  // The bars at the top make way, so that the lesson's words, the figure and the formula share the screen.
  useEffect(() => {
    if (!ledTo.value || settingUp.peek()) return;
    const parts = [...document.querySelectorAll("#lesson-place, #centre")];
    scrollBy(0, Math.min(...parts.map((part) => part.getBoundingClientRect().top)));
  }, [ledTo.value]);
}
