import { useLayoutEffect, useRef } from "preact/hooks";
import { language } from "../messages.ts";
import { diagramRoom, projector } from "../run/view.ts";
import { rem } from "../useSize.ts";

const SMALLEST_TYPE = 14, LARGER_PROJECTED = 4;

/** A ref for a box whose type is as large as fits, anew whenever `contents` change. What still does not fit scrolls. */
export function useFittedType<T extends HTMLElement>(contents: unknown[], onPhone = 20, onDesktop = 26) {
  const box = useRef<T>(null);
  useLayoutEffect(() => {
    const element = box.current!;
    function fits(size: number) {
      element.style.fontSize = rem(size);
      return element.scrollHeight <= element.clientHeight + 1 && element.scrollWidth <= element.clientWidth + 1;
    }
    let low = SMALLEST_TYPE;
    let high = diagramRoom.value.size[0] < 560 ? onPhone : onDesktop + (projector.value ? LARGER_PROJECTED : 0);
    if (!fits(high)) {
      while (high - low > 1) {
        const middle = (low + high) >> 1;
        [low, high] = fits(middle) ? [middle, high] : [low, middle];
      }
      element.style.fontSize = rem(low);
    }
    element.scrollTop = 0;
  }, [...contents, language.value, projector.value, diagramRoom.value]);
  return box;
}
