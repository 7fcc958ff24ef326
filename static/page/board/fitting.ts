import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { language } from "../messages.ts";
import { diagramRoom, projector } from "../run/view.ts";
import { rem } from "../useSize.ts";

const SMALLEST_TYPE = 14, LARGER_PROJECTED = 4, NARROW = 560;

/** Sets the type to `size`, or as much smaller as it takes to fit, and returns that. Each try costs a layout. */
function shrunkToFit(element: HTMLElement, size: number): number {
  element.style.fontSize = rem(size);
  if (size <= SMALLEST_TYPE) return size;
  const down = (element.clientHeight + 1) / element.scrollHeight,
    across = (element.clientWidth + 1) / element.scrollWidth;
  if (!(down < 1 || across < 1)) return size;
  // Lines that wrap grow taller as the square of their type, at most, so this guess is seldom too small.
  const guess = Math.floor(size * Math.min(Math.sqrt(down), across));
  return shrunkToFit(element, Math.max(SMALLEST_TYPE, guess));
}

/** A ref for a box whose type is as large as fits, anew whenever `contents` change. What still does not fit scrolls. */
export function useFittedType<T extends HTMLElement>(contents: unknown[], onPhone = 20, onDesktop = 26) {
  const box = useRef<T>(null), room = diagramRoom.value;
  const largest = room.size[0] < NARROW ? onPhone : onDesktop + (projector.value ? LARGER_PROJECTED : 0);
  // Contents of about one length begin at the size that the last of them took.
  const sizes = useMemo(() => new Map<number, number>(), [language.value, room, largest]);
  useLayoutEffect(() => {
    const element = box.current!, length = Math.round(6 * Math.log(1 + element.textContent!.length));
    sizes.set(length, shrunkToFit(element, sizes.get(length) ?? largest));
    element.scrollTop = 0;
  }, [...contents, sizes]);
  return box;
}
