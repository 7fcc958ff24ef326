import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { language } from "../messages.ts";
import { diagramRoom, projector } from "../run/view.ts";
import { rem } from "../useSize.ts";

const SMALLEST_TYPE = 14, LARGER_PROJECTED = 4;

/** A ref for a box whose type is as large as fits, anew whenever `contents` change. What still does not fit scrolls. */
export function useFittedType<T extends HTMLElement>(contents: unknown[], onPhone = 20, onDesktop = 26) {
  const box = useRef<T>(null), setting = [language.value, projector.value, diagramRoom.value, onPhone, onDesktop];
  // Each try costs a layout, so contents of about one length begin at the size that the last of them took.
  const found = useMemo(() => new Map<number, number>(), setting);
  useLayoutEffect(() => {
    const element = box.current!;
    function fits(size: number) {
      element.style.fontSize = rem(size);
      return element.scrollHeight <= element.clientHeight + 1 && element.scrollWidth <= element.clientWidth + 1;
    }
    let low = SMALLEST_TYPE;
    const length = Math.round(6 * Math.log(1 + element.textContent!.length));
    const largest = diagramRoom.value.size[0] < 560 ? onPhone : onDesktop + (projector.value ? LARGER_PROJECTED : 0);
    let high = found.get(length) ?? largest;
    if (!fits(high)) {
      while (high - low > 1) {
        const middle = (low + high) >> 1;
        [low, high] = fits(middle) ? [middle, high] : [low, middle];
      }
      element.style.fontSize = rem(low);
      found.set(length, low);
    }
    element.scrollTop = 0;
  }, [...contents, ...setting]);
  return box;
}
